MATCH (post:TagrecRecord) USING INDEX SEEK post:TagrecRecord(space, id)
WHERE post.space = $given.space AND post.id IN $given.ids
RETURN post.json, post.terms, post.counted_with, post.notes,
  coalesce(post.history, post.imported), post.lookups, post.position
