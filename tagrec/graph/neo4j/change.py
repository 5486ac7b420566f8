"""What replacing some records does to the graph."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.graph.arrays import add_up
from tagrec.graph.counting import Links
from tagrec.graph.neo4j.rows import EdgeList
from tagrec.graph.store import Record

# A tag has a node, and the edges between words are relationships alone. All else has a row.
_HAS_ROW = ~np.isin(np.arange(KIND_MASK + 1), [Kind.TAG, Kind.WORD_WORDS])
_HAS_NODE = np.isin(np.arange(KIND_MASK + 1), [Kind.TAG, Kind.WORD])


class Change(NamedTuple):
    """What to add to the counts of the nodes `ids`, which are in order, and to their edges."""

    ids: Ids
    counts: Ids
    edges: EdgeList

    @classmethod
    def of(cls, old: Sequence[Record], new: Sequence[Record]) -> "Change":
        terms = Terms.unpack([record.terms for record in (*old, *new)])
        everywhere = np.arange(len(terms.ids))
        signs = np.where(everywhere < terms.offsets[len(old)], -1, 1)
        ids, owners = np.unique(terms.ids, return_inverse=True)
        places, targets = Links(terms).leaving(everywhere)
        edges = summed(EdgeList(owners[places], targets, signs[places]))
        return cls(ids, add_up(owners, signs)[1], edges.where(edges.weights != 0))

    def of_rows(self) -> "Change":
        """The part that concerns rows."""
        has_edges = np.bincount(self.edges.owners, minlength=len(self.ids)) > 0
        chosen = has_row(self.ids) & (has_edges | (self.counts != 0))
        edges = self.edges.where(chosen[self.edges.owners])
        edges = edges._replace(owners=(chosen.cumsum() - 1)[edges.owners])
        return Change(self.ids[chosen], self.counts[chosen], edges)


def has_row(ids: Ids) -> np.ndarray:
    return _HAS_ROW[ids & KIND_MASK]


def has_node(ids: Ids) -> np.ndarray:
    return _HAS_NODE[ids & KIND_MASK]


def summed(edges: EdgeList) -> EdgeList:
    """Each edge once, in order of owner and target."""
    targets, slots = np.unique(edges.targets, return_inverse=True)
    keys, weights = add_up(edges.owners << 32 | slots, edges.weights)
    return EdgeList(keys >> 32, targets[keys & 0xFFFFFFFF], weights)
