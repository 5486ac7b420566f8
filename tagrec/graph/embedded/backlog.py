"""The posts that were removed or learnt since some moment. A write changes only those rows."""

import sqlite3
from collections.abc import Iterator

from tagrec.analysis.term_arrays import Terms
from tagrec.graph.embedded.catalog import Collection
from tagrec.graph.embedded.rows import verified

_LEARNT = "SELECT terms, terms_checksum FROM posts WHERE place > ? AND place <= ?"
_REMOVED = (
    "SELECT terms, terms_checksum FROM removed"
    " WHERE collection = ? AND version > ? AND position <= ?"
)


def since(
    sql: sqlite3.Connection, collection: Collection, version: int, position: int, at_once: int
) -> Iterator[tuple[Terms, int]]:
    """Their terms, some at a time, each with -1 if they are to be counted out, or else 1."""
    removed = _REMOVED, [collection.number, version, position], -1
    learnt = _LEARNT, [collection.place(position), collection.places[1]], 1
    for query, parameters, sign in (removed, learnt):
        rows = sql.execute(query, parameters)
        while some := rows.fetchmany(at_once):
            yield Terms.unpack([verified(*row) for row in some]), sign


def of_all_posts(sql: sqlite3.Connection, collection: Collection) -> list[bytes]:
    return [verified(*row) for row in sql.execute(_LEARNT, collection.places)]
