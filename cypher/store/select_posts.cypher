// An index gives each order. The client leaves `after` null for the three that it does not want.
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
}
WITH post
WHERE post:TagrecPost
  AND ($given.term IS NULL OR $given.term IN post.terms)
  AND ($given.tagged IS NULL OR $given.tagged = (size(post.terms) > 0))
  AND (NOT $given.noted OR post.notes IS NOT NULL)
  AND post.id STARTS WITH $given.id_prefix
  AND ($given.containing = ''
    OR toLower(post.title + '\n' + post.url) CONTAINS toLower($given.containing))
WITH post LIMIT $given.limit
RETURN post.json, post.terms, post.counted_with, post.imported, post.notes, post.position
