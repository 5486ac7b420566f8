// An index gives each order. The client leaves `after` null for those that it does not want.
// list_selected or count_selected follows.
CALL () {
  MATCH (post:TagrecRecord) USING INDEX SEEK post:TagrecRecord(space, position)
  WHERE post.space = $given.space AND post.position > $given.after.oldest
  RETURN post ORDER BY post.space, post.position
  UNION ALL
  MATCH (post:TagrecRecord) USING INDEX SEEK post:TagrecRecord(space, position)
  WHERE post.space = $given.space AND post.position < $given.after.newest
  RETURN post ORDER BY post.space DESC, post.position DESC
  UNION ALL
  MATCH (post)-[edge:TAGGED]->() USING INDEX SEEK edge:TAGGED(space, target, position)
  WHERE edge.space = $given.space AND edge.target = $given.tag
    AND edge.position > $given.after.oldest_of_tag
  RETURN post ORDER BY edge.space, edge.target, edge.position
  UNION ALL
  MATCH (post)-[edge:TAGGED]->() USING INDEX SEEK edge:TAGGED(space, target, position)
  WHERE edge.space = $given.space AND edge.target = $given.tag
    AND edge.position < $given.after.newest_of_tag
  RETURN post ORDER BY edge.space DESC, edge.target DESC, edge.position DESC
  UNION ALL
  MATCH (found:TagrecLookup) USING INDEX SEEK found:TagrecLookup(space, lookup, position)
  WHERE found.space = $given.space AND found.lookup = $given.lookup
    AND found.position > $given.after.oldest_of_lookup
  CALL (found) {
    MATCH (post:TagrecRecord {space: $given.space, position: found.position})
    USING INDEX SEEK post:TagrecRecord(space, position)
    RETURN post
  }
  RETURN post ORDER BY found.space, found.lookup, found.position
}
WITH post
WHERE post:TagrecRecord
  AND all(term IN $given.terms WHERE term IN post.terms)
  AND ($given.lookup IS NULL OR $given.lookup IN post.lookups)
  AND ($given.tagged IS NULL OR $given.tagged = (size(post.terms) > 0))
  AND (NOT $given.noted OR post.notes IS NOT NULL)
  AND post.id STARTS WITH $given.id_prefix
  AND all(text IN $given.containing
    WHERE toLower(post.title + '\n' + post.url) CONTAINS toLower(text))
