"""Lays out the neighbourhoods of some words and tags, so that no label covers another."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from tagrec.explore.browse import Link, key_of, kind_name, node_json
from tagrec.graph.store import Node

Points = NDArray[np.float64]

# Pixels for one unit of the layout, across and down. Labels are wide, so the picture is too.
_LANDSCAPE, _PORTRAIT = (150, 100), (62, 104)
_LABEL_LENGTH = 22  # the page cuts a label here
_LETTER_WIDTH, _PADDING, _ROW_HEIGHT = 8, 38, 40


def draw(opened: Mapping[Node, Sequence[Link]], portrait: bool = False) -> dict[str, Any]:
    """Nodes with places in pixels, and edges. Opening one more node moves none of the others."""
    graph: nx.Graph[Node] = nx.Graph()
    scale = np.array(_PORTRAIT if portrait else _LANDSCAPE, float)
    places: dict[Node, Points] = {}
    edges: dict[tuple[str, frozenset[Node]], dict[str, Any]] = {}
    for node, links in opened.items():
        graph.add_node(node)
        for link in links:
            graph.add_edge(node, link.neighbour)
            edges.setdefault((link.edge, frozenset([node, link.neighbour])), _edge(node, link))
        _place(graph, places, node, links, scale)
    nodes = [
        {**node_json(node), "opened": node in opened, "x": round(x), "y": round(y)}
        for node, (x, y) in places.items()
    ]
    return {"nodes": nodes, "edges": [*edges.values()]}


def _edge(node: Node, link: Link) -> dict[str, Any]:
    ends = [node, link.neighbour]
    source, target = sorted(ends, key=lambda end: kind_name(end) == "tag")
    return {
        "source": key_of(source),
        "target": key_of(target),
        "edge": link.edge,
        "weight": link.weight,
    }


def _place(
    graph: "nx.Graph[Node]",
    places: dict[Node, Points],
    centre: Node,
    links: Sequence[Link],
    scale: Points,
) -> None:
    """Find places for the new nodes, starting from a fan with each kind of edge in one sector."""
    new = [*dict.fromkeys(link.neighbour for link in links if link.neighbour not in places)]
    start = {node: place / scale for node, place in places.items() if node != centre}
    outwards, spread = 0.0, np.pi
    if not start:
        start[centre] = np.zeros(2)
    elif centre in places and not new:
        return
    else:
        # The centre steps outside what is drawn, so that its neighbours have room.
        others = np.array([*start.values()])
        middle = others.mean(axis=0)
        # It leans towards the picture's long side.
        across, down = (places.get(centre, middle * scale) / scale - middle) * scale**3
        outwards, spread = np.arctan2(down, across), 1.8
        heading = np.array([np.cos(outwards), np.sin(outwards)])
        start[centre] = middle + heading * (((others - middle) @ heading).max() + 1)
    fixed = [*start]
    angles = outwards + np.linspace(-spread, spread, len(new), endpoint=False)
    for node, angle in zip(new, angles, strict=True):
        start[node] = start[centre] + 2 * np.array([np.cos(angle), np.sin(angle)])
    found = nx.spring_layout(graph, k=0.9, pos=start, fixed=fixed, seed=0)
    nodes = fixed + new
    points = np.array([found[node] for node in nodes]) * scale
    moved = fixed.index(centre)
    _clear_labels(points, nodes, moved, start[centre] * scale)
    places.update(zip(nodes[moved:], points[moved:], strict=True))


def _clear_labels(points: Points, nodes: Sequence[Node], first_new: int, centre: Points) -> None:
    """Slide each new node away from the centre, mostly up or down, until its label is free."""
    widths = np.array([min(len(n.name), _LABEL_LENGTH) * _LETTER_WIDTH + _PADDING for n in nodes])
    for index in range(first_new, len(nodes)):
        step = np.copysign([1, 6], points[index] - centre)
        while True:
            across, down = np.abs(points[:index] - points[index]).T
            if not np.any((2 * across < widths[:index] + widths[index]) & (down < _ROW_HEIGHT)):
                break
            points[index] += step
