// A row is [id, change in count, label, name, [[spelling, change in its uses], ...] or null].
UNWIND $given.rows AS row
MERGE (node:Tagrec {id: row[0]})
ON CREATE SET node:$(row[2]), node.count = row[1], node.name = row[3]
ON MATCH SET node.count = node.count + row[1]
WITH node, row
// The commonest spelling becomes the caption.
CALL (node, row) {
  WITH * WHERE row[4] IS NOT NULL
  WITH *, coalesce(node.spellings, []) AS known, node.uses AS known_uses
  CALL (row, known, known_uses) {
    UNWIND row[4] + [i IN range(0, size(known) - 1) | [known[i], known_uses[i]]] AS entry
    WITH entry[0] AS spelling, sum(entry[1]) AS used WHERE used > 0
    WITH spelling, used ORDER BY used DESC, spelling
    RETURN collect(spelling) AS spellings, collect(used) AS uses
  }
  SET node.spellings = spellings, node.uses = uses, node.name = spellings[0]
}
RETURN collect([row[0], node.count, elementId(node)])
