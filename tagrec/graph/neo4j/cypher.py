"""Loads and runs the queries in cypher/."""

from functools import cache
from typing import Any

import neo4j

from tagrec.shipped import shipped

Runner = neo4j.Session | neo4j.ManagedTransaction


@cache
def query(name: str, folder: str = "store") -> str:
    return (shipped("cypher") / folder / f"{name}.cypher").read_text(encoding="utf-8")


def run(runner: Runner, files: str, seconds: int = 0, /, **given: Any) -> list[neo4j.Record]:
    """Run one file, or several as one query. Planning takes far longer, so it is done just once.

    Neo4j would plan a query anew as the graph grows, and for each type and size of its parameters.
    Hints make the first plan the right one, and the parameters travel as one map.
    """
    limited: Any = neo4j.Query(_text(files), timeout=seconds) if seconds else _text(files)
    try:
        return list(runner.run(limited, {"given": given}))
    finally:
        given.clear()  # The driver keeps it in a cycle, and a bulk job pauses the collector.


@cache
def _text(files: str) -> str:
    """A file is named as `name` in cypher/store, or as `folder/name`."""
    parts = [query(*reversed(file.split("/"))) for file in files.split()]
    return "".join(["CYPHER replan=skip\n", *parts])
