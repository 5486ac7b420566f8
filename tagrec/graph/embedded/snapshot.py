"""The graph as the embedded store saves it: arrays cut into small pieces, each with a checksum.

Nodes are in order of kind and id. So a few of them can be found, and their edges read, from a few
pieces. A piece that is missing or damaged raises one of `file.UNDECODABLE`.
"""

import sqlite3
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_digest, xxh3_64_intdigest

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind
from tagrec.graph.arrays import places_in
from tagrec.graph.counts import Packed
from tagrec.graph.embedded.catalog import Collection
from tagrec.graph.embedded.file import code_of

_PIECE = 4096  # items
_READ_PIECE = (
    "SELECT CAST(bytes AS BLOB) FROM snapshot WHERE collection = ? AND array = ? AND piece = ?"
)
_CHECKSUM_BYTES = 8
_KIND_BITS = KIND_MASK.bit_length()
_HASH_BITS = 63 - _KIND_BITS
# `firsts` has the first of `keys` in each piece, and `sizes` the numbers of nodes and edges.
_WIDE = ("keys", "firsts", "sizes")
# Saving takes as long as the graph is large, and each answer as long as the backlog is.
_SHORTEST_BACKLOG, _BACKLOG_SHARE = 1_000, 0.02


class Moment(NamedTuple):
    """How far the posts had come when a graph was counted."""

    version: int
    position: int
    changes: int

    @classmethod
    def now(cls, sql: sqlite3.Connection, collection: Collection) -> "Moment":
        return cls(*collection.row(sql, "version, last_position, changes"))


