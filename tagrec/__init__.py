"""Tag suggestions from your own collection."""
