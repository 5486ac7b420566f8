MATCH (store:TagrecStore {name: 'tagrec'})
SET store.settings_version = store.settings_version + 1
MERGE (setting:TagrecSetting {name: $name})
SET setting.value = $value
WITH setting WHERE $value IS NULL
DELETE setting
