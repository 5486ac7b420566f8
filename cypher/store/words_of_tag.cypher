MATCH (tag:Tagrec {id: $given.tag}) USING INDEX SEEK tag:Tagrec(id)
WITH tag LIMIT 1
MATCH (word:Tagrec)-[edge:TITLE_TO_TAG]->(tag)
RETURN word.id, edge.weight ORDER BY edge.weight DESC, word.id DESC LIMIT $given.limit
