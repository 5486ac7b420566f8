// A tag's neighbourhood: the tags that go with it, and the title words that lead to it
WITH '' AS chosen // Put a tag between the quotes, or get the most used one.
MATCH (tag:Tagrec:Tag) WHERE chosen = '' OR chosen IN tag.spellings
WITH tag ORDER BY tag.count DESC, tag.name LIMIT 1
CALL (tag) {
  MATCH path = (tag)-[edge:TAG_TO_TAG]->(other:Tag)
  RETURN path ORDER BY edge.weight DESC, other.name LIMIT 8
  UNION
  MATCH path = (word:Word)-[edge:TITLE_TO_TAG]->(tag)
  RETURN path ORDER BY edge.weight ^ 2 / (word.count + 20) DESC, word.name LIMIT 12
}
RETURN path
