// Follows lock_registry, under the collection's own locks. No reader can reach its nodes after this.
SET registry.removed = registry.removed + $given.space
WITH registry
MATCH (store:TagrecStore) USING INDEX SEEK store:TagrecStore(name)
WHERE store.name IN [$given.store, $given.gate, $given.commits]
DELETE store
