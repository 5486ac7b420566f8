// A word's neighbourhood: its strongest tags, and the words that share titles with it
MATCH (word:Tagrec:Word) WHERE 'bread' IN word.spellings
CALL (word) {
  MATCH path = (word)-[edge:TITLE_TO_TAG]->(:Tagrec)
  RETURN path ORDER BY edge.weight DESC, edge.target DESC LIMIT 12
  UNION
  MATCH path = (word)-[edge:TITLE_TO_TITLE]->(other:Tagrec)
  RETURN path ORDER BY 1.0 * edge.weight * edge.weight / (other.count + 20) DESC, other.id DESC LIMIT 8
}
RETURN path
