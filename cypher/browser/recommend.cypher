// Tags for a title by SumProb, as `tagrec suggest --method title-to-tag` gives them
WITH '' AS chosen // Put a title between the quotes, or get three words that predict tags well.
CALL (chosen) {
  MATCH (word:Tagrec:Word)-[edge:TITLE_TO_TAG]->(tag:Tag) WHERE chosen = ''
  WITH word, max(edge.weight ^ 2 / (word.count * tag.count + 100)) AS best
  ORDER BY best DESC, word.name LIMIT 3
  RETURN collect(word.name) AS example
}
WITH example + split(toLower(chosen), [' ', ',', '.', ':', '-', '?', '!']) AS title
MATCH (word:Tagrec:Word) WHERE any(part IN title WHERE part IN word.spellings)
// Each word follows its 50 strongest edges. Confidence is the share of its posts with that tag.
CALL (word) {
  MATCH (word)-[edge:TITLE_TO_TAG]->(tag:Tag)
  WITH tag, edge ORDER BY edge.weight DESC, tag.id DESC LIMIT 50
  RETURN tag, toFloat(edge.weight) / word.count AS confidence
}
// SumProb is the chance that at least one of the words is right.
WITH tag, collect(word.name) AS words, collect(confidence) AS confidences
WITH tag, words, 1 - reduce(wrong = 1.0, each IN confidences | wrong * (1 - each)) AS score
WITH tag, words, round(score, 12) AS score ORDER BY score DESC, tag.count DESC, tag.id LIMIT 5
RETURN tag.name AS tag, score, words
