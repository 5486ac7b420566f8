MATCH (node:Tagrec)
RETURN node.id, node.count, COLLECT {
  MATCH (node)-[edge:TITLE_TO_TAG|TAG_TO_TAG|TITLE_TO_TITLE|CLUE_TO_TAG]->(target:Tagrec)
  RETURN [edge.source, target.id, edge.weight]
}