class Snapshot:
    """The one that a connection's open transaction sees. A store that has none has an empty one."""

    def __init__(self, sql: sqlite3.Connection, collection: Collection) -> None:
        self._sql, self._owner = sql, collection.number
        self._seal = tuple(
            collection.row(sql, "snapshot_version, snapshot_position, snapshot_checksum")
        )
        self.version = self.position = self.nodes = self.edges = 0
        if self._seal[0] != 0:
            self.nodes, self.edges = self._piece("sizes", 0).tolist()
            self.version, self.position, _ = self._seal
        self._firsts = self._whole("firsts", -(-self.nodes // _PIECE))

    def load(self) -> Packed:
        """All of it. The kernels check no bounds, so that is done here."""
        counts, degrees, starts = (self._whole(name, self.nodes) for name in Packed._fields[1:4])
        # Room for more edges costs no memory until it is used, and then saves a copy.
        targets, weights = (self._whole(name, self.edges, 1.25) for name in Packed._fields[4:])
        self._check_spans(starts, degrees)
        if degrees.sum() != self.edges or (self.edges and targets.view("<u4").max() >= self.nodes):
            raise ValueError("An edge leads to no node.")
        return Packed(
            _ids(self._whole("keys", self.nodes)), counts, degrees, starts, targets, weights
        )

    def slots_of(self, nodes: Ids) -> Ids:
        """Each node's number here, or -1."""
        keys, slots = _keys(nodes), np.full(len(nodes), -1)
        for number, members in _grouped(self._firsts.searchsorted(keys, "right") - 1):
            if number >= 0:
                places = places_in(self._piece("keys", number), keys[members])
                slots[members] = np.where(places < 0, -1, places + number * _PIECE)
        return slots

    def ids(self, slots: Ids) -> Ids:
        return _ids(self.take("keys", slots))

    def nodes_of(self, kind: Kind) -> tuple[Ids, Ids]:
        """The ids and counts of all the nodes of one kind."""
        first, end = (self._firsts >> _HASH_BITS).searchsorted([kind, kind + 1]).tolist()
        slots = np.arange(max(first - 1, 0) * _PIECE, min(end * _PIECE, self.nodes))
        ids = self.ids(slots)
        is_wanted = ids & KIND_MASK == kind
        return ids[is_wanted], self.take("counts", slots[is_wanted])

    def rows_of(self, nodes: Ids) -> Ids:
        """Three rows: the nodes' counts, degrees, and where their edges start. 0 if unknown."""
        slots, rows = self.slots_of(nodes), np.zeros((3, len(nodes)), np.int64)
        rows[:, slots >= 0] = [self.take(name, slots[slots >= 0]) for name in Packed._fields[1:4]]
        self._check_spans(rows[2], rows[1])
        return rows

    def take(self, name: str, places: Ids) -> Ids:
        """Some items of an array."""
        items = np.empty(len(places), np.int64)
        for number, members in _grouped(places // _PIECE):
            piece, within = self._piece(name, number), places[members] - number * _PIECE
            if within.max() >= len(piece):
                raise ValueError(f"There are too few {name}.")
            items[members] = piece[within]
        return items

    def _check_spans(self, starts: NDArray[Any], degrees: NDArray[Any]) -> None:
        if ((starts < 0) | (degrees < 0) | (degrees > self.edges - starts)).any():
            raise ValueError("A node's edges are out of bounds.")

    def _whole(self, name: str, length: int, room: float = 1) -> NDArray[Any]:
        array = np.zeros(int(length * room), _type_of(name))
        for start in range(0, length, _PIECE):
            array[start : min(start + _PIECE, length)] = self._piece(name, start // _PIECE)
        return array

    def _piece(self, name: str, number: int) -> NDArray[Any]:
        try:
            ((stored,),) = self._sql.execute(_READ_PIECE, [self._owner, name, number]).fetchall()
        except sqlite3.DatabaseError as error:
            if code_of(error) != sqlite3.SQLITE_CORRUPT:
                raise
            raise ValueError("A page of the snapshot is damaged.") from error
        items = memoryview(stored)[:-_CHECKSUM_BYTES]
        if _checksum(items, self._seal, name, number) != stored[-_CHECKSUM_BYTES:]:
            raise ValueError("A piece of the snapshot is damaged.")
        return np.frombuffer(items, _type_of(name))


def is_due(backlog: int, posts: int) -> bool:
    return backlog >= max(_SHORTEST_BACKLOG, posts * _BACKLOG_SHARE)


def save(sql: sqlite3.Connection, collection: Collection, graph: Packed, moment: Moment) -> None:
    """Posts may have changed since that moment. A later snapshot is left in place."""
    owner, layout = collection.number, xxh3_64_intdigest(graph.ids.data) >> 1
    if not sql.execute(
        "UPDATE collection SET snapshot_version = ?1, snapshot_position = ?2,"
        " snapshot_changes = ?3, snapshot_checksum = ?4"
        " WHERE number = ?5 AND (snapshot_version <= ?1 OR snapshot_version > version)",
        [*moment, layout, owner],
    ).rowcount:
        return
    sql.execute("DELETE FROM snapshot WHERE collection = ?", [owner])
    sql.execute(
        "DELETE FROM removed WHERE collection = ? AND version <= ?", [owner, moment.version]
    )
    seal = moment.version, moment.position, layout
    for name, number, piece in _pieces(graph):
        items = piece.astype(_type_of(name), copy=False).tobytes()
        stored = items + _checksum(items, seal, name, number)
        sql.execute("INSERT INTO snapshot VALUES (?, ?, ?, ?)", [owner, name, number, stored])


def _pieces(graph: Packed) -> Iterator[tuple[str, int, NDArray[Any]]]:
    """The nodes are put in order, and the edges stay where they lie."""
    order = np.argsort(_keys(graph.ids))
    keys, slots = _keys(graph.ids[order]), np.empty(len(order), np.int32)
    slots[order] = np.arange(len(order))
    arrays = {
        "sizes": np.array([len(keys), len(graph.targets)]),
        "firsts": keys[::_PIECE],
        "keys": keys,
        "counts": graph.counts[order],
        "degrees": graph.degrees[order],
        "starts": graph.starts[order],
        "targets": graph.targets,
        "weights": graph.weights,
    }
    for name, array in arrays.items():
        for number, start in enumerate(range(0, len(array), _PIECE)):
            piece = array[start : start + _PIECE]
            yield name, number, slots[piece] if name == "targets" else piece


def _grouped(numbers: Ids) -> Iterator[tuple[int, Ids]]:
    """Each different number, with the places that have it."""
    order = np.argsort(numbers, kind="stable")
    firsts = np.flatnonzero(np.diff(numbers[order], prepend=-2)).tolist()
    for start, end in pairwise([*firsts, len(order)]):
        yield int(numbers[order[start]]), order[start:end]


def _keys(ids: Ids) -> Ids:
    """With the kind in front, the tags and words that edges lead to lie in few pieces."""
    return (ids & KIND_MASK) << _HASH_BITS | ids >> _KIND_BITS


def _ids(keys: Ids) -> Ids:
    return (keys & (1 << _HASH_BITS) - 1) << _KIND_BITS | keys >> _HASH_BITS


def _type_of(name: str) -> str:
    return "<i8" if name in _WIDE else "<i4"


def _checksum(items: bytes | memoryview, seal: tuple[int, ...], name: str, number: int) -> bytes:
    """It also covers where the piece belongs, so a sound one in the wrong place is noticed."""
    return xxh3_64_digest(items, xxh3_64_intdigest(f"{seal} {name} {number}".encode()))
