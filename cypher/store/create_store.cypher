// The counters start from the clock, so a client cannot mistake a new collection for a wiped one.
MERGE (store:TagrecStore {name: 'tagrec'})
ON CREATE SET store.format = $given.format, store.version = 0, store.posts = 0, store.tagged = 0,
              store.last_position = 0, store.settings_version = timestamp() * 1000
MERGE (:TagrecStore {name: 'gate'})
MERGE (commits:TagrecStore {name: 'commits'})
ON CREATE SET commits.begun = timestamp() * 1000
