// Tags that go together: the pairs that share the most posts
MATCH path = (one:Tagrec:Tag)-[edge:TAG_TO_TAG]->(other:Tag) WHERE one.name < other.name
RETURN path ORDER BY edge.weight DESC, one.name, other.name LIMIT 25
