// Format 1 kept one collection, which becomes the default one. From here on tagrec 0.2.0 refuses it.
// The posts are counted again as collection/upgrade.py fills them in.
MATCH (store:TagrecStore {name: $given.store})
SET store.version = store.version + 1
WITH store WHERE store.format = 1
SET store.format = $given.format, store.has_old_layout = true,
  store.space = $given.space, store.collection = $given.collection,
  store.settings_version = store.settings_version + 1,
  store.tagged = 0, store.tags = 0, store.words = 0, store.edges = 0
WITH store
// A 0.2.0 that is still running looks at the format only when it sees that a commit has begun.
MATCH (commits:TagrecStore {name: $given.commits})
SET commits.begun = commits.begun + 1
WITH store
CALL () {
  MATCH (old:TagrecSetting)
  WITH old, old.name AS name, old.value AS value
  DELETE old
  WITH name, value WHERE NOT name IN keys($given.settings)
  CREATE (:TagrecConfig {space: $given.space, name: name, value: value})
}
UNWIND keys($given.settings) AS name
CREATE (:TagrecConfig {space: $given.space, name: name, value: $given.settings[name]})
