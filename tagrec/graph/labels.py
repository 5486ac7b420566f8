"""The Neo4j labels by which a person's own query tells one collection from another."""

from tagrec.graph.names import DEFAULT_COLLECTION


def graph_label(collection: str) -> str:
    """Of its tags and words."""
    return _of(collection, "Tagrec")


def post_label(collection: str) -> str:
    return _of(collection, "TagrecPost")


def _of(collection: str, label: str) -> str:
    return label if collection == DEFAULT_COLLECTION else f"{label}_{collection}"
