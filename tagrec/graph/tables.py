"""The graph of tags and title words, with their names, as tables or for NetworkX."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tagrec.analysis.kinds import EDGE_TYPES, Ids, Kind, as_kind
from tagrec.errors import InputError
from tagrec.graph.arrays import spans
from tagrec.graph.store import Node, View

if TYPE_CHECKING:
    from networkx import DiGraph

NODE_KINDS = {"tag": Kind.TAG, "word": Kind.WORD}

_ENDS = {
    Kind.WORD: ("word", "tag"),
    Kind.TAG_TAGS: ("tag", "tag"),
    Kind.WORD_WORDS: ("word", "word"),
}


class Tables(NamedTuple):
    """Columns by name, as `pandas.DataFrame` and `polars.DataFrame` take them."""

    nodes: dict[str, list[Any]]  # id, kind, name, posts
    edges: dict[str, list[Any]]  # source, target, kind, weight

    def to_networkx(self) -> "DiGraph":
        from networkx import DiGraph

        graph = DiGraph()
        graph.add_nodes_from(
            (node, {"kind": kind, "name": name, "posts": posts})
            for node, kind, name, posts in zip(*self.nodes.values(), strict=True)
        )
        graph.add_edges_from(
            (source, target, {"kind": kind, "weight": weight})
            for source, target, kind, weight in zip(*self.edges.values(), strict=True)
        )
        return graph

    def __repr__(self) -> str:
        return f"<Tables of {len(self.nodes['id']):,} nodes and {len(self.edges['kind']):,} edges>"


def checked_kinds(kinds: str | Iterable[str] | None) -> set[str]:
    """The kinds of node and edge that follow from naming some of either."""
    edges = {EDGE_TYPES[kind]: {*ends} for kind, ends in _ENDS.items()}
    named = {*NODE_KINDS} if kinds is None else {kinds} if isinstance(kinds, str) else {*kinds}
    if unknown := named.difference(NODE_KINDS, edges):
        known = ", ".join([*NODE_KINDS, *edges])
        raise InputError(f"The graph has no kind {unknown.pop()!r}. Choose among {known}.")
    if named.isdisjoint(edges):
        return named | {edge for edge, ends in edges.items() if ends <= named}
    return named.union(*(ends for edge, ends in edges.items() if edge in named))


def read(
    view: View, kinds: set[str], min_weight: int
) -> tuple[dict[str, list[Node]], dict[str, Ids]]:
    """Nodes, and rows of (source, target, weight), each by kind and in order of id."""
    nodes = {
        name: sorted(node for node in view.nodes(kind) if node.posts >= min_weight)
        for name, kind in NODE_KINDS.items()
        if name in kinds
    }
    edges = {}
    for kind, (start, end) in _ENDS.items():
        if EDGE_TYPES[kind] in kinds:
            sources = np.array([node.id for node in nodes[start]], np.int64)
            # An edge weighs no more than its target, so one to a node that was left out is light.
            found = view.traverse(as_kind(sources, kind), len(nodes[end]))
            owners, places = spans(found.starts, found.ends - found.starts)
            rows = np.column_stack(
                [sources[owners], found.ids[found.targets[places]], found.weights[places]]
            )
            rows = rows[rows[:, 2] >= min_weight]
            edges[EDGE_TYPES[kind]] = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
    return nodes, edges


def tables_of(nodes: dict[str, list[Node]], edges: dict[str, Ids]) -> Tables:
    listed = [(kind, node) for kind, some in nodes.items() for node in some]
    keys = [f"{kind}:{node.name}" for kind, node in listed]
    ids = np.array([node.id for _, node in listed], np.int64)
    order, rows = ids.argsort(), np.concatenate([np.zeros((0, 3), np.int64), *edges.values()])
    sources, targets = np.array(keys, object)[order][
        ids[order].searchsorted(rows[:, :2].T)
    ].tolist()
    kinds = np.array([*edges], object).repeat([*map(len, edges.values())]).tolist()
    return Tables(
        {
            "id": keys,
            "kind": [kind for kind, _ in listed],
            "name": [node.name for _, node in listed],
            "posts": [node.posts for _, node in listed],
        },
        {"source": sources, "target": targets, "kind": kinds, "weight": rows[:, 2].tolist()},
    )
