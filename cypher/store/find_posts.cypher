UNWIND $given.lookups AS lookup
MATCH (found:TagrecLookup) USING INDEX SEEK found:TagrecLookup(lookup, position)
WHERE found.lookup = lookup AND found.position > 0
WITH DISTINCT found.position AS position ORDER BY position
MATCH (post:TagrecPost {position: position}) USING INDEX SEEK post:TagrecPost(position)
RETURN post.json, post.terms, post.counted_with, post.notes,
  coalesce(post.history, post.imported), post.lookups, post.position
