// One step in deleting the nodes that come before this. Returns true once none is left.
// Edges go first, since one node can have more of them than a transaction should hold.
WITH node LIMIT $given.limit
WITH collect(node) AS nodes
CALL (nodes) {
  UNWIND nodes AS node
  MATCH (node)-[edge]-()
  WITH DISTINCT edge LIMIT $given.limit
  DELETE edge
  RETURN count(*) < $given.limit AS are_bare
}
FOREACH (node IN CASE WHEN are_bare THEN nodes ELSE [] END | DETACH DELETE node)
RETURN are_bare AND size(nodes) < $given.limit
