// One step. Returns true once none is left. Until it is filled in, a post lacks `history` and
// `lookups`, and may have the fingerprint `imported`.
MATCH (post:TagrecPost) WHERE NOT post:TagrecRecord
WITH post LIMIT $given.limit
SET post:TagrecRecord, post.space = $given.space,
  post.terms = [], post.counted_time = null, post.counted_with = ''
RETURN count(*) < $given.limit
