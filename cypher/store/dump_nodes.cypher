MATCH (node:TagrecNode) USING INDEX SEEK node:TagrecNode(space, id)
WHERE node.space = $given.space AND node.id IS NOT NULL
CALL (node) {
  MATCH (node)-[edge:TITLE_TO_TAG|TAG_TO_TAG|TITLE_TO_TITLE]->(target)
  WITH edge, target WHERE target.space = node.space
  RETURN collect(target.id) AS targets, collect(coalesce(edge.weight, 0)) AS weights
}
RETURN node.id, node.count, targets, weights
