// The registry numbers the collections, and lists those whose nodes are still to be deleted.
MERGE (registry:TagrecStore {name: 'registry'})
ON CREATE SET registry.last_space = 0, registry.removed = []
SET registry.held = true
REMOVE registry.held
WITH registry
