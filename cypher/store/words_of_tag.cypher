MATCH (word:Tagrec)-[edge:TITLE_TO_TAG]->(:Tagrec {id: $tag})
RETURN word.id, edge.weight ORDER BY edge.weight DESC, word.id DESC LIMIT $limit
