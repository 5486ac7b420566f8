// From format 1. collection/upgrade.py then fills in the posts. Until it has, a post may lack
// `history` and `lookups`, and have the fingerprint `imported`.
MATCH (store:TagrecStore {name: 'tagrec'})
SET store.version = store.version + 1
WITH store WHERE store.format = 1
SET store.format = $given.format, store.settings_version = store.settings_version + 1
MERGE (setting:TagrecSetting {name: $given.name})
SET setting.value = 'true'
