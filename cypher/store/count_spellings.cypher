// A row is [node id, [[spelling, change in its uses], ...]]. The commonest becomes the caption.
UNWIND $rows AS row
MATCH (node:Tagrec {id: row[0]})
CALL (node, row) {
  UNWIND row[1] + [i IN range(0, size(coalesce(node.uses, [])) - 1) | [node.spellings[i], node.uses[i]]] AS entry
  WITH entry[0] AS spelling, sum(entry[1]) AS used WHERE used > 0
  WITH spelling, used ORDER BY used DESC, spelling
  RETURN collect(spelling) AS spellings, collect(used) AS uses
}
SET node.spellings = spellings, node.uses = uses, node.name = spellings[0]
