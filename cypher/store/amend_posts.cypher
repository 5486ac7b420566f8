UNWIND $given.rows AS row
MATCH (post:TagrecRecord {space: $given.space, id: row.id})
USING INDEX SEEK post:TagrecRecord(space, id)
SET post.notes = row.notes, post.history = row.history, post.lookups = row.lookups,
  post.imported = null
FOREACH (lookup IN row.lookups |
  CREATE (:TagrecLookup {space: $given.space, lookup: lookup, position: post.position})
)
