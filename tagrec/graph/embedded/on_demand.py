"""Answers from the embedded store's file without loading the graph, as one command needs.

It reads the wanted nodes' pieces of the snapshot, and adds what the backlog does to those nodes.
All of it is NumPy's work, and a suggestion's time and memory barely grow with the store.
"""

import sqlite3

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind
from tagrec.graph.arrays import add_up, distinct, places_in, spans
from tagrec.graph.counting import Links
from tagrec.graph.embedded import backlog
from tagrec.graph.embedded.catalog import Collection
from tagrec.graph.embedded.snapshot import Snapshot
from tagrec.graph.store import Edges

_MOST_TERMS, _MOST_EDGES = 4_000_000, 4_000_000
_POSTS_AT_ONCE, _SOURCES_AT_ONCE, _EDGES_AT_ONCE = 2_000, 20_000, 250_000
_SLOT_BITS = 31


class TooMuchError(Exception):
    """Loading the whole graph would cost less."""


class OnDemand:
    """The graph that a connection's open transaction sees. It reads as `Counts` does."""

    def __init__(self, sql: sqlite3.Connection, collection: Collection) -> None:
        self._snapshot = Snapshot(sql, collection)
        self._backlog: list[tuple[Links, int]] = []
        size, saved = 0, self._snapshot
        changed = backlog.since(sql, collection, saved.version, saved.position, _POSTS_AT_ONCE)
        for terms, sign in changed:
            size += len(terms.ids)
            if size > _MOST_TERMS:
                raise TooMuchError
            self._backlog.append((Links(terms), sign))

    def traverse(self, sources: Ids, limit: int) -> Edges:
        asked, places = np.unique(sources, return_inverse=True)
        counts, degrees, starts = self._snapshot.rows_of(asked)
        more_posts, changes = self._changes(asked)
        saved = self._saved_edges(starts, degrees, limit, changes)
        owners, targets, weights = np.concatenate([saved, changes], axis=1)

        ids, targets = np.unique(targets, return_inverse=True)
        pairs, weights = add_up(owners << _SLOT_BITS | targets, weights)
        pairs, weights = pairs[weights != 0], weights[weights != 0]
        owners, targets = np.divmod(pairs, 1 << _SLOT_BITS)
        strongest = np.lexsort((-targets, -weights, owners))
        found = np.bincount(owners, minlength=len(asked))
        degrees += found - np.bincount(saved[0], minlength=len(asked))
        starts = found.cumsum() - found
        return Edges(
            (counts + more_posts)[places].astype(np.int32),
            degrees[places].astype(np.int32),
            starts[places],
            (starts + found.clip(max=limit))[places],
            targets[strongest].astype(np.int32),
            weights[strongest].astype(np.int32),
            ids,
        )

    def nodes_of(self, kind: Kind) -> tuple[Ids, Ids]:
        parts = [self._snapshot.nodes_of(kind)]
        for links, sign in self._backlog:
            ids = links.terms.ids[links.terms.ids & KIND_MASK == kind]
            parts.append((ids, np.full(len(ids), sign)))
        ids, counts = add_up(*np.concatenate(parts, axis=1))
        return ids[counts > 0], counts[counts > 0]

    def edge_count(self) -> int:
        if not self._backlog:
            return self._snapshot.edges
        changed = distinct(np.concatenate([links.terms.ids for links, _ in self._backlog]))
        _, before, starts = self._snapshot.rows_of(changed)
        parts = np.array_split(changed[np.argsort(starts)], len(changed) // _SOURCES_AT_ONCE + 1)
        after = sum(self.traverse(some, 0).degrees.sum() for some in parts)
        return self._snapshot.edges + int(after - before.sum())

    def _changes(self, asked: Ids) -> tuple[Ids, Ids]:
        """What the backlog adds to each count, and rows of owner, target id and added weight."""
        counts, edges, size = np.zeros(len(asked), np.int64), [np.zeros((3, 0), np.int64)], 0
        for links, sign in self._backlog:
            owners = places_in(asked, links.terms.ids)
            terms = np.flatnonzero(owners >= 0)
            counts += sign * np.bincount(owners[terms], minlength=len(asked))
            size += links.most_from(terms)
            if size > _MOST_EDGES:
                raise TooMuchError
            sources, targets = links.leaving(terms)
            edges.append(np.array([owners[sources], targets, np.full(len(targets), sign)]))
        return counts, np.concatenate(edges, axis=1)

    def _saved_edges(self, starts: Ids, degrees: Ids, limit: int, changes: Ids) -> Ids:
        """The same rows for the saved edges that change, or that may be among the strongest."""
        ids, targets = np.unique(changes[1], return_inverse=True)
        slots = self._snapshot.slots_of(ids)
        changed = distinct((changes[0] << _SLOT_BITS | slots[targets])[slots[targets] >= 0])
        # Each edge that changes may drop out, and leave its place to a weaker one.
        dropping = np.bincount(changed >> _SLOT_BITS, minlength=len(starts))
        wanted = np.minimum(degrees, limit + dropping if limit else 0)
        if wanted.sum() > _MOST_EDGES:
            raise TooMuchError
        sizes = np.where(dropping, degrees, wanted)

        found, order = [], np.argsort(starts)
        cuts = np.flatnonzero(np.diff(sizes[order].cumsum() // _EDGES_AT_ONCE)) + 1
        for some in np.split(order, cuts):
            owners, places = spans(starts[some], sizes[some])
            owners, targets = some[owners], self._snapshot.take("targets", places)
            kept = places < (starts + wanted)[owners]
            doubtful = np.flatnonzero(np.isin(targets, slots) & ~kept)
            pairs = owners[doubtful] << _SLOT_BITS | targets[doubtful]
            kept[doubtful] = places_in(changed, pairs) >= 0
            found.append([owners[kept], targets[kept], places[kept]])
        owners, targets, places = np.concatenate(found, axis=1)
        return np.array(
            [owners, self._snapshot.ids(targets), self._snapshot.take("weights", places)]
        )
