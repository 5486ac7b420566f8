"""Puts back the stores that earlier releases wrote, which lie in tests/stored/."""

import gzip
from collections.abc import Callable
from pathlib import Path

import orjson

FOLDER = Path(__file__).parents[1] / "tests/stored"

_CREATE = """
UNWIND $nodes AS row CREATE (node:$(row.labels)) SET node = row.properties
WITH collect(node) AS nodes
UNWIND $edges AS row WITH row, nodes[row.start] AS start, nodes[row.end] AS end
CREATE (start)-[edge:$(row.type)]->(end) SET edge = row.properties
"""


def as_file(name: str, path: Path) -> Path:
    path.write_bytes(_unpacked(f"{name}.db"))
    return path


def into_neo4j(name: str, run: Callable[..., object]) -> None:
    """`run` takes a query and its parameters. The database must be empty."""
    run(_CREATE, **orjson.loads(_unpacked(f"{name}.neo4j.json")))


def _unpacked(name: str) -> bytes:
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())
