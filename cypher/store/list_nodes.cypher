CALL () {
  MATCH (node:Tagrec:Tag) WHERE $label = 'Tag' RETURN node
  UNION ALL
  MATCH (node:Tagrec:Word) WHERE $label = 'Word' RETURN node
}
RETURN node.id, node.name, node.count
