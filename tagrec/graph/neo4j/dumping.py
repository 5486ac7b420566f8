"""Puts the whole graph together from its rows and its relationships."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from tagrec.analysis.kinds import EDGE_TYPES, KIND_MASK, Ids, as_kind
from tagrec.analysis.term_arrays import owners
from tagrec.graph.neo4j import rows
from tagrec.graph.neo4j.change import has_row
from tagrec.graph.neo4j.relationships import NODE_KINDS
from tagrec.graph.neo4j.rows import EdgeList, Rows
from tagrec.graph.store import Dump


def dump(stored: Mapping[int, bytes], nodes: Sequence[Sequence[Any]]) -> Dump:
    """Some counts and edges are kept twice. Where the two differ, a check finds a 0."""
    in_rows, as_nodes = _of_rows(stored), _of_nodes(nodes)
    return Dump(*map(_agreed, in_rows, as_nodes))


def _of_rows(stored: Mapping[int, bytes]) -> Dump:
    ids = np.array([node for node in stored if node >= 0], np.int64)
    found = Rows([stored[source] for source in ids.tolist()])
    part_owners, parts = rows.all_parts(ids, found.parts)
    in_parts = [stored.get(part, b"") for part in parts.tolist()]
    held, split = found.edges(), rows.edges_of_parts(in_parts, part_owners).strongest_first()
    ranks = np.arange(len(split.owners)) - split.owners.searchsorted(split.owners)
    is_twice, is_split = ranks < found.held[split.owners], found.parts[held.owners] > 0

    def table(edges: EdgeList) -> Ids:
        return np.column_stack([ids[edges.owners], edges.targets, edges.weights])

    twice = _in_both(table(held.where(is_split)), table(split.where(is_twice)))
    edges = [table(held.where(~is_split)), table(split.where(~is_twice)), twice]
    return Dump(np.column_stack([ids, found.counts]), np.concatenate(edges))


def _of_nodes(found: Sequence[Sequence[Any]]) -> Dump:
    nodes = np.array([(row[0], row[1] or 0) for row in found], np.int64).reshape(-1, 2)
    targets, weights = (np.fromiter(chain(*(row[i] for row in found)), np.int64) for i in (2, 3))
    sources, every_kind = nodes[owners([row[2] for row in found]), 0], [nodes]
    for source_kind, kind in NODE_KINDS.items():
        if source_kind != kind:
            ids, counts = nodes[nodes[:, 0] & KIND_MASK == kind].T
            every_kind.append(np.column_stack([as_kind(ids, source_kind), counts]))
            among_its_own = (sources & KIND_MASK == kind) & (targets & KIND_MASK == kind)
            sources[among_its_own] = as_kind(sources[among_its_own], source_kind)
    return Dump(np.concatenate(every_kind), np.column_stack([sources, targets, weights]))


def _agreed(in_rows: Ids, as_nodes: Ids) -> Ids:
    """Of two tables whose first column is a source."""
    has_node, is_row = np.isin(in_rows[:, 0] & KIND_MASK, [*EDGE_TYPES]), has_row(as_nodes[:, 0])
    twice = _in_both(in_rows[has_node], as_nodes[is_row])
    return np.concatenate([in_rows[~has_node], as_nodes[~is_row], twice])


def _in_both(one: Ids, other: Ids) -> Ids:
    """The lines of two tables that should be equal. The last column of any other line is 0."""
    one, other = (table[np.lexsort(table.T[::-1])] for table in (one, other))
    if np.array_equal(one, other):
        return one
    lines, copies = np.unique(np.concatenate([one, other]), axis=0, return_counts=True)
    lines[copies != 2, -1] = 0
    return np.unique(lines, axis=0)
