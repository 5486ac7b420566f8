// delete_some follows.
CALL () {
  MATCH (node:TagrecNode) USING INDEX SEEK node:TagrecNode(space, id)
  WHERE node.space = $given.space AND node.id IS NOT NULL
  RETURN node
  UNION ALL
  MATCH (node:TagrecRow) USING INDEX SEEK node:TagrecRow(space, id)
  WHERE node.space = $given.space AND node.id IS NOT NULL
  RETURN node
}
