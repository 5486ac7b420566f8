MATCH (store:TagrecStore {name: 'tagrec'})
SET store.version = store.version + 1, store.settings_version = store.settings_version + 1
MERGE (setting:TagrecSetting {name: $given.name})
SET setting.value = $given.value
WITH setting WHERE $given.value IS NULL
DELETE setting
