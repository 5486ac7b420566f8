// The paths from a title to its tags: straight, by way of a tag, and by way of a word
MATCH (word:Tagrec:Word) WHERE any(part IN split('sourdough bread starter', ' ') WHERE part IN word.spellings)
CALL (word) {
  MATCH path = (word)-[edge:TITLE_TO_TAG]->(:Tagrec)
  RETURN path ORDER BY edge.weight DESC, edge.target DESC LIMIT 3
  UNION
  MATCH (word)-[first:TITLE_TO_TAG|TITLE_TO_TITLE]->(:Tagrec)
  WITH first ORDER BY first.weight DESC, first.target DESC
  WITH type(first) AS type, collect(first)[0] AS first
  CALL (first) {
    MATCH path = ()-[first]->()-[second:TITLE_TO_TAG|TAG_TO_TAG]->(:Tagrec)
    RETURN path ORDER BY second.weight DESC, second.target DESC LIMIT 2
  }
  RETURN path
}
RETURN path
