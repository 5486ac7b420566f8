MATCH (store:TagrecStore {name: 'tagrec'}) USING INDEX SEEK store:TagrecStore(name)
SET store.version = store.version + 1
WITH store
CALL () {
  UNWIND $given.removed AS name
  MATCH (entry:TagrecEntry {name: name}) USING INDEX SEEK entry:TagrecEntry(name)
  DELETE entry
}
UNWIND $given.rows AS row
MERGE (entry:TagrecEntry {name: row[0]})
SET entry.value = row[1]
