MATCH (found:TagrecLookup) USING INDEX SEEK found:TagrecLookup(space, lookup, position)
WHERE found.space = $given.space AND found.lookup IN $given.lookups AND found.position > 0
WITH DISTINCT found.position AS position ORDER BY position
MATCH (post:TagrecRecord {space: $given.space, position: position})
USING INDEX SEEK post:TagrecRecord(space, position)
RETURN post.json, post.terms, post.counted_with, post.notes,
  coalesce(post.history, post.imported), post.lookups, post.position
