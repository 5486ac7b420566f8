// What a collection has besides its graph. delete_some follows.
CALL () {
  MATCH (node:TagrecRecord) USING INDEX SEEK node:TagrecRecord(space, id)
  WHERE node.space = $given.space AND node.id IS NOT NULL
  RETURN node
  UNION ALL
  MATCH (node:TagrecLookup) USING INDEX SEEK node:TagrecLookup(space, lookup, position)
  WHERE node.space = $given.space AND node.lookup IS NOT NULL AND node.position IS NOT NULL
  RETURN node
  UNION ALL
  MATCH (node:TagrecEntry) USING INDEX SEEK node:TagrecEntry(space, name)
  WHERE node.space = $given.space AND node.name IS NOT NULL
  RETURN node
  UNION ALL
  MATCH (node:TagrecConfig) USING INDEX SEEK node:TagrecConfig(space, name)
  WHERE node.space = $given.space AND node.name IS NOT NULL
  RETURN node
}
