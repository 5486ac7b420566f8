"""Translates between tagrec's ids and records and the rows that the Cypher queries use."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import orjson

from tagrec.analysis.clues import PERIOD_HOURS
from tagrec.analysis.kinds import EDGE_TYPES, KIND_MASK, Ids, Kind, as_kind, edge_type
from tagrec.analysis.term_arrays import Terms
from tagrec.analysis.terms import analyser_for
from tagrec.graph.counts import Counts
from tagrec.graph.store import Dump, Edges, Record, legacy_history, spelling_changes
from tagrec.post import Post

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
    Kind.CLUE: "Clue",
    **dict.fromkeys([*PERIOD_HOURS, Kind.ALL], "Period"),
    **dict.fromkeys([Kind.NAME, Kind.NAME_PART, Kind.NAME_GRAM], "TagName"),
    **dict.fromkeys([Kind.NAMED, Kind.TALLY], "Tally"),
}
# In Neo4j a tag or word is one node, which is the source of all its types of edge.
_SAME_NODE = {Kind.TAG_TAGS: Kind.TAG, Kind.WORD_WORDS: Kind.WORD}
_TO_NODE = np.zeros(KIND_MASK + 1, np.int64)  # what to add to a source's id, by its kind
_TO_NODE[[*_SAME_NODE]] = [kind - source_kind for source_kind, kind in _SAME_NODE.items()]
_TYPES = [*EDGE_TYPES.values(), edge_type(Kind.ALL)]
_TYPE_OF_KIND = np.full(KIND_MASK + 1, _TYPES.index(edge_type(Kind.ALL)))
_TYPE_OF_KIND[: Kind.WORD] = -1  # these have no edges
_TYPE_OF_KIND[[*EDGE_TYPES]] = range(len(EDGE_TYPES))


class Source(NamedTuple):
    """A node and its strongest edges. The defaults are those of one that is not in the graph."""

    posts: int = 0
    degree: int = 0
    name: str = ""
    targets: "array[int]" = array("q")
    weights: "array[int]" = array("i")


_UNKNOWN = Source()


def starts(sources: Ids) -> dict[str, list[Any]]:
    """The parameters of the traversal: sources by the type of their edges."""
    groups = by_edge_type(np.column_stack([sources, _nodes_of(sources)]))
    return groups | {"counted": sources[_TYPE_OF_KIND[sources & KIND_MASK] < 0].tolist()}


def sources(asked: Sequence[int], rows: Sequence[Sequence[Any]]) -> dict[int, Source]:
    found = dict.fromkeys(asked, _UNKNOWN)
    for source, count, degree, name, targets, weights in rows:
        found[source] = Source(count, degree, name or "", array("q", targets), array("i", weights))
    return found


def edges(found: Sequence[Source], places: Ids) -> Edges:
    """The edges of the sources at these places."""
    counts, degrees, _, targets, weights = zip(_UNKNOWN, *found, strict=True)
    bounds = np.fromiter(map(len, targets), np.int64, len(targets)).cumsum()
    ids, slots = np.unique(np.frombuffer(b"".join(targets), np.int64), return_inverse=True)
    after = places + 1
    return Edges(
        np.array(counts, np.int32)[after],
        np.array(degrees, np.int32)[after],
        bounds[places],
        bounds[after],
        slots.astype(np.int32),
        np.frombuffer(bytearray().join(weights), np.int32),
        ids,
    )


def graph_change(old: Sequence[Record], new: Sequence[Record]) -> dict[str, list[Any]]:
    """What replacing some records does to the graph, counted by the embedded store's own code."""
    counts = Counts()
    for records, sign in ((old, -1), (new, 1)):
        if records:
            counts.add(Terms.unpack([record.terms for record in records]), sign)
    nodes, edges = counts.dump()
    edges = edges[np.lexsort((edges[:, 1], edges[:, 0]))]  # in the order of the indexes
    nodes = nodes[_nodes_of(nodes[:, 0]) == nodes[:, 0]]
    ends = np.column_stack([_nodes_of(edges[:, 0]), edges[:, 1]])
    ids, places = np.unique(np.concatenate([nodes[:, 0], ends.ravel()]), return_inverse=True)
    changes = np.zeros(len(ids), np.int64)
    changes[places[: len(nodes)]] = nodes[:, 1]
    keys = _keys(new)
    return by_edge_type(np.column_stack([edges, places[len(nodes) :].reshape(-1, 2)])) | {
        "nodes": [
            [node, change, LABELS[node & KIND_MASK], keys.get(node)]
            for node, change in zip(ids.tolist(), changes.tolist(), strict=True)
        ],
        "lowered": np.flatnonzero(changes <= 0).tolist(),
    }


def spellings(old: Sequence[Record], new: Sequence[Record]) -> list[tuple[int, list[Any]]]:
    by_node = defaultdict(list)
    for node, *change in spelling_changes(old, new):
        by_node[node].append(change)
    return [*by_node.items()]


def amendable(record: Record) -> dict[str, Any]:
    notes = orjson.dumps(record.notes).decode() if record.notes else None
    history, lookups = record.history.decode(), [*record.lookups]
    return {"id": record.post.id, "notes": notes, "history": history, "lookups": lookups}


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
    stored, terms, counted_with, notes, history, lookups, position = row
    packed = np.array(terms, "<i8").tobytes()
    notes = orjson.loads(notes or "{}")
    history = legacy_history(history) if isinstance(history, int) else history.encode()
    post = Post.loads(stored)
    return Record(post, packed, counted_with, notes, history, (*(lookups or ()),), position)


def values(rows: Sequence[Sequence[str]]) -> dict[str, Any]:
    """Settings or entries."""
    return {name: orjson.loads(value) for name, value in rows}


def dump(rows: Sequence[Sequence[Any]]) -> Dump:
    nodes = np.array([(row[0], row[1]) for row in rows], np.int64).reshape(-1, 2)
    every_kind = [nodes]
    for source_kind, kind in _SAME_NODE.items():
        ids, counts = nodes[nodes[:, 0] & KIND_MASK == kind].T
        every_kind.append(np.column_stack([as_kind(ids, source_kind), counts]))
    edges = np.array([*chain.from_iterable(row[2] for row in rows)], np.int64).reshape(-1, 3)
    return Dump(np.concatenate(every_kind), edges)


def _keys(records: Sequence[Record]) -> dict[int, str]:
    keys: dict[int, str] = {}
    for settings in {record.counted_with for record in records}:
        posts = [record.post for record in records if record.counted_with == settings]
        keys |= analyser_for(settings).counted_keys(posts)
    return keys


def _nodes_of(sources: Ids) -> Ids:
    return sources + _TO_NODE[sources & KIND_MASK]


def by_edge_type(rows: Ids) -> dict[str, list[Any]]:
    """Rows that start with a source's id, by the type of its edges."""
    types = _TYPE_OF_KIND[rows[:, 0] & KIND_MASK]
    return {name: rows[types == place].tolist() for place, name in enumerate(_TYPES)}
