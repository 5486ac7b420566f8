// Follows lock_registry. The counters start from the clock, so a client cannot mistake a new
// collection for one that was wiped or removed.
SET registry.last_space = registry.last_space + 1
WITH registry.last_space AS space
MERGE (store:TagrecStore {name: $given.store})
ON CREATE SET store.space = CASE WHEN $given.is_default THEN 0 ELSE space END,
  store.collection = $given.collection,
  store.format = $given.format, store.version = 0, store.settings_version = timestamp() * 1000,
  store.posts = 0, store.tagged = 0, store.last_position = 0,
  store.tags = 0, store.words = 0, store.edges = 0
MERGE (:TagrecStore {name: $given.gate})
MERGE (commits:TagrecStore {name: $given.commits})
ON CREATE SET commits.begun = timestamp() * 1000
