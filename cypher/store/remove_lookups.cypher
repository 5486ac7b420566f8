// Comes before a query that removes or amends the posts with the ids `old`.
CALL () {
  UNWIND $given.old AS id
  MATCH (post:TagrecPost {id: id}) USING INDEX SEEK post:TagrecPost(id)
  UNWIND post.lookups AS lookup
  WITH lookup, post.position AS position
  MATCH (found:TagrecLookup {lookup: lookup, position: position})
  USING INDEX SEEK found:TagrecLookup(lookup, position)
  DELETE found
}
