// A word's neighbourhood: its strongest tags, and the words that share titles with it
WITH '' AS chosen // Put a word between the quotes, or get the one that best predicts a tag.
MATCH (word:Tagrec:Word) WHERE chosen = '' OR toLower(chosen) IN word.spellings
MATCH (word)-[best:TITLE_TO_TAG]->(tag:Tag)
WITH word ORDER BY best.weight ^ 2 / (word.count * tag.count + 100) DESC, word.name LIMIT 1
CALL (word) {
  MATCH path = (word)-[edge:TITLE_TO_TAG]->(tag:Tag)
  RETURN path ORDER BY edge.weight DESC, tag.name LIMIT 12
  UNION
  MATCH path = (word)-[edge:TITLE_TO_TITLE]->(other:Word)
  RETURN path ORDER BY edge.weight ^ 2 / (other.count + 20) DESC, other.name LIMIT 8
}
RETURN path
