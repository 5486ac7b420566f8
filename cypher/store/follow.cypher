// One step of the papers' methods: from each word or tag, follow its strongest relationships of one
// type. A start is [the id of the source that it stands for, the node's own id].
CALL () {
  UNWIND $given.TITLE_TO_TAG AS start
  MATCH (node:TagrecNode {space: $given.space, id: start[1]}) USING INDEX SEEK node:TagrecNode(space, id)
  CALL (node) {
    MATCH (node)-[edge:TITLE_TO_TAG]->(target)
    WITH edge.weight AS weight, target.id AS id ORDER BY weight DESC, id DESC LIMIT $given.limit
    RETURN collect([id, weight]) AS edges
  }
  RETURN [start[0], node.count, COUNT { (node)-[:TITLE_TO_TAG]->() }, edges] AS row
  UNION ALL
  UNWIND $given.TAG_TO_TAG AS start
  MATCH (node:TagrecNode {space: $given.space, id: start[1]}) USING INDEX SEEK node:TagrecNode(space, id)
  CALL (node) {
    MATCH (node)-[edge:TAG_TO_TAG]->(target)
    WITH edge.weight AS weight, target.id AS id ORDER BY weight DESC, id DESC LIMIT $given.limit
    RETURN collect([id, weight]) AS edges
  }
  RETURN [start[0], node.count, COUNT { (node)-[:TAG_TO_TAG]->() }, edges] AS row
  UNION ALL
  UNWIND $given.TITLE_TO_TITLE AS start
  MATCH (node:TagrecNode {space: $given.space, id: start[1]}) USING INDEX SEEK node:TagrecNode(space, id)
  CALL (node) {
    MATCH (node)-[edge:TITLE_TO_TITLE]->(target)
    WITH edge.weight AS weight, target.id AS id ORDER BY weight DESC, id DESC LIMIT $given.limit
    RETURN collect([id, weight]) AS edges
  }
  RETURN [start[0], node.count, COUNT { (node)-[:TITLE_TO_TITLE]->() }, edges] AS row
}
// Read last, to show whether a commit began while the edges were being read.
WITH collect(row) AS found
MATCH (commits:TagrecStore {name: $given.commits}) USING INDEX SEEK commits:TagrecStore(name)
RETURN commits.begun, found
