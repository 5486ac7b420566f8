"""Tags and words as nodes, and the three kinds of edge between them as relationships."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tagrec.analysis.kinds import EDGE_TYPES, KIND_MASK, Ids, Kind, as_kind
from tagrec.graph import labels
from tagrec.graph.neo4j.change import Change, has_node
from tagrec.graph.neo4j.moments import Place

# A tag or word is one node, which is the start of all its types of relationship.
NODE_KINDS = {Kind.WORD: Kind.WORD, Kind.TAG_TAGS: Kind.TAG, Kind.WORD_WORDS: Kind.WORD}
_LABELS = {Kind.TAG.value: "Tag", Kind.WORD.value: "Word"}


class _Stored(NamedTuple):
    posts: int = 0
    spellings: Sequence[str] | None = None
    uses: Sequence[int] | None = None


def starts(sources: Sequence[int]) -> dict[str, list[tuple[int, int]]]:
    """For follow.cypher."""
    return {
        name: [(s, as_kind(s, NODE_KINDS[kind])) for s in sources if s & KIND_MASK == kind]
        for kind, name in EDGE_TYPES.items()
    }


def parameters(
    change: Change,
    spellings: Sequence[tuple[int, str, int]],
    found: Sequence[Sequence[Any]],
    place: Place,
) -> dict[str, Any]:
    """For change_graph.cypher. `found` has those of the change's nodes that exist."""
    chosen = has_node(change.ids)
    ids, stored = change.ids[chosen], {node: _Stored(*rest) for node, *rest in found}
    label = labels.graph_label(place.collection)
    respelt = defaultdict[int, dict[str, int]](dict)
    for node, spelling, uses in spellings:
        respelt[node][spelling] = uses

    old, new, spent, more = list[Any](), list[Any](), list[int](), Counter[int]()
    nodes = zip(ids.tolist(), change.counts[chosen].tolist(), strict=True)
    for index, (node, added) in enumerate(nodes):
        before, kind = stored.get(node, _Stored()), node & KIND_MASK
        properties = _spelt(before, respelt[node]) if node in respelt else {}
        properties["count"] = count = (before.posts or 0) + added
        if node in stored:
            old.append((index, node, properties))
        else:
            new.append((index, node, properties, (_LABELS[kind], label)))
        if count <= 0:
            spent.append(index)
        more[kind] += (count > 0) - (node in stored)

    is_old = np.fromiter(map(stored.__contains__, ids.tolist()), bool, len(ids))
    edges = {name: _edges(change, k, ids, is_old, place.space) for k, name in EDGE_TYPES.items()}
    sizes = {"more_tags": more[Kind.TAG], "more_words": more[Kind.WORD]}
    return edges | sizes | {"old_nodes": old, "new_nodes": new, "spent_nodes": spent}


def _spelt(before: _Stored, changes: Mapping[str, int]) -> dict[str, Any]:
    """The commonest spelling becomes the caption."""
    uses = dict(zip(before.spellings or (), before.uses or (), strict=False))
    uses |= {spelling: uses.get(spelling, 0) + more for spelling, more in changes.items()}
    spellings = sorted((each for each in uses if uses[each] > 0), key=lambda s: (-uses[s], s))
    properties: dict[str, Any] = {"uses": [uses[each] for each in spellings]}
    if spellings != before.spellings:
        properties |= {"spellings": spellings, "name": next(iter(spellings), None)}
    return properties


def _edges(change: Change, kind: Kind, ids: Ids, is_old: np.ndarray, space: int) -> dict[str, Any]:
    """An edge of a new node cannot exist yet, so only the others are looked for."""
    owners, ends, weights = change.edges.where(change.ids[change.edges.owners] & KIND_MASK == kind)
    origins = as_kind(change.ids[owners], NODE_KINDS[kind])
    # Half of each end's id, so that the edges of one node lie together in the index.
    pairs = (origins >> 32 << 32 | ends >> 31) ^ space
    places = ids.searchsorted(origins), ids.searchsorted(ends)
    table = np.column_stack([*places, weights, pairs])
    is_sent = (origins < ends) | (kind == Kind.WORD)  # The others go both ways.
    may_exist = is_old[places[0]] & is_old[places[1]]
    return {
        "between_old": table[is_sent & may_exist].tolist(),
        "new": table[is_sent & ~may_exist & (weights > 0)].tolist(),
    }
