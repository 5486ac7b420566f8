"""Translates between tagrec's ids and records and the rows that the Cypher queries use."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import Any

import numpy as np
import orjson

from tagrec.graph.counts import Counts
from tagrec.graph.kinds import EDGE_TYPES, KIND_MASK, Ids, Kind, as_kind, kind_of, node_id
from tagrec.graph.store import Dump, Record, count_tagged, spelling_changes
from tagrec.post import Post
from tagrec.terms import PERIOD_HOURS, Terms, analyser_for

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


def starts(sources: Ids) -> dict[str, list[Any]]:
    """The parameters of the traversal: sources by the type of their edges."""
    groups = _by_edge_type(sources, np.column_stack([sources, _nodes_of(sources)]))
    return groups | {"counted": sources[sources & KIND_MASK < Kind.WORD].tolist()}


class GraphChange:
    """What replacing some records does to the graph, counted by the embedded store's own code."""

    def __init__(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        counts = Counts()
        for records, sign in ((old, -1), (new, 1)):
            counts.add(Terms.unpack([record.terms for record in records]), sign)
        nodes, edges = counts.dump()
        nodes = nodes[_nodes_of(nodes[:, 0]) == nodes[:, 0]]
        keys = {
            node_id(kind, key): key
            for record in new
            for kind, group in analyser_for(record.counted_with).counted(record.post)
            for key in group
        }
        self.nodes = [
            [node, change, LABELS[kind_of(node)], keys.get(node)] for node, change in nodes.tolist()
        ]
        self.lessened = nodes[nodes[:, 1] < 0, 0].tolist()
        self.edges = _by_edge_type(edges[:, 0], np.column_stack([edges, _nodes_of(edges[:, 0])]))
        self.spellings = [
            [node, [change[1:] for change in changes]]
            for node, changes in groupby(spelling_changes(old, new), lambda change: change[0])
        ]
        self.tagged = count_tagged(new) - count_tagged(old)


def post(record: Record) -> dict[str, Any]:
    terms = np.frombuffer(record.terms, "<i8")
    fields = {
        "id": record.post.id,
        "title": record.post.title,
        "url": record.post.url,
        "json": record.post.dumps().decode(),
        "terms": terms.tolist(),
        "counted_time": record.counted_time,
        "counted_with": record.counted_with,
        "imported": record.imported,
        "notes": orjson.dumps(record.notes).decode() if record.notes else None,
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


def _by_edge_type(sources: Ids, rows: Ids) -> dict[str, list[Any]]:
    kinds = sources & KIND_MASK
    is_clue = kinds >= Kind.WORD
    groups = {}
    for kind, edge_type in EDGE_TYPES.items():
        groups[edge_type] = rows[kinds == kind].tolist()
        is_clue &= kinds != kind
    return groups | {"CLUE_TO_TAG": rows[is_clue].tolist()}
