"""Merges what sources deliver into the collection. docs/architecture.md lists the steps."""
