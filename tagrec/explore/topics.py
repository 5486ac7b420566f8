"""A collection's main topics: groups of tags that are used together."""

from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from tagrec.analysis.kinds import EDGE_TYPES, Kind, as_kind
from tagrec.explore.browse import Link, closest, link_to
from tagrec.graph.store import Node, Store, View

MAPPED_TAGS = 400
_MOST_TOPICS = 20
_LEAST_SHARE = 0.01  # of all uses of the tags; a smaller group would be a sliver on the map
_EDGES_WEIGHED = 100
_LINKS_PER_TAG = 6
_RESOLUTION = 1.7  # Above 1, Louvain's method parts a collection's main subject into its topics.


class Topics(NamedTuple):
    groups: list[list[Node]]  # the most used first, both the groups and the tags of each
    others: list[Node]


def topics(store: Store, tags: Sequence[Node]) -> Topics:
    """Group these tags by Louvain's method, on each one's closest TAG_TO_TAG edges."""
    graph: nx.Graph[int] = nx.Graph()
    by_id = {tag.id: tag for tag in tags}
    graph.add_nodes_from(by_id)
    for tag, links in zip(tags, store.read(lambda view: _links(view, by_id)), strict=True):
        graph.add_weighted_edges_from(
            (tag.id, link.neighbour.id, link.interest) for link in links if link.interest > 0
        )
    communities = nx.community.louvain_communities(graph, resolution=_RESOLUTION, seed=0)
    groups = [[tag for tag in tags if tag.id in community] for community in communities]
    groups.sort(key=lambda group: (-uses(group), group[0].name))
    least = _LEAST_SHARE * uses(tags)
    main = [group for group in groups[:_MOST_TOPICS] if uses(group) >= least]
    grouped = {tag for group in main for tag in group}
    return Topics(main, [tag for tag in tags if tag not in grouped])


def uses(tags: Sequence[Node]) -> int:
    return sum(tag.posts for tag in tags)


def _links(view: View, tags: dict[int, Node]) -> list[list[Link]]:
    sources = np.array([as_kind(tag, Kind.TAG_TAGS) for tag in tags], np.int64)
    edges, edge = view.traverse(sources, _EDGES_WEIGHED), EDGE_TYPES[Kind.TAG_TAGS]
    tagged = view.state.tagged

    def links_of(index: int, tag: Node) -> list[Link]:
        return [
            link_to(tags[end], edge, weight, tag, tagged)
            for end, weight in edges.of(index).items()
            if end in tags and end != tag.id
        ]

    return [closest(links_of(*each), _LINKS_PER_TAG) for each in enumerate(tags.values())]
