"""The graph of counts, and the two stores that keep it. See docs/architecture.md."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tagrec.graph.store import Store

_NEO4J_SCHEMES = tuple(
    f"{name}{tls}://" for name in ("neo4j", "bolt") for tls in ("", "+s", "+ssc")
)


def open_store(address: str | os.PathLike[str] | None = None) -> "Store":
    """Open a file or a Neo4j address; by default TAGREC_STORE, else a file in the data folder."""
    address = os.fspath(address or os.environ.get("TAGREC_STORE") or _default_path())
    if address.lower().startswith(_NEO4J_SCHEMES):
        from tagrec.graph.neo4j import Neo4jStore

        return Neo4jStore(address)
    from tagrec.graph.embedded import EmbeddedStore

    return EmbeddedStore(address)


def _default_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("tagrec") / "tagrec.db"
