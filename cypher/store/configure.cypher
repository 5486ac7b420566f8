MATCH (store:TagrecStore {name: $given.store}) USING INDEX SEEK store:TagrecStore(name)
SET store.settings_version = store.settings_version + 1
WITH count(*) AS stores
OPTIONAL MATCH (old:TagrecConfig {space: $given.space, name: $given.name})
USING INDEX SEEK old:TagrecConfig(space, name)
DELETE old
WITH count(*) AS removed WHERE $given.value IS NOT NULL
CREATE (:TagrecConfig {space: $given.space, name: $given.name, value: $given.value})
