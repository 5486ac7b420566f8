// Tags that go together: the pairs that share the most posts
MATCH path = (one:Tagrec:Tag)-[edge:TAG_TO_TAG]->(other:Tagrec:Tag) WHERE one.id < other.id
RETURN path ORDER BY edge.weight DESC, one.id, other.id LIMIT 25
