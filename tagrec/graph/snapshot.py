"""Keeps a process's graph in step with the embedded store's file.

A write only adds or deletes a post's row. Each process holds the graph in memory: it loads the
last snapshot, then counts in the posts learnt since and counts out those removed since.
"""

import sqlite3

import numpy as np

from tagrec.graph.counts import Counts, Packed
from tagrec.terms import Terms

_PIECE_BYTES = 16 << 20
_POSTS_AT_ONCE = 100_000
# A new snapshot is due when catching up would cost a starting process more than loading does.
_SHORTEST_BACKLOG, _BACKLOG_SHARE = 1_000, 0.02


class Replica:
    def __init__(self) -> None:
        self._counts = Counts()
        self._version = -1
        self._position = 0

    def at(self, version: int, sql: sqlite3.Connection) -> Counts:
        """The graph as the connection's open transaction sees it."""
        if version == self._version:
            return self._counts
        # If this is interrupted, the counts are half-changed, and must be loaded anew.
        known, self._version = self._version, -1
        last, snapshot_version, snapshot_position = sql.execute(
            "SELECT last_position, snapshot_version, snapshot_position FROM collection"
        ).fetchone()
        if known < snapshot_version:
            self._counts = _load(sql)
            known, self._position = snapshot_version, snapshot_position
        removed = "SELECT terms FROM removed WHERE version > ? AND position <= ?"
        self._count(sql.execute(removed, [known, self._position]), -1)
        self._count(sql.execute("SELECT terms FROM posts WHERE position > ?", [self._position]), 1)
        self._version, self._position = version, last
        return self._counts

    def _count(self, rows: sqlite3.Cursor, sign: int) -> None:
        while some := rows.fetchmany(_POSTS_AT_ONCE):
            self._counts.add(Terms.unpack([terms for (terms,) in some]), sign)


def is_due(sql: sqlite3.Connection, thoroughly: bool) -> bool:
    backlog, posts, has_removed = sql.execute(
        "SELECT backlog, posts, EXISTS (SELECT 1 FROM removed) FROM collection"
    ).fetchone()
    is_long = backlog >= max(_SHORTEST_BACKLOG, posts * _BACKLOG_SHARE)
    return bool(is_long or (thoroughly and has_removed))


def save(sql: sqlite3.Connection, packed: Packed) -> None:
    sql.execute("DELETE FROM snapshot")
    sql.execute("DELETE FROM removed")
    for name, array in packed._asdict().items():
        data = array.data.cast("B") if len(array) else b""
        for start in range(0, len(data), _PIECE_BYTES):
            piece = data[start : start + _PIECE_BYTES]
            sql.execute("INSERT INTO snapshot VALUES (?, ?, ?)", [name, start, piece])
    sql.execute(
        "UPDATE collection"
        " SET snapshot_version = version, snapshot_position = last_position, backlog = 0"
    )


def _load(sql: sqlite3.Connection) -> Counts:
    arrays = {name: bytearray() for name in Packed._fields}
    for name, piece in sql.execute("SELECT array, bytes FROM snapshot ORDER BY array, piece"):
        arrays[name] += piece
    ids, *others = arrays.values()
    return Counts(Packed(np.frombuffer(ids, "<i8"), *(np.frombuffer(a, "<i4") for a in others)))
