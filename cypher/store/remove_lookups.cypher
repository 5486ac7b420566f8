// Comes before a query that removes or amends the posts with the ids `old`.
CALL () {
  MATCH (post:TagrecRecord) USING INDEX SEEK post:TagrecRecord(space, id)
  WHERE post.space = $given.space AND post.id IN $given.old
  UNWIND post.lookups AS lookup
  WITH lookup, post.position AS position
  MATCH (found:TagrecLookup {space: $given.space, lookup: lookup, position: position})
  USING INDEX SEEK found:TagrecLookup(space, lookup, position)
  DELETE found
}
