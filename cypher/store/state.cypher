// The settings are sent only if they differ from those that the client has.
MATCH (store:TagrecStore {name: 'tagrec'})
RETURN store.format AS format, store.version AS version, store.posts AS posts,
  store.tagged AS tagged, store.settings_version AS settings_version,
  COLLECT {
    MATCH (post:TagrecPost) WHERE post.counted_time IS NOT NULL
    RETURN post.counted_time ORDER BY post.counted_time DESC LIMIT 1
  }[0] AS latest,
  CASE WHEN store.settings_version <> $settings_version THEN
    COLLECT { MATCH (setting:TagrecSetting) RETURN [setting.name, setting.value] }
  END AS settings
