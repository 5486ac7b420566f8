// One step in removing the graph and keeping the posts. Returns true once nothing is left.
CALL () {
  MATCH (post:TagrecPost) WHERE post.counted_with <> ''
  WITH post LIMIT $given.limit
  SET post.terms = [], post.counted_time = null, post.counted_with = ''
  RETURN count(*) AS posts
}
CALL () {
  MATCH ()-[edge]->(:Tagrec)
  WITH edge LIMIT $given.limit
  DELETE edge
  RETURN count(*) AS edges
}
CALL (edges) {
  MATCH (node:Tagrec) WHERE edges < $given.limit
  WITH node LIMIT $given.limit
  DETACH DELETE node
  RETURN count(*) AS nodes
}
MATCH (store:TagrecStore {name: 'tagrec'})
SET store.version = store.version + 1, store.tagged = 0, store.posts = COUNT { (:TagrecPost) }
RETURN posts < $given.limit AND edges < $given.limit AND nodes < $given.limit
