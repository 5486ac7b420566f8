// What a write is about to change. With a split row come the parts that hold its edges to `targets`.
CALL () {
  MATCH (row:TagrecRow) USING INDEX SEEK row:TagrecRow(space, id)
  WHERE row.space = $given.space AND row.id IN $given.rows
  RETURN collect(row.id) AS ids, collect(row.data) AS data,
    collect(CASE WHEN row.parts > 0 THEN row END) AS split
}
CALL (split) {
  UNWIND split AS row
  UNWIND $given.targets AS target
  WITH DISTINCT target / 32 % row.parts * 32 - row.id AS id
  MATCH (part:TagrecRow {space: $given.space, id: id}) USING INDEX SEEK part:TagrecRow(space, id)
  RETURN collect(id) AS part_ids, collect(part.data) AS part_data
}
CALL () {
  MATCH (node:TagrecNode) USING INDEX SEEK node:TagrecNode(space, id)
  WHERE node.space = $given.space AND node.id IN $given.nodes
  RETURN collect([node.id, node.count, node.spellings, node.uses]) AS nodes
}
RETURN ids + part_ids, data + part_data, nodes
