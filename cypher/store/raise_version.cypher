// Comes before each query that changes a collection.
CALL () {
  MATCH (store:TagrecStore {name: $given.store}) USING INDEX SEEK store:TagrecStore(name)
  SET store.version = store.version + 1
}
