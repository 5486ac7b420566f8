// Adds to counts and weights. What is missing is made, and what falls to 0 is removed.
CALL () {
  // A row is [id, change in count, label, name].
  UNWIND $given.nodes AS row
  MERGE (node:Tagrec {id: row[0]})
  ON CREATE SET node:$(row[2]), node.count = row[1], node.name = row[3]
  ON MATCH SET node.count = node.count + row[1]
  WITH node ORDER BY row[0]
  WITH collect(node) AS nodes
  CALL () {
    // A row is [source, target, change in weight, the places of its start and end in `nodes`].
    CALL () {
      UNWIND $given.TITLE_TO_TAG AS row
      OPTIONAL MATCH ()-[edge:TITLE_TO_TAG {source: row[0], target: row[1]}]->()
      USING INDEX SEEK edge:TITLE_TO_TAG(source, target)
      RETURN edge, row, 'TITLE_TO_TAG' AS type
      UNION ALL
      UNWIND $given.TAG_TO_TAG AS row
      OPTIONAL MATCH ()-[edge:TAG_TO_TAG {source: row[0], target: row[1]}]->()
      USING INDEX SEEK edge:TAG_TO_TAG(source, target)
      RETURN edge, row, 'TAG_TO_TAG' AS type
      UNION ALL
      UNWIND $given.TITLE_TO_TITLE AS row
      OPTIONAL MATCH ()-[edge:TITLE_TO_TITLE {source: row[0], target: row[1]}]->()
      USING INDEX SEEK edge:TITLE_TO_TITLE(source, target)
      RETURN edge, row, 'TITLE_TO_TITLE' AS type
      UNION ALL
      UNWIND $given.CLUE_TO_TAG AS row
      OPTIONAL MATCH ()-[edge:CLUE_TO_TAG {source: row[0], target: row[1]}]->()
      USING INDEX SEEK edge:CLUE_TO_TAG(source, target)
      RETURN edge, row, 'CLUE_TO_TAG' AS type
    }
    WITH edge, row, type, coalesce(edge.weight, 0) + row[2] AS weight
    RETURN collect(CASE WHEN weight > 0 AND edge IS NULL THEN [type, row] END) AS missing,
      collect(CASE WHEN weight > 0 AND edge IS NOT NULL THEN [edge, weight] END) AS kept,
      collect(CASE WHEN weight <= 0 THEN edge END) AS spent
  }
  // FOREACH stays in one row. With UNWIND, Neo4j would buffer a row for each edge between steps.
  FOREACH (each IN kept | SET (each[0]).weight = each[1])
  FOREACH (edge IN spent | DELETE edge)
  FOREACH (each IN missing |
    FOREACH (start IN [nodes[each[1][3]]] |
      FOREACH (end IN [nodes[each[1][4]]] |
        CREATE (start)-[:$(each[0]) {weight: each[1][2], source: each[1][0], target: each[1][1]}]->(end)
      )
    )
  )
  FOREACH (node IN [place IN $given.lowered WHERE nodes[place].count <= 0 | nodes[place]] |
    DETACH DELETE node
  )
}
