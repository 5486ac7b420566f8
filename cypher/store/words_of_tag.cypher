MATCH (tag:TagrecNode {space: $given.space, id: $given.tag}) USING INDEX SEEK tag:TagrecNode(space, id)
WITH tag LIMIT 1
MATCH (word)-[edge:TITLE_TO_TAG]->(tag)
RETURN word.id, edge.weight ORDER BY edge.weight DESC, word.id DESC LIMIT $given.limit
