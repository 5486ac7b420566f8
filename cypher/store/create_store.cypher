MERGE (store:TagrecStore {name: 'tagrec'})
ON CREATE SET store.format = $format, store.version = 0, store.settings_version = 0,
              store.posts = 0, store.tagged = 0, store.last_position = 0
