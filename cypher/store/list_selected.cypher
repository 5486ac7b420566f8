WITH post LIMIT $given.limit
RETURN post.json, post.terms, post.counted_with, post.notes,
  coalesce(post.history, post.imported), post.lookups, post.position
