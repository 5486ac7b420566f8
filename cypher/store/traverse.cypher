// One step of a suggestion: each source's row, which holds its count and its strongest edges to tags,
// and the counts and names of the tags that the step before has reached.
MATCH (row:TagrecRow) USING INDEX SEEK row:TagrecRow(space, id)
WHERE row.space = $given.space AND row.id IN $given.rows
WITH collect(row.id) AS ids, collect(row.data) AS data
CALL () {
  MATCH (node:TagrecNode) USING INDEX SEEK node:TagrecNode(space, id)
  WHERE node.space = $given.space AND node.id IN $given.nodes
  RETURN collect([node.id, node.count, node.name]) AS nodes
}
// Read last, to show whether a commit began while the rows were being read.
CALL (nodes) {
  MATCH (commits:TagrecStore {name: $given.commits}) USING INDEX SEEK commits:TagrecStore(name)
  RETURN commits.begun AS begun
}
RETURN begun, ids, data, nodes
