MATCH (node:TagrecNode) USING INDEX SEEK node:TagrecNode(space, id)
WHERE node.space = $given.space AND node.id IS NOT NULL AND node.id % 32 = $given.kind
RETURN node.id, node.name, node.count
