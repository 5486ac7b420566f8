// Changes the tags and words, and the relationships between them.
CALL () {
  // A row is [place, id, the properties that change], and a new node's also has its labels.
  CALL () {
    UNWIND $given.old_nodes AS row
    MATCH (node:TagrecNode {space: $given.space, id: row[1]}) USING INDEX SEEK node:TagrecNode(space, id)
    SET node += row[2]
    RETURN node, row[0] AS place
    UNION ALL
    UNWIND $given.new_nodes AS row
    CREATE (node:TagrecNode:$(row[3]) {space: $given.space, id: row[1]})
    SET node += row[2]
    RETURN node, row[0] AS place
  }
  WITH node ORDER BY place
  WITH collect(node) AS nodes

  // A row is [the places of two nodes, change in weight, pair]. Between two tags or two words it
  // stands for the edges in both directions, which have the same weight and pair.
  CALL (nodes) {
    CALL (nodes) {
      UNWIND $given.TITLE_TO_TAG.between_old AS row
      OPTIONAL MATCH ()-[edge:TITLE_TO_TAG {pair: row[3]}]->() USING INDEX SEEK edge:TITLE_TO_TAG(pair)
      WHERE [startNode(edge), endNode(edge)] IN [[nodes[row[0]], nodes[row[1]]], [nodes[row[1]], nodes[row[0]]]]
      RETURN edge, row, 'TITLE_TO_TAG' AS type
      UNION ALL
      UNWIND $given.TAG_TO_TAG.between_old AS row
      OPTIONAL MATCH ()-[edge:TAG_TO_TAG {pair: row[3]}]->() USING INDEX SEEK edge:TAG_TO_TAG(pair)
      WHERE [startNode(edge), endNode(edge)] IN [[nodes[row[0]], nodes[row[1]]], [nodes[row[1]], nodes[row[0]]]]
      RETURN edge, row, 'TAG_TO_TAG' AS type
      UNION ALL
      UNWIND $given.TITLE_TO_TITLE.between_old AS row
      OPTIONAL MATCH ()-[edge:TITLE_TO_TITLE {pair: row[3]}]->() USING INDEX SEEK edge:TITLE_TO_TITLE(pair)
      WHERE [startNode(edge), endNode(edge)] IN [[nodes[row[0]], nodes[row[1]]], [nodes[row[1]], nodes[row[0]]]]
      RETURN edge, row, 'TITLE_TO_TITLE' AS type
    }
    WITH edge, row, type, coalesce(edge.weight, 0) + row[2] AS weight
    RETURN collect(CASE WHEN weight > 0 AND edge IS NULL THEN [type, row] END) AS missing,
      collect(CASE WHEN weight > 0 AND edge IS NOT NULL THEN [edge, weight] END) AS kept,
      collect(CASE WHEN weight <= 0 THEN edge END) AS spent
  }
  FOREACH (each IN kept | SET (each[0]).weight = each[1])
  FOREACH (edge IN spent | DELETE edge)
  WITH nodes, missing, size(spent) AS deleted
  CALL (nodes, missing) {
    UNWIND $given.TITLE_TO_TAG.new + [each IN missing WHERE each[0] = 'TITLE_TO_TAG' | each[1]] AS row
    WITH row, nodes[row[0]] AS one, nodes[row[1]] AS other
    CREATE (one)-[:TITLE_TO_TAG {weight: row[2], pair: row[3]}]->(other)
    RETURN count(*) AS title_to_tag
  }
  CALL (nodes, missing) {
    UNWIND $given.TAG_TO_TAG.new + [each IN missing WHERE each[0] = 'TAG_TO_TAG' | each[1]] AS row
    WITH row, nodes[row[0]] AS one, nodes[row[1]] AS other
    CREATE (one)-[:TAG_TO_TAG {weight: row[2], pair: row[3]}]->(other)-[:TAG_TO_TAG {weight: row[2], pair: row[3]}]->(one)
    RETURN 2 * count(*) AS tag_to_tag
  }
  CALL (nodes, missing) {
    UNWIND $given.TITLE_TO_TITLE.new + [each IN missing WHERE each[0] = 'TITLE_TO_TITLE' | each[1]] AS row
    WITH row, nodes[row[0]] AS one, nodes[row[1]] AS other
    CREATE (one)-[:TITLE_TO_TITLE {weight: row[2], pair: row[3]}]->(other)-[:TITLE_TO_TITLE {weight: row[2], pair: row[3]}]->(one)
    RETURN 2 * count(*) AS title_to_title
  }
  FOREACH (node IN [place IN $given.spent_nodes | nodes[place]] | DETACH DELETE node)

  WITH title_to_tag + tag_to_tag + title_to_title - deleted AS relationships
  MATCH (store:TagrecStore {name: $given.store}) USING INDEX SEEK store:TagrecStore(name)
  SET store.tags = store.tags + $given.more_tags, store.words = store.words + $given.more_words,
    store.edges = store.edges + $given.more_clue_edges + relationships
}
