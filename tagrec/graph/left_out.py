"""Takes a stored post out of what a traversal found for it, so that it is not its own evidence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.graph.arrays import add_up, places_in
from tagrec.graph.counting import Links
from tagrec.graph.store import Edges, Finder, Graph
from tagrec.kernels import Kernel
from tagrec.post import Post


def stored_terms(finder: Finder, posts: Sequence[Post]) -> list[bytes]:
    """What the stored post with each one's id added to the graph, if there is one."""
    ids = [post.id for post in posts if post.id]
    records = finder.records(ids) if ids else {}
    return [records[post.id].terms if post.id in records else b"" for post in posts]


class _OwnEdges(NamedTuple):
    """Source i's post gave it one edge to each of targets[starts[i] : ends[i]]."""

    starts: Ids
    ends: Ids
    targets: Ids


class LeftOut:
    """Many questions at once, each of which sees the graph without its own post.

    It serves the edges that lead to tags. `posts` always gives the question of each node, or -1.
    """

    def __init__(self, own_terms: Sequence[bytes]) -> None:
        self._is_empty = not any(own_terms)
        if self._is_empty:
            return
        terms = Terms.unpack(own_terms)
        posts = np.arange(len(own_terms)).repeat(np.diff(terms.offsets))
        kinds, keys = terms.ids & KIND_MASK, _paired(terms.ids, posts)
        self._keys, self._counts = add_up(keys, np.ones_like(keys))
        order = np.argsort(keys)
        places, self._targets = Links(terms).leaving(order[kinds[order] != Kind.WORD_WORDS])
        self._edge_keys = keys[places]
        self._most_tags = int(np.bincount(posts[kinds == Kind.TAG]).max())

    def counts(self, nodes: Ids, posts: Ids) -> Ids | int:
        """What each node's own post adds to its count."""
        if self._is_empty:
            return 0
        places = places_in(self._keys, _paired(nodes, posts))
        return np.where(places >= 0, self._counts[places], 0)

    def traverse(self, graph: Graph, sources: Ids, posts: Ids, limit: int) -> Edges:
        """As `Graph.traverse`. A degree over the limit is left as it was."""
        if self._is_empty:
            return graph.traverse(sources, limit)
        # Each of the post's tags may drop out, and one more edge shows whether the row goes on.
        whole = graph.traverse(sources, limit + self._most_tags + 1)
        keys = _paired(sources, posts)
        find = self._edge_keys.searchsorted
        own = _OwnEdges(find(keys, "left"), find(keys, "right"), self._targets)
        targets, weights = np.empty((2, (whole.ends - whole.starts).sum()), np.int32)
        counts = (whole.counts - self.counts(sources, posts)).astype(np.int32)
        starts, ends = np.empty((2, len(sources)), np.int64)
        rest = Edges(counts, whole.degrees.copy(), starts, ends, targets, weights, whole.ids)
        _take_out(own, whole, limit, rest)
        return rest


def _paired(nodes: Ids, posts: Ids) -> Ids:
    """One number for a node in a post. Ids are hashes, so those of two pairs all but never meet."""
    return nodes ^ (posts + 1) << KIND_MASK.bit_length()


@Kernel
def _take_out(own: _OwnEdges, whole: Edges, limit: int, rest: Edges) -> None:
    size = 0
    for source in range(len(own.starts)):
        start = size
        for edge in range(whole.starts[source], whole.ends[source]):
            target, weight = whole.targets[edge], whole.weights[edge]
            for at in range(own.starts[source], own.ends[source]):
                weight -= 1 if own.targets[at] == whole.ids[target] else 0
            if weight > 0:
                _insert(rest, start, size, target, weight)
                size += 1
        if size - start <= limit:
            rest.degrees[source] = size - start
        size = min(size, start + limit)
        rest.starts[source], rest.ends[source] = start, size


def _insert(edges: Edges, start: int, end: int, target: int, weight: int) -> None:
    """Add an edge to a row, and keep the row in order."""
    while end > start and (weight, edges.ids[target]) > (
        edges.weights[end - 1],
        edges.ids[edges.targets[end - 1]],
    ):
        edges.targets[end], edges.weights[end] = edges.targets[end - 1], edges.weights[end - 1]
        end -= 1
    edges.targets[end], edges.weights[end] = target, weight
