"""A source's row: its count and its edges to tags, packed into the bytes of one property.

A row is a header and then edges, strongest first. A row with many edges is split, so that a write
need not touch them all. It then keeps only its strongest, and every edge also lies in one of its
parts, chosen by the target's id. A part is a node like a row, with a negative id and no header.
"""

import struct
from collections.abc import Iterable, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Ids
from tagrec.analysis.term_arrays import ends_of
from tagrec.graph.arrays import spans
from tagrec.graph.store import Edges

_EDGE = np.dtype([("target", "<i8"), ("weight", "<i4")])
_ONE_EDGE = struct.Struct("<qi")
_HEADER = struct.Struct("<3i")  # count, degree and parts: as long as an edge
_PART_STEP = KIND_MASK + 1

ABSENT = _HEADER.pack(0, 0, 0)


class EdgeList(NamedTuple):
    """Edges, each with the index of its source in some list."""

    owners: Ids
    targets: Ids
    weights: Ids

    @classmethod
    def joined(cls, *lists: "EdgeList") -> "EdgeList":
        return cls(*map(np.concatenate, zip(*lists, strict=True)))

    def where(self, chosen: np.ndarray) -> "EdgeList":
        return EdgeList(self.owners[chosen], self.targets[chosen], self.weights[chosen])

    def strongest_first(self) -> "EdgeList":
        """In order of owner."""
        by_target = np.argsort(-self.targets)
        keys = (self.owners << 32) - self.weights
        return self.where(by_target[np.argsort(keys[by_target], kind="stable")])

    def packed(self, owners: int) -> list[bytes]:
        """The edges of each owner. They must be in order of owner."""
        edges = np.empty(len(self.owners), _EDGE)
        edges["target"], edges["weight"] = self.targets, self.weights
        bounds, packed = self.owners.searchsorted(np.arange(owners + 1)), edges.tobytes()
        return [packed[start:end] for start, end in pairwise((bounds * _EDGE.itemsize).tolist())]


class Rows:
    """Some rows, unpacked. `held` is how many of its edges each row has in itself."""

    def __init__(self, packed: Sequence[bytes]) -> None:
        self._cells = np.frombuffer(b"".join(packed), _EDGE)
        bounds = ends_of(packed) // _EDGE.itemsize
        self._starts = bounds[:-1] + 1
        self.held = bounds[1:] - self._starts
        headers = self._cells.view("<i4").reshape(-1, 3)[bounds[:-1]]
        self.counts, self.degrees, self.parts = np.ascontiguousarray(headers.T, np.int64)

    def edges(self, most: Ids | None = None) -> EdgeList:
        owners, places = spans(self._starts, self.held if most is None else most)
        return _edge_list(owners, self._cells[places])

    def as_traversed(self, limit: int) -> Edges:
        sizes = np.minimum(self.held, limit)
        _, targets, weights = self.edges(sizes)
        ids, slots = np.unique(targets, return_inverse=True)
        counts, degrees = self.counts.astype(np.int32), self.degrees.astype(np.int32)
        ends, edges = sizes.cumsum(), (slots.astype(np.int32), weights.astype(np.int32))
        return Edges(counts, degrees, ends - sizes, ends, *edges, ids)


def row_of(count: int, degree: int = 0, edges: Iterable[Sequence[int]] = ()) -> bytes:
    return _HEADER.pack(count, degree, 0) + b"".join(starmap(_ONE_EDGE.pack, edges))


def rows_of(counts: Ids, degrees: Ids, parts: Ids, edges: EdgeList) -> list[bytes]:
    headers = map(_HEADER.pack, counts.tolist(), degrees.tolist(), parts.tolist())
    return [*map(bytes.__add__, headers, edges.packed(len(counts)))]


def edges_of_parts(packed: Sequence[bytes], owners: Ids) -> EdgeList:
    sizes = np.diff(ends_of(packed)) // _EDGE.itemsize
    return _edge_list(owners.repeat(sizes), np.frombuffer(b"".join(packed), _EDGE))


def part_holding(sources: Ids, parts: Ids, targets: Ids) -> Ids:
    """The id of the part for each edge. get_graph.cypher works it out in the same way."""
    return targets // _PART_STEP % parts * _PART_STEP - sources


def all_parts(sources: Ids, parts: Ids) -> tuple[Ids, Ids]:
    """For every part of these rows, the index of its row, and its id."""
    owners, numbers = spans(np.zeros_like(parts), parts)
    return owners, numbers * _PART_STEP - sources[owners]


def _edge_list(owners: Ids, cells: np.ndarray) -> EdgeList:
    return EdgeList(owners, cells["target"].astype(np.int64), cells["weight"].astype(np.int64))
