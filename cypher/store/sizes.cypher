MATCH (store:TagrecStore {name: $given.store}) USING INDEX SEEK store:TagrecStore(name)
RETURN store.tags AS tags, store.words AS words, store.edges AS edges
