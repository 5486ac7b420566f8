MATCH (store:TagrecStore) USING INDEX SEEK store:TagrecStore(name) WHERE store.name IN $given.names
RETURN store.name, properties(store)
