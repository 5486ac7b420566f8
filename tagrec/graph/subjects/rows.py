"""Edges from node ids to subjects, as arrays that can be stored and read in pieces."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.graph.arrays import places_in, spans

MOST_EDGES = 256
"""Kept for one source, such as a run of letters that is in thousands of names."""

_SOURCES_IN_PIECE = 32
_SOURCE = np.dtype([("id", "<i8"), ("degree", "<i4")])
# An edge is one number: its weight, then its subject's number. The larger is the stronger.
_WEIGHT_SHIFT = 28
_NUMBER_MASK = (1 << _WEIGHT_SHIFT) - 1
_EDGE_BITS = 31
_EDGE_MASK = (1 << _EDGE_BITS) - 1


class Found(NamedTuple):
    """Some sources' edges, strongest first. Edge i leaves the source at index owners[i]."""

    degrees: Ids  # of each source
    owners: Ids
    numbers: Ids
    weights: Ids


class Rows:
    """Sources in order of id, each with its strongest edges."""

    def __init__(self, sources: Ids, degrees: Ids, edges: np.ndarray) -> None:
        self._sources, self._degrees, self._edges = sources, degrees, edges
        self._offsets = np.append(0, np.minimum(degrees, MOST_EDGES).cumsum())

    @classmethod
    def of(cls, sources: Ids, numbers: Ids, weights: Ids) -> Self:
        """Of two edges between the same ends, the heavier stays. Weights are from 1 to 7."""
        ids, ranks = np.unique(sources, return_inverse=True)
        ends = np.sort(ranks << _EDGE_BITS | numbers << 3 | weights)
        ends = ends[np.diff(ends >> 3, append=-1) != 0]
        edges = (ends & 7) << _WEIGHT_SHIFT | ends >> 3 & _NUMBER_MASK
        ordered = np.sort(ends & ~_EDGE_MASK | _EDGE_MASK - edges)
        degrees = np.bincount(ends >> _EDGE_BITS, minlength=len(ids))
        _, kept = spans(degrees.cumsum() - degrees, np.minimum(degrees, MOST_EDGES))
        return cls(ids, degrees, (_EDGE_MASK - (ordered[kept] & _EDGE_MASK)).astype("<i4"))

    @classmethod
    def joined(cls, pieces: Iterable[list[str]]) -> Self:
        """From some of the pieces, in order."""
        packed_sources, packed_edges = bytearray(), bytearray()
        for sources, edges in pieces:
            packed_sources += b64decode(sources)
            packed_edges += b64decode(edges)
        table = np.frombuffer(packed_sources, _SOURCE)
        return cls(table["id"].copy(), table["degree"].copy(), np.frombuffer(packed_edges, "<i4"))

    @property
    def piece_bits(self) -> int:
        """The first so many bits of a source's id tell its piece."""
        return (len(self._sources) // _SOURCES_IN_PIECE // 2).bit_length()

    def pieces(self) -> Iterator[list[str]]:
        table = np.empty(len(self._sources), _SOURCE)
        table["id"], table["degree"] = self._sources, self._degrees
        bits = self.piece_bits
        cuts = pieces_of(self._sources, bits).searchsorted(np.arange((1 << bits) + 1))
        for start, end in pairwise(cuts.tolist()):
            edges = self._edges[self._offsets[start] : self._offsets[end]]
            yield [as_text(table[start:end]), as_text(edges)]

    def leaving(self, sources: Ids, limit: int = MOST_EDGES) -> Found:
        places = places_in(self._sources, sources)
        known = np.flatnonzero(places >= 0)
        places = places[known]
        degrees = np.zeros(len(sources), np.int64)
        degrees[known] = self._degrees[places]
        sizes = np.minimum(degrees[known], min(limit, MOST_EDGES))
        owners, positions = spans(self._offsets[places], sizes)
        edges = self._edges[positions].astype(np.int64)
        return Found(degrees, known[owners], edges & _NUMBER_MASK, edges >> _WEIGHT_SHIFT)


def pieces_of(sources: Ids, bits: int) -> Ids:
    return sources >> (63 - bits)


def as_text(array: np.ndarray) -> str:
    return b64encode(array.tobytes()).decode()
