"""Counts made apart, added up by partition of source node, so that no step holds all the edges.

A partition is a range of ids. Ids are hashes, so the ranges are about equally full, and the merged
partitions, laid end to end, are the whole graph.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.graph.arrays import add_up
from tagrec.graph.counts import Counts, Packed
from tagrec.graph.store import Dump

_LOW = (1 << 31) - 1


def count(terms: Sequence[bytes], partitions: int) -> list[Dump]:
    """Count some posts, and cut their graph into partitions."""
    counts = Counts()
    counts.add(Terms.unpack(terms))
    nodes, edges = (_cut(rows, partitions) for rows in counts.dump())
    return [*map(Dump, nodes, edges)]


def merge_nodes(pieces: Sequence[Dump]) -> Ids:
    """One partition's rows of (id, count), in order of id."""
    return np.column_stack(add_up(*np.concatenate([piece.nodes for piece in pieces]).T))


def targets_among(nodes: Ids) -> tuple[Ids, Ids, int]:
    """The few of a partition's nodes that edges lead to, their places, and the partition's size."""
    places = np.flatnonzero(np.isin(nodes[:, 0] & KIND_MASK, [Kind.TAG, Kind.WORD]))
    return nodes[places, 0], places, len(nodes)


def number_targets(partitions: Sequence[tuple[Ids, Ids, int]]) -> tuple[Ids, Ids]:
    """Each target's id, and its slot in the whole graph."""
    ids, places, sizes = zip(*partitions, strict=True)
    return np.concatenate(ids), np.concatenate([*map(np.add, places, np.cumsum([0, *sizes]))])


def merge_edges(pieces: Sequence[Dump], nodes: Ids, targets: tuple[Ids, Ids]) -> Packed:
    """One partition of the graph, with each node's strongest edges first."""
    ids, counts = np.ascontiguousarray(nodes.T)
    target_ids, slots = targets
    starts, ends, weights = np.concatenate([piece.edges for piece in pieces]).T
    # Two 31-bit numbers make one key, and the lower is inverted to sort from the largest.
    keys = ids.searchsorted(starts) << 31 | _LOW - slots[target_ids.searchsorted(ends)]
    keys, weights = add_up(keys, weights)
    order = np.argsort(keys & ~_LOW | _LOW - weights, kind="stable")
    columns = (
        counts,
        np.bincount(keys >> 31, minlength=len(ids)),
        ~keys[order] & _LOW,
        weights[order],
    )
    return Packed.in_order(ids, *(column.astype(np.int32) for column in columns))


def join(partitions: Sequence[Packed]) -> Packed:
    ids, counts, degrees, _, targets, weights = map(np.concatenate, zip(*partitions, strict=True))
    return Packed.in_order(ids, counts, degrees, targets, weights)


def _cut(rows: Ids, partitions: int) -> list[Ids]:
    owners = ((rows[:, 0] >> 47) * partitions >> 16).astype(np.uint16)
    rows = rows[np.argsort(owners, kind="stable")]
    bounds = np.cumsum([0, *np.bincount(owners, minlength=partitions)])
    return [rows[start:end] for start, end in pairwise(bounds)]
