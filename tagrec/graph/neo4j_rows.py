"""Translates between tagrec's ids and records and the rows that the Cypher queries use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import orjson

from tagrec.columns import Terms
from tagrec.graph.counts import Counts
from tagrec.graph.kinds import (
    EDGE_TYPES,
    KIND_MASK,
    Ids,
    Kind,
    as_kind,
    edge_type,
    kind_of,
)
from tagrec.graph.store import Dump, Edges, Record, spelling_changes
from tagrec.keys import PERIOD_HOURS
from tagrec.post import Post
from tagrec.terms import analyser_for

LABELS = {
    Kind.TAG: "Tag",
    Kind.WORD: "Word",
    Kind.PAIR: "Phrase",
    Kind.AFFIX: "Affix",
    Kind.OPENING: "Affix",
    Kind.TEXT_WORD: "TextWord",
    Kind.URL_WORD: "UrlWord",
    Kind.SITE: "Site",
    Kind.USER: "User",
    Kind.RESOURCE: "Resource",
    **dict.fromkeys([*PERIOD_HOURS, Kind.ALL], "Period"),
    **dict.fromkeys([Kind.NAME, Kind.NAME_PART, Kind.NAME_GRAM], "TagName"),
    **dict.fromkeys([Kind.NAMED, Kind.TALLY], "Tally"),
}
# In Neo4j a tag or word is one node, which is the source of all its types of edge.
_SAME_NODE = {Kind.TAG_TAGS: Kind.TAG, Kind.WORD_WORDS: Kind.WORD}
_TYPES = [*EDGE_TYPES.values(), edge_type(Kind.ALL)]
_TYPE_OF_KIND = np.full(KIND_MASK + 1, _TYPES.index(edge_type(Kind.ALL)))
_TYPE_OF_KIND[: Kind.WORD] = -1  # these have no edges
_TYPE_OF_KIND[[*EDGE_TYPES]] = range(len(EDGE_TYPES))

Source = Sequence[Any]
"""A row of the traversal: id, count, degree, name, targets and weights."""
UNKNOWN: Source = (-1, 0, 0, "", (), ())
NAME = 3


def starts(sources: Ids) -> dict[str, list[Any]]:
    """The parameters of the traversal: sources by the type of their edges."""
    groups = by_edge_type(np.column_stack([sources, _nodes_of(sources)]))
    return groups | {"counted": sources[_TYPE_OF_KIND[sources & KIND_MASK] < 0].tolist()}


def edges(found: Sequence[Source], places: Ids) -> Edges:
    """The edges of the sources at these places."""
    _, counts, degrees, _, targets, weights = zip(*found, UNKNOWN, strict=True)
    bounds = np.cumsum([0, *map(len, targets)])
    ids, slots = np.unique(np.fromiter(chain(*targets), np.int64), return_inverse=True)
    return Edges(
        np.array(counts, np.int32)[places],
        np.array(degrees, np.int32)[places],
        bounds[places],
        bounds[places + 1],
        slots.astype(np.int32),
        np.fromiter(chain(*weights), np.int32),
        ids,
    )


class GraphChange:
    """What replacing some records does to the graph, counted by the embedded store's own code.

    Nodes are written first. Their new counts show which are new, and an edge of a new node needs
    no look-up. Of the other edges, those that the look-up does not find are created too.
    """

    def __init__(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        counts = Counts()
        for records, sign in ((old, -1), (new, 1)):
            counts.add(Terms.unpack([record.terms for record in records]), sign)
        nodes, edges = counts.dump()
        self._edges = edges[np.lexsort((edges[:, 1], edges[:, 0]))]  # in the order of the indexes
        self._is_missing = self._edges[:, 2] > 0
        spellings = defaultdict(list)
        for node, *change in spelling_changes(old, new):
            spellings[node].append(change)
        nodes = nodes[_nodes_of(nodes[:, 0]) == nodes[:, 0]]
        ends = np.column_stack([_nodes_of(self._edges[:, 0]), self._edges[:, 1]])
        self._ids = np.unique(
            np.concatenate([nodes[:, 0], ends.ravel(), np.fromiter(spellings, int)])
        )
        self._ends = self._ids.searchsorted(ends)
        self._changes = np.zeros(len(self._ids), np.int64)
        self._changes[self._ids.searchsorted(nodes[:, 0])] = nodes[:, 1]
        self._counts = np.zeros(len(self._ids), np.int64)
        self._elements = np.empty(len(self._ids), object)
        keys: dict[int, str] = {}
        for settings in {record.counted_with for record in new}:
            posts = [record.post for record in new if record.counted_with == settings]
            keys |= analyser_for(settings).counted_keys(posts)
        self.nodes = [
            [node, change, LABELS[kind_of(node)], keys.get(node), spellings.get(node)]
            for node, change in zip(self._ids.tolist(), self._changes.tolist(), strict=True)
        ]

    def note_counted(self, reply: Sequence[Sequence[Any]]) -> None:
        ids, counts, elements = zip(*reply, strict=True)
        places = self._ids.searchsorted(ids)
        self._counts[places], self._elements[places] = counts, elements

    def edges_to_look_up(self, at_once: int) -> Iterator[dict[str, Any]]:
        is_old = self._counts != self._changes
        for numbers in _pieces(is_old[self._ends].all(axis=1), at_once):
            yield by_edge_type(np.column_stack([self._edges[numbers], numbers]))

    def note_found(self, numbers: list[int]) -> None:
        self._is_missing[numbers] = False

    def edges_to_create(self, at_once: int) -> Iterator[dict[str, Any]]:
        for numbers in _pieces(self._is_missing, at_once):
            edges = self._edges[numbers]
            nodes, ends = np.unique(self._ends[numbers], return_inverse=True)
            rows = np.column_stack([edges, _TYPE_OF_KIND[edges[:, 0] & KIND_MASK], ends])
            yield {"rows": rows.tolist(), "types": _TYPES, "nodes": self._elements[nodes].tolist()}

    def unused_nodes(self) -> list[int]:
        return self._ids[self._counts <= 0].tolist()


def amendable(record: Record) -> dict[str, Any]:
    notes = orjson.dumps(record.notes).decode() if record.notes else None
    return {"id": record.post.id, "imported": record.imported, "notes": notes}


def post(record: Record) -> dict[str, Any]:
    terms = np.frombuffer(record.terms, "<i8")
    fields = amendable(record) | {
        "title": record.post.title,
        "url": record.post.url,
        "json": record.post.dumps().decode(),
        "terms": terms.tolist(),
        "counted_time": record.counted_time,
        "counted_with": record.counted_with,
    }
    return {"fields": fields, "tags": terms[terms & KIND_MASK == Kind.TAG].tolist()}


def record(row: Sequence[Any]) -> Record:
    stored, terms, counted_with, imported, notes, position = row
    packed = np.array(terms, "<i8").tobytes()
    notes = orjson.loads(notes or "{}")
    return Record(Post.loads(stored), packed, counted_with, imported, notes, position)


def dump(rows: Sequence[Sequence[Any]]) -> Dump:
    nodes = np.array([(row[0], row[1]) for row in rows], np.int64).reshape(-1, 2)
    every_kind = [nodes]
    for source_kind, kind in _SAME_NODE.items():
        ids, counts = nodes[nodes[:, 0] & KIND_MASK == kind].T
        every_kind.append(np.column_stack([as_kind(ids, source_kind), counts]))
    edges = np.array([*chain.from_iterable(row[2] for row in rows)], np.int64).reshape(-1, 3)
    return Dump(np.concatenate(every_kind), edges)


def _nodes_of(sources: Ids) -> Ids:
    for source_kind, kind in _SAME_NODE.items():
        sources = np.where(sources & KIND_MASK == source_kind, as_kind(sources, kind), sources)
    return sources


def by_edge_type(rows: Ids) -> dict[str, list[Any]]:
    """Rows that start with a source's id, by the type of its edges."""
    types = _TYPE_OF_KIND[rows[:, 0] & KIND_MASK]
    return {name: rows[types == place].tolist() for place, name in enumerate(_TYPES)}


def _pieces(is_wanted: np.ndarray, size: int) -> Iterator[Ids]:
    places = np.flatnonzero(is_wanted)
    return (places[start : start + size] for start in range(0, len(places), size))
