// A tag's neighbourhood: the tags that go with it, and the title words that lead to it
MATCH (tag:Tagrec:Tag) WHERE 'baking' IN tag.spellings
CALL (tag) {
  MATCH path = (tag)-[edge:TAG_TO_TAG]->(:Tagrec)
  RETURN path ORDER BY edge.weight DESC, edge.target DESC LIMIT 8
  UNION
  MATCH path = (word:Tagrec)-[edge:TITLE_TO_TAG]->(tag)
  RETURN path ORDER BY 1.0 * edge.weight * edge.weight / (word.count + 20) DESC, word.id DESC LIMIT 12
}
RETURN path
