RETURN COUNT { (:Tagrec:Tag) } AS tags, COUNT { (:Tagrec:Word) } AS words,
  COUNT { (:Tagrec)-[:TITLE_TO_TAG]->() } + COUNT { (:Tagrec)-[:TAG_TO_TAG]->() }
  + COUNT { (:Tagrec)-[:TITLE_TO_TITLE]->() } + COUNT { (:Tagrec)-[:CLUE_TO_TAG]->() } AS edges
