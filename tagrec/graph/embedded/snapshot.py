"""Keeps a process's graph in step with the embedded store's file.

A write only adds or deletes a post's row. Each process holds the graph in memory: it loads the
last snapshot, then counts in the posts learnt since and counts out those removed since.
"""

import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64

from tagrec.analysis.term_arrays import Terms
from tagrec.graph.counts import Counts, Packed
from tagrec.graph.embedded.file import code_of
from tagrec.graph.embedded.rows import verified

_PIECE_BYTES, _READ_BYTES = 16 << 20, 1 << 16
_POSTS_AT_ONCE = 100_000
# A new snapshot is due when catching up would cost a starting process more than loading does.
_SHORTEST_BACKLOG, _BACKLOG_SHARE = 1_000, 0.02


class Snapshot(NamedTuple):
    packed: Packed
    version: int
    position: int
    changes: int


class Replica:
    def __init__(self) -> None:
        self.counts = Counts()
        self.version = -1
        self.found_damage = False
        self._position = 0
        self._removed = 0  # posts counted out since loading, whose nodes still take up room

    def catch_up(self, sql: sqlite3.Connection) -> None:
        """Become the graph that the connection's open transaction sees."""
        # If this is interrupted, the counts are half-changed, and must be loaded anew.
        known, self.version = self.version, -1
        version, posts, last, *saved, checksum = sql.execute(
            "SELECT version, posts, last_position, snapshot_version, snapshot_position,"
            " snapshot_checksum FROM collection"
        ).fetchone()
        is_current = saved[0] <= known <= version and self._removed < max(_SHORTEST_BACKLOG, posts)
        if not is_current:
            self.counts = Counts()  # Frees the old one first.
            packed = _load(sql, saved, checksum)
            self.counts = Counts(packed)
            known, self._position = saved if packed else (version, 0)
            self.found_damage = not packed and saved[0] > 0
        removed = "SELECT terms, terms_checksum FROM removed WHERE version > ? AND position <= ?"
        gone = self._count(sql.execute(removed, [known, self._position]), -1)
        self._removed = self._removed + gone if is_current else 0
        added = "SELECT terms, terms_checksum FROM posts WHERE position > ?"
        self._count(sql.execute(added, [self._position]), 1)
        self.version, self._position = version, last

    def _count(self, rows: sqlite3.Cursor, sign: int) -> int:
        counted = 0
        while some := rows.fetchmany(_POSTS_AT_ONCE):
            self.counts.add(Terms.unpack([verified(*row) for row in some]), sign)
            counted += len(some)
        return counted


def is_due(backlog: int, posts: int) -> bool:
    return backlog >= max(_SHORTEST_BACKLOG, posts * _BACKLOG_SHARE)


def take(sql: sqlite3.Connection, counts: Counts) -> Snapshot:
    moment = sql.execute("SELECT version, last_position, changes FROM collection").fetchone()
    return Snapshot(counts.packed(), *moment)


def save(sql: sqlite3.Connection, snapshot: Snapshot) -> None:
    """Posts may have changed since it was taken. A later snapshot is left in place."""
    packed, version, position, changes = snapshot
    if not sql.execute(
        "UPDATE collection SET snapshot_version = :version, snapshot_position = :position,"
        " snapshot_changes = :changes, snapshot_checksum = :checksum"
        " WHERE snapshot_version <= :version OR snapshot_version > version",
        {
            "version": version,
            "position": position,
            "changes": changes,
            "checksum": _checksum(map(_bytes_of, packed), [version, position]),
        },
    ).rowcount:
        return
    sql.execute("DELETE FROM snapshot")
    sql.execute("DELETE FROM removed WHERE version <= ?", [version])
    for name, data in zip(Packed._fields, map(_bytes_of, packed), strict=True):
        for start in range(0, len(data), _PIECE_BYTES):
            piece = data[start : start + _PIECE_BYTES]
            sql.execute("INSERT INTO snapshot VALUES (?, ?, ?)", [name, start, piece])


def _load(sql: sqlite3.Connection, moment: list[int], checksum: int) -> Packed | None:
    """None if it is damaged: the kernels check no bounds, so they must never be given that."""
    try:
        arrays = [_read(sql, name) for name in Packed._fields]
    except sqlite3.DatabaseError as error:
        if code_of(error) != sqlite3.SQLITE_CORRUPT:
            raise
        return None
    if _checksum(arrays, moment) != checksum:
        return None
    ids, *others = arrays
    packed = Packed(np.frombuffer(ids, "<i8"), *(np.frombuffer(a, "<i4") for a in others))
    return packed if _is_in_bounds(packed) else None


def _read(sql: sqlite3.Connection, name: str) -> bytearray:
    """A little at a time, or each piece would be in memory three times over."""
    array = bytearray()
    pieces = "SELECT rowid FROM snapshot WHERE array = ? AND typeof(bytes) = 'blob' ORDER BY piece"
    for (row,) in sql.execute(pieces, [name]).fetchall():
        with sql.blobopen("snapshot", "bytes", row, readonly=True) as piece:
            while some := piece.read(_READ_BYTES):
                array += some
    return array


def _is_in_bounds(packed: Packed) -> bool:
    ids, counts, degrees, targets, weights = packed
    return bool(
        len(ids) == len(counts) == len(degrees)
        and degrees.min(initial=0) >= 0
        and degrees.sum(dtype=np.int64) == len(targets) == len(weights)
        and (not len(targets) or targets.view("<u4").max() < len(ids))
    )


def _bytes_of(array: Any) -> memoryview:
    return array.view(np.uint8).data


def _checksum(arrays: Iterable[Any], moment: list[int]) -> int:
    digest = xxh3_64(str(moment).encode())
    for array in arrays:
        digest.update(array)
        digest.update(len(array).to_bytes(8))
    return digest.intdigest() >> 1
