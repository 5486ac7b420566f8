"""Compares a store's graph with a recount of its posts."""

from collections import Counter
from functools import partial

import numpy as np

from tagrec.analysis.kinds import Ids, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.analysis.terms import analyser_for
from tagrec.collection import recount, releases
from tagrec.collection.ledger import Progress
from tagrec.graph.counts import Counts
from tagrec.graph.store import Record, Selection, Store, View, count_tagged

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def faults(store: Store, progress: Progress = lambda done: None) -> dict[str, int]:
    """Those of one collection. Raises DamagedStoreError for a damaged file."""
    verify(store)
    return miscounts(store, progress)


def verify(store: Store) -> None:
    """Look for damage beneath all the collections of a store."""
    store.verify()


def miscounts(store: Store, progress: Progress = lambda done: None) -> dict[str, int]:
    """How many of each sort of thing are wrong. Others may go on writing meanwhile."""
    return store.read(partial(_faults, progress=progress))


def rebuild(store: Store, progress: Progress = lambda done: None) -> None:
    """Remove the graph, and count it again from the posts."""
    recount.afresh(store, progress)


def wipe(store: Store) -> None:
    """Remove now any traces of forgotten posts that a killed process has left."""
    store.settle(thoroughly=True)


class _Recount:
    def __init__(self) -> None:
        self.counts = Counts()
        self.spellings: Counter[tuple[int, str]] = Counter()
        self.posts = self.tagged = self.miscounted = 0

    def add(self, records: list[Record], settings: str) -> None:
        analyser = analyser_for(settings)
        posts = [record.post for record in records]
        terms = analyser.counted(posts)
        self.counts.add(Terms.unpack(terms))
        for node, spelling, uses in analyser.spellings(posts):
            self.spellings[node, spelling] += uses
        pairs = zip(records, terms, strict=True)
        self.miscounted += sum(record.terms != packed for record, packed in pairs)
        self.posts += len(records)
        self.tagged += count_tagged(records)

    def names(self) -> dict[int, str]:
        """Each node's commonest spelling, and of those the first."""
        rows = sorted(self.spellings.items(), key=lambda row: (-row[1], row[0][1]), reverse=True)
        return dict(key for key, _ in rows)


def _faults(view: View, progress: Progress) -> dict[str, int]:
    state, right, after = view.state, _Recount(), None
    while page := view.select(Selection(after=after)):
        # After a change of text settings that was cut short, posts differ in theirs.
        for settings in {record.counted_with for record in page}:
            alike = [record for record in page if record.counted_with == settings]
            right.add(alike, settings or state.text_settings)
        after = page[-1].position
        progress(len(page))

    names, tags = right.names(), view.nodes(Kind.TAG)
    nodes, edges = map(_fingerprints, view.dump())
    right_nodes, right_edges = map(_fingerprints, right.counts.dump())
    found = {
        "total": (state.posts != right.posts) + (state.tagged != right.tagged),
        "post": right.miscounted,
        "node": _differences(nodes, right_nodes),
        "edge": _differences(edges, right_edges),
        "name": sum(node.name != names.get(node.id) for node in tags + view.nodes(Kind.WORD)),
        "vocabulary piece": releases.missing_pieces(view),
        "tag list": sum(_listed(view, tag.id) != tag.posts for tag in tags),
    }
    return {sort: number for sort, number in found.items() if number}


def _listed(view: View, tag: int) -> int:
    listed, after = 0, None
    while len(page := view.select(Selection(tag=tag, after=after))) == Selection.limit:
        listed, after = listed + len(page), page[-1].position
    return listed + len(page)


def _fingerprints(rows: Ids) -> np.ndarray:
    """One number for each row, in order. Sorting the rows themselves takes ten times as long."""
    mixed = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        mixed += column.astype(np.uint64)
        mixed *= _MIXER
        mixed ^= mixed >> np.uint64(29)
    mixed.sort()
    return mixed


def _differences(found: np.ndarray, right: np.ndarray) -> int:
    if np.array_equal(found, right):
        return 0
    shared = len(np.intersect1d(found, right))
    return max(len(found), len(right)) - shared
