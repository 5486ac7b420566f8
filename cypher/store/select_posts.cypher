// An index gives each order. The client leaves `after` null for those that it does not want.
// list_selected or count_selected follows.
CALL () {
  MATCH (post:TagrecPost) USING INDEX SEEK post:TagrecPost(position)
  WHERE post.position > $given.after.oldest
  RETURN post ORDER BY post.position
  UNION ALL
  MATCH (post:TagrecPost) USING INDEX SEEK post:TagrecPost(position)
  WHERE post.position < $given.after.newest
  RETURN post ORDER BY post.position DESC
  UNION ALL
  MATCH (post)-[edge:TAGGED]->() USING INDEX SEEK edge:TAGGED(target, position)
  WHERE edge.target = $given.tag AND edge.position > $given.after.oldest_of_tag
  RETURN post ORDER BY edge.target, edge.position
  UNION ALL
  MATCH (post)-[edge:TAGGED]->() USING INDEX SEEK edge:TAGGED(target, position)
  WHERE edge.target = $given.tag AND edge.position < $given.after.newest_of_tag
  RETURN post ORDER BY edge.target DESC, edge.position DESC
  UNION ALL
  MATCH (found:TagrecLookup) USING INDEX SEEK found:TagrecLookup(lookup, position)
  WHERE found.lookup = $given.lookup AND found.position > $given.after.oldest_of_lookup
  CALL (found) {
    MATCH (post:TagrecPost {position: found.position}) USING INDEX SEEK post:TagrecPost(position)
    RETURN post
  }
  RETURN post ORDER BY found.lookup, found.position
}
WITH post
WHERE post:TagrecPost
  AND all(term IN $given.terms WHERE term IN post.terms)
  AND ($given.lookup IS NULL OR $given.lookup IN post.lookups)
  AND ($given.tagged IS NULL OR $given.tagged = (size(post.terms) > 0))
  AND (NOT $given.noted OR post.notes IS NOT NULL)
  AND post.id STARTS WITH $given.id_prefix
  AND all(text IN $given.containing
    WHERE toLower(post.title + '\n' + post.url) CONTAINS toLower(text))
