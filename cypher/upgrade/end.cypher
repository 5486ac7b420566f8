MATCH (store:TagrecStore {name: $given.store})
REMOVE store.has_old_layout
