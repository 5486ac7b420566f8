"""Looking around a collection."""
