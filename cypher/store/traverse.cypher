// One step of a suggestion: from each start node, follow its strongest edges of one type.
// A start is [the id that its edges carry as `source`, the node's own id].
CALL () {
  UNWIND $given.TITLE_TO_TAG AS start
  MATCH (node:Tagrec {id: start[1]}) USING INDEX SEEK node:Tagrec(id)
  WITH node, start[0] AS source
  CALL (source) {
    MATCH ()-[edge:TITLE_TO_TAG]->() USING INDEX SEEK edge:TITLE_TO_TAG(source, weight, target)
    WHERE edge.source = source AND edge.weight > 0 AND edge.target IS NOT NULL
    WITH edge ORDER BY edge.source DESC, edge.weight DESC, edge.target DESC LIMIT $given.limit
    RETURN collect(edge.target) AS targets, collect(edge.weight) AS weights
  }
  RETURN [source, node.count, COUNT { (node)-[:TITLE_TO_TAG]->() }, node.name, targets, weights] AS row
  UNION ALL
  UNWIND $given.TAG_TO_TAG AS start
  MATCH (node:Tagrec {id: start[1]}) USING INDEX SEEK node:Tagrec(id)
  WITH node, start[0] AS source
  CALL (source) {
    MATCH ()-[edge:TAG_TO_TAG]->() USING INDEX SEEK edge:TAG_TO_TAG(source, weight, target)
    WHERE edge.source = source AND edge.weight > 0 AND edge.target IS NOT NULL
    WITH edge ORDER BY edge.source DESC, edge.weight DESC, edge.target DESC LIMIT $given.limit
    RETURN collect(edge.target) AS targets, collect(edge.weight) AS weights
  }
  RETURN [source, node.count, COUNT { (node)-[:TAG_TO_TAG]->() }, null, targets, weights] AS row
  UNION ALL
  UNWIND $given.TITLE_TO_TITLE AS start
  MATCH (node:Tagrec {id: start[1]}) USING INDEX SEEK node:Tagrec(id)
  WITH node, start[0] AS source
  CALL (source) {
    MATCH ()-[edge:TITLE_TO_TITLE]->() USING INDEX SEEK edge:TITLE_TO_TITLE(source, weight, target)
    WHERE edge.source = source AND edge.weight > 0 AND edge.target IS NOT NULL
    WITH edge ORDER BY edge.source DESC, edge.weight DESC, edge.target DESC LIMIT $given.limit
    RETURN collect(edge.target) AS targets, collect(edge.weight) AS weights
  }
  RETURN [source, node.count, COUNT { (node)-[:TITLE_TO_TITLE]->() }, null, targets, weights] AS row
  UNION ALL
  UNWIND $given.CLUE_TO_TAG AS start
  MATCH (node:Tagrec {id: start[1]}) USING INDEX SEEK node:Tagrec(id)
  WITH node, start[0] AS source
  CALL (source) {
    MATCH ()-[edge:CLUE_TO_TAG]->() USING INDEX SEEK edge:CLUE_TO_TAG(source, weight, target)
    WHERE edge.source = source AND edge.weight > 0 AND edge.target IS NOT NULL
    WITH edge ORDER BY edge.source DESC, edge.weight DESC, edge.target DESC LIMIT $given.limit
    RETURN collect(edge.target) AS targets, collect(edge.weight) AS weights
  }
  RETURN [source, node.count, COUNT { (node)-[:CLUE_TO_TAG]->() }, null, targets, weights] AS row
  UNION ALL
  UNWIND $given.counted AS source
  MATCH (node:Tagrec {id: source}) USING INDEX SEEK node:Tagrec(id)
  RETURN [source, node.count, 0, node.name, [], []] AS row
}
// Read last, to show whether a commit began while the rows were being read.
WITH collect(row) AS found
MATCH (commits:TagrecStore {name: 'commits'}) USING INDEX SEEK commits:TagrecStore(name)
RETURN commits.begun, found
