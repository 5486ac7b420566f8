"""The rules by which a collection changes."""
