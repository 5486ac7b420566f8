// One step in making the posts uncounted. Returns true once all are.
CALL () {
  MATCH (post:TagrecRecord) USING INDEX SEEK post:TagrecRecord(space, id)
  WHERE post.space = $given.space AND post.id IS NOT NULL
  RETURN count(*) AS posts, collect(CASE WHEN post.counted_with <> '' THEN post END) AS counted
}
FOREACH (post IN counted[..$given.limit] |
  SET post.terms = [], post.counted_time = null, post.counted_with = ''
)
WITH posts, size(counted) <= $given.limit AS is_done
MATCH (store:TagrecStore {name: $given.store}) USING INDEX SEEK store:TagrecStore(name)
SET store.posts = posts, store.tagged = 0, store.tags = 0, store.words = 0, store.edges = 0
RETURN is_done
