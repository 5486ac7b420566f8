"""Looking around a collection: its words and tags, their neighbours, and their posts."""

from collections.abc import Collection, Sequence
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from tagrec.analysis.filler import is_filler
from tagrec.analysis.kinds import EDGE_TYPES, Kind, as_kind, kind_of, node_id
from tagrec.errors import NotFoundError
from tagrec.graph.store import Node, Store, View
from tagrec.graph.subjects import subjects_of, with_subjects

KINDS = {"word": Kind.WORD, "tag": Kind.TAG}
EDGES = tuple(EDGE_TYPES.values())

# Of a hub's edges only the heaviest are looked at, so its degree costs nothing.
_EDGES_WEIGHED = 300


class Link(NamedTuple):
    """An edge, from the side of a node that it touches: `weight` posts have both its ends."""

    edge: str
    neighbour: Node
    weight: int
    closeness: float  # the weight beyond chance, over the geometric mean of the two ends' counts

    @property
    def interest(self) -> float:
        """Closeness, less for an edge that a few posts could have made by chance."""
        return self.closeness * self.weight / (self.weight + 5)


class Neighbourhoods(NamedTuple):
    links: dict[Node, list[Link]]
    missing: list[str]  # the keys that no tagged post has, and that are no subjects


def kind_name(node: Node) -> str:
    return kind_of(node.id).name.lower()


def key_of(node: Node) -> str:
    return f"{kind_name(node)}:{node.name}"


def node_json(node: Node) -> dict[str, Any]:
    return {"id": key_of(node), "kind": kind_name(node), "name": node.name, "posts": node.posts}


def id_of(view: View, kind: Kind, name: str) -> int:
    """The id that a tag, or a title word in any of its forms, has or would have."""
    if kind == Kind.TAG:
        subject = (subjects := subjects_of(view)) and subjects.named([name]).get(name)
        return view.state.analyser.tag_id(subject.tag if subject else name)
    words = view.state.analyser.words(name, 2)
    return node_id(Kind.WORD, words[0].stem if len(words) == 1 else name)


def look_up(view: View, ids: list[int]) -> list[Node]:
    counts = view.traverse(np.array(ids, np.int64), 0).counts.tolist()
    return [*map(Node, ids, with_subjects(view, subjects_of(view)).names(ids), counts)]


def known_tags(store: Store, names: Sequence[str]) -> dict[str, str]:
    """For each name that is a tag, its usual spelling; and for a subject's URI, that URI."""

    def read(view: View) -> dict[str, str]:
        tags = look_up(view, [*map(view.state.analyser.tag_id, names)])
        known = {name: tag.name for name, tag in zip(names, tags, strict=True) if tag.name}
        named = subjects.named(names) if (subjects := subjects_of(view)) else {}
        return known | {name: name for name, subject in named.items() if name == subject.uri}

    return store.read(read)


def around(
    store: Store,
    keys: Sequence[str],
    edges: Collection[str] = EDGES,
    min_weight: int = 1,
    limit: int = 10,
) -> Neighbourhoods:
    """The neighbours of nodes with keys such as `tag:bread`. One of them at least must exist."""
    names = [key.split(":", 1) for key in keys]

    def read(view: View) -> Neighbourhoods:
        nodes = look_up(view, [id_of(view, KINDS[kind], name) for kind, name in names])
        return Neighbourhoods(
            {n: _neighbours(view, n, edges, min_weight, limit) for n in nodes if n.name},
            [key for key, node in zip(keys, nodes, strict=True) if not node.name],
        )

    found = store.read(read)
    if not found.links:
        kind, name = names[0]
        raise NotFoundError(f"No tagged post has the {kind} {name!r}. Search for a part of it.")
    return found


def link_to(end: Node, edge: str, weight: int, start: Node, tagged: int) -> Link:
    pairs = start.posts * end.posts
    return Link(edge, end, weight, (weight - pairs / tagged) / sqrt(pairs))


def _neighbours(
    view: View, node: Node, edges: Collection[str], min_weight: int, limit: int
) -> list[Link]:
    """Up to `limit` links of each kind of edge, the closest first.

    By weight alone, every node's neighbours would be the commonest words and tags.
    """
    if not node.posts:
        return []
    language = view.state.analyser.settings.language
    links = []
    for edge, weights in _weights(view, node).items():
        if edge in edges:
            heavy = [end for end, weight in weights.items() if weight >= min_weight]
            found = [
                link_to(end, edge, weights[end.id], node, view.state.tagged)
                for end in look_up(view, heavy)
                if end.id != node.id
                and (kind_of(end.id) == Kind.TAG or not is_filler(end.name, language))
            ]
            links += closest(found, limit)
    return links


def closest(links: Sequence[Link], limit: int) -> list[Link]:
    return sorted(links, key=lambda link: (link.interest, link.neighbour.id), reverse=True)[:limit]


def _weights(view: View, node: Node) -> dict[str, dict[int, int]]:
    is_tag = kind_of(node.id) == Kind.TAG
    kinds = [Kind.TAG_TAGS] if is_tag else [Kind.WORD, Kind.WORD_WORDS]
    edges = view.traverse(np.array([as_kind(node.id, kind) for kind in kinds]), _EDGES_WEIGHED)
    weights = {EDGE_TYPES[kind]: edges.of(index) for index, kind in enumerate(kinds)}
    if is_tag:
        weights[EDGE_TYPES[Kind.WORD]] = view.words_of(node.id, _EDGES_WEIGHED)
    return weights
