// A row is [id, [[spelling, change in its uses], ...]]. The commonest becomes the caption.
CALL () {
  UNWIND $given.spellings AS row
  MATCH (node:Tagrec {id: row[0]}) USING INDEX SEEK node:Tagrec(id)
  WITH node, row, coalesce(node.spellings, []) AS known, node.uses AS known_uses
  UNWIND row[1] + [i IN range(0, size(known) - 1) | [known[i], known_uses[i]]] AS entry
  WITH node, entry[0] AS spelling, sum(entry[1]) AS used WHERE used > 0
  WITH node, spelling, used ORDER BY used DESC, spelling
  WITH node, collect(spelling) AS spellings, collect(used) AS uses
  SET node.spellings = spellings, node.uses = uses, node.name = spellings[0]
}
