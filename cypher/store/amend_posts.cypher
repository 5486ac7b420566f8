MATCH (store:TagrecStore {name: 'tagrec'})
SET store.version = store.version + 1
WITH store
UNWIND $given.rows AS row
MATCH (post:TagrecPost {id: row.id}) USING INDEX SEEK post:TagrecPost(id)
SET post.notes = row.notes, post.history = row.history, post.lookups = row.lookups,
  post.imported = null
FOREACH (lookup IN row.lookups | CREATE (:TagrecLookup {lookup: lookup, position: post.position}))
