// A row is [source, target, change in weight, the source node's own id].
// An index cannot serve a type given as a parameter, so the client fills in EDGE_TYPE.
UNWIND $rows AS row
OPTIONAL MATCH ()-[edge:EDGE_TYPE {target: row[1], source: row[0]}]->()
USING INDEX edge:EDGE_TYPE(target, source)
CALL (row, edge) {
  WITH * WHERE edge IS NULL AND row[2] > 0
  MATCH (source:Tagrec {id: row[3]})
  MATCH (target:Tagrec {id: row[1]})
  CREATE (source)-[:EDGE_TYPE {source: row[0], target: row[1], weight: row[2]}]->(target)
}
SET edge.weight = edge.weight + row[2]
WITH edge WHERE edge.weight <= 0
DELETE edge
