"""The posts that were removed or learnt since some moment. A write changes only those rows."""

import sqlite3
from collections.abc import Iterator

from tagrec.analysis.term_arrays import Terms
from tagrec.graph.embedded.rows import verified


def since(
    sql: sqlite3.Connection, version: int, position: int, at_once: int
) -> Iterator[tuple[Terms, int]]:
    """Their terms, some at a time, each with -1 if they are to be counted out, or else 1."""
    removed = "removed WHERE version > ? AND position <= ?", [version, position], -1
    learnt = "posts WHERE position > ?", [position], 1
    for table, parameters, sign in (removed, learnt):
        rows = sql.execute(f"SELECT terms, terms_checksum FROM {table}", parameters)
        while some := rows.fetchmany(at_once):
            yield Terms.unpack([verified(*row) for row in some]), sign
