// A sort order cannot be a parameter, so the client fills in DIRECTION.
CALL () {
  MATCH (post:TagrecPost) WHERE $tag IS NULL AND $above < post.position < $below
  RETURN post ORDER BY post.position DIRECTION
  UNION ALL
  MATCH (post:TagrecPost)-[:TAGGED]->(:Tagrec {id: $tag}) WHERE $above < post.position < $below
  RETURN post ORDER BY post.position DIRECTION
}
WITH post
WHERE ($term IS NULL OR $term IN post.terms)
  AND ($tagged IS NULL OR $tagged = (size(post.terms) > 0))
  AND (NOT $noted OR post.notes IS NOT NULL)
  AND post.id STARTS WITH $id_prefix
  AND ($containing = '' OR toLower(post.title + '\n' + post.url) CONTAINS toLower($containing))
RETURN post.json, post.terms, post.counted_with, post.imported, post.notes, post.position
LIMIT $limit
