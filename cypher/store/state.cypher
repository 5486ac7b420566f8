// First takes a lock until the transaction ends: the store's holds back writers, the gate's only commits.
MATCH (lock:TagrecStore {name: $given.lock}) USING INDEX SEEK lock:TagrecStore(name)
SET lock.held = true
REMOVE lock.held
WITH count(lock) AS locks WHERE locks = 1
MATCH (store:TagrecStore {name: $given.store}) USING INDEX SEEK store:TagrecStore(name)
MATCH (commits:TagrecStore {name: $given.commits}) USING INDEX SEEK commits:TagrecStore(name)
RETURN store.format AS format, store.space AS space, store.version AS version, store.posts AS posts,
  store.tagged AS tagged, store.settings_version AS settings_version, commits.begun AS commits,
  COLLECT {
    MATCH (post:TagrecRecord) USING INDEX SEEK post:TagrecRecord(space, counted_time)
    WHERE post.space = $given.space AND post.counted_time <= $given.horizon
    RETURN post.counted_time ORDER BY post.space DESC, post.counted_time DESC LIMIT 2
  } AS last_times,
  // The settings hold the fitted models, so they are sent only if the client's are out of date.
  CASE WHEN store.settings_version <> $given.settings_version THEN COLLECT {
    MATCH (setting:TagrecConfig) USING INDEX SEEK setting:TagrecConfig(space, name)
    WHERE setting.space = $given.space AND setting.name IS NOT NULL
    RETURN [setting.name, setting.value]
  } END AS settings,
  // A write starts by reading the posts that it replaces, so they come with its lock.
  COLLECT {
    UNWIND $given.ids AS id
    MATCH (post:TagrecRecord {space: $given.space, id: id})
    USING INDEX SEEK post:TagrecRecord(space, id)
    RETURN [post.json, post.terms, post.counted_with, post.notes,
      coalesce(post.history, post.imported), post.lookups, post.position]
  } AS records
