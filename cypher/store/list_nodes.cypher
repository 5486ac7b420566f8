CALL () {
  MATCH (node:Tagrec:Tag) WHERE $given.label = 'Tag' RETURN node
  UNION ALL
  MATCH (node:Tagrec:Word) WHERE $given.label = 'Word' RETURN node
}
RETURN node.id, node.name, node.count
