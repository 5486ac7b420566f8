// One step of a suggestion: from each start node, follow its strongest edges of one type.
// A start is [the id that its edges carry as `source`, the node's own id].
CALL () {
  UNWIND $TITLE_TO_TAG AS start
  MATCH (node:Tagrec {id: start[1]})
  WITH node, start[0] AS source
  CALL (source) {
    MATCH ()-[edge:TITLE_TO_TAG]->() USING INDEX edge:TITLE_TO_TAG(source, weight, target)
    WHERE edge.source = source AND edge.weight > 0 AND edge.target >= 0
    WITH edge ORDER BY edge.source DESC, edge.weight DESC, edge.target DESC LIMIT $limit
    RETURN collect(edge.target) AS targets, collect(edge.weight) AS weights
  }
  RETURN source, node, targets, weights,
    CASE WHEN size(targets) < $limit THEN size(targets) ELSE COUNT { (node)-[:TITLE_TO_TAG]->() } END AS degree
  UNION ALL
  UNWIND $TAG_TO_TAG AS start
  MATCH (node:Tagrec {id: start[1]})
  WITH node, start[0] AS source
  CALL (source) {
    MATCH ()-[edge:TAG_TO_TAG]->() USING INDEX edge:TAG_TO_TAG(source, weight, target)
    WHERE edge.source = source AND edge.weight > 0 AND edge.target >= 0
    WITH edge ORDER BY edge.source DESC, edge.weight DESC, edge.target DESC LIMIT $limit
    RETURN collect(edge.target) AS targets, collect(edge.weight) AS weights
  }
  RETURN source, node, targets, weights,
    CASE WHEN size(targets) < $limit THEN size(targets) ELSE COUNT { (node)-[:TAG_TO_TAG]->() } END AS degree
  UNION ALL
  UNWIND $TITLE_TO_TITLE AS start
  MATCH (node:Tagrec {id: start[1]})
  WITH node, start[0] AS source
  CALL (source) {
    MATCH ()-[edge:TITLE_TO_TITLE]->() USING INDEX edge:TITLE_TO_TITLE(source, weight, target)
    WHERE edge.source = source AND edge.weight > 0 AND edge.target >= 0
    WITH edge ORDER BY edge.source DESC, edge.weight DESC, edge.target DESC LIMIT $limit
    RETURN collect(edge.target) AS targets, collect(edge.weight) AS weights
  }
  RETURN source, node, targets, weights,
    CASE WHEN size(targets) < $limit THEN size(targets) ELSE COUNT { (node)-[:TITLE_TO_TITLE]->() } END AS degree
  UNION ALL
  UNWIND $CLUE_TO_TAG AS start
  MATCH (node:Tagrec {id: start[1]})
  WITH node, start[0] AS source
  CALL (source) {
    MATCH ()-[edge:CLUE_TO_TAG]->() USING INDEX edge:CLUE_TO_TAG(source, weight, target)
    WHERE edge.source = source AND edge.weight > 0 AND edge.target >= 0
    WITH edge ORDER BY edge.source DESC, edge.weight DESC, edge.target DESC LIMIT $limit
    RETURN collect(edge.target) AS targets, collect(edge.weight) AS weights
  }
  RETURN source, node, targets, weights,
    CASE WHEN size(targets) < $limit THEN size(targets) ELSE COUNT { (node)-[:CLUE_TO_TAG]->() } END AS degree
  UNION ALL
  UNWIND $counted AS source
  MATCH (node:Tagrec {id: source})
  RETURN source, node, [] AS targets, [] AS weights, 0 AS degree
}
WITH collect([source, node.count, degree, node.spellings[0], targets, weights]) AS found
MATCH (store:TagrecStore {name: 'tagrec'})
RETURN store.version AS version, found
