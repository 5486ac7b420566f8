"""The Neo4j store, and a local server for it."""
