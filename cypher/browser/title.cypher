// The paths from a title to its tags: straight, by way of a tag, and by way of a word
WITH '' AS chosen // Put a title between the quotes, or get three words that predict tags well.
CALL (chosen) {
  MATCH (word:Tagrec:Word)-[edge:TITLE_TO_TAG]->(tag:Tag) WHERE chosen = ''
  WITH word, max(edge.weight ^ 2 / (word.count * tag.count + 100)) AS best
  ORDER BY best DESC, word.name LIMIT 3
  RETURN collect(word.name) AS example
}
WITH example + split(toLower(chosen), [' ', ',', '.', ':', '-', '?', '!']) AS title
MATCH (word:Tagrec:Word) WHERE any(part IN title WHERE part IN word.spellings)
CALL (word) {
  MATCH path = (word)-[edge:TITLE_TO_TAG]->(tag:Tag)
  RETURN path ORDER BY edge.weight DESC, tag.name LIMIT 3
  UNION
  MATCH (word)-[first:TITLE_TO_TAG|TITLE_TO_TITLE]->(next)
  WITH first ORDER BY first.weight DESC, next.name
  WITH type(first) AS type, collect(first)[0] AS first
  CALL (first) {
    MATCH path = ()-[first]->()-[second:TITLE_TO_TAG|TAG_TO_TAG]->(tag:Tag)
    RETURN path ORDER BY second.weight DESC, tag.name LIMIT 2
  }
  RETURN path
}
RETURN path
