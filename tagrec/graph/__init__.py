"""The graph of counts, and the two stores that keep it. See docs/architecture.md."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from tagrec.errors import StoreError
from tagrec.graph.names import DEFAULT_COLLECTION, IN_MEMORY, checked_name, is_collection_name

if TYPE_CHECKING:
    from tagrec.graph.store import Store

__all__ = ["DEFAULT_COLLECTION", "IN_MEMORY", "is_collection_name", "open_store", "require_store"]

_NEO4J_SCHEMES = tuple(
    f"{name}{tls}://" for name in ("neo4j", "bolt") for tls in ("", "+s", "+ssc")
)


def open_store(
    address: str | os.PathLike[str] | None = None, collection: str = DEFAULT_COLLECTION
) -> "Store":
    """Open a file or a Neo4j address; by default TAGREC_STORE, else a file in the data folder."""
    if checked_name(collection) != DEFAULT_COLLECTION:
        from tagrec.graph.named import open_beside

        return open_beside(open_store(address), collection, closes_store=True)
    address = _or_default(address)
    if address.lower().startswith(_NEO4J_SCHEMES):
        from tagrec.graph.neo4j.store import Neo4jStore

        return Neo4jStore(address)
    from tagrec.graph.embedded.store import EmbeddedStore

    return EmbeddedStore.open(address)


def require_store(address: str | None) -> None:
    """Opening a mistyped path would make an empty store, which would pass for the collection."""
    address = _or_default(address)
    if "://" not in address and not os.access(Path(address).expanduser(), os.F_OK):
        raise StoreError(
            f"Cannot find the store {address}. Run `tagrec learn FILE` to make it,"
            " check the path, or try `tagrec suggest --demo sourdough`."
        )


def _or_default(address: str | os.PathLike[str] | None) -> str:
    if address := address or os.environ.get("TAGREC_STORE"):
        return os.fspath(address)
    from platformdirs import user_data_path

    return str(user_data_path("tagrec") / "tagrec.db")
