"""The graph in memory: arrays that take posts in and out, and give each node's strongest edges."""

from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind
from tagrec.analysis.node_table import intern, slot_of, table_for
from tagrec.analysis.term_arrays import Terms
from tagrec.errors import LimitError
from tagrec.graph.counting import COUNT, DEGREE, ROOM, START, Arrays, Job, count, slide
from tagrec.graph.store import Dump, Edges, Int32s
from tagrec.kernels import Kernel

_MOST_EDGES = 2**31 - 1  # START is an int32
_SMALLEST_TO_TIDY = 4_000_000
_LEAST_SPARE_NODES = 1024


class Packed(NamedTuple):
    """The graph without gaps or forgotten nodes: the form in which it is saved."""

    ids: Ids
    counts: Int32s
    degrees: Int32s
    starts: Int32s  # of each node's edges in the two below, which may end in room for more
    targets: Int32s
    weights: Int32s

    @classmethod
    def in_order(
        cls, ids: Ids, counts: Int32s, degrees: Int32s, targets: Int32s, weights: Int32s
    ) -> "Packed":
        """For edges that lie in the order of their nodes."""
        _check_size(len(targets))
        return cls(ids, counts, degrees, degrees.cumsum(dtype=np.int32) - degrees, targets, weights)


class Counts:
    """Nodes are numbered by slot, in order of arrival; a hash table leads from id to slot."""

    def __init__(self, packed: Packed | None = None) -> None:
        packed = packed or Packed(np.zeros(0, np.int64), *np.zeros((5, 0), np.int32))
        self._nodes, self._used = len(packed.ids), int(packed.degrees.sum())
        self._tidied = self._used
        _check_size(self._used)
        self._arrays = Arrays(packed.ids, np.zeros((0, 4), np.int32), *packed[-2:])
        self._add_room_for_nodes(self._nodes // 8)
        _, rows = self._known()
        rows[:, COUNT], rows[:, START] = packed.counts, packed.starts
        rows[:, DEGREE] = rows[:, ROOM] = packed.degrees

    def add(self, terms: Terms, sign: int = 1) -> None:
        """Count posts in (sign 1) or out (sign -1)."""
        if self._used > max(_SMALLEST_TO_TIDY, self._tidied + self._tidied // 4):
            self._close_gaps()
        job = Job.of(terms, self._slots_of(terms.ids), sign, self._scratch, self._used)
        while needed := count(job, self._arrays):
            self._used = int(job.cursor[1])
            self._add_room_for_edges(self._used // 2 + 2 * needed + len(terms.ids))
        self._used = int(job.cursor[1])
        _check_size(self._used)  # In time: `count` never reads back a START that it has written.

    def traverse(self, sources: Ids, limit: int) -> Edges:
        ids, rows, targets, weights = self._arrays
        counts, degrees = np.zeros((2, len(sources)), np.int32)
        starts, ends = np.zeros((2, len(sources)), np.int64)
        edges = Edges(counts, degrees, starts, ends, targets, weights, ids)
        _look_up(np.ascontiguousarray(sources), self._table, rows, limit, edges)
        return edges

    def nodes_of(self, kind: Kind) -> tuple[Ids, Ids]:
        """The ids and counts of all the nodes of one kind."""
        ids, rows = self._known()
        slots = np.flatnonzero((ids & KIND_MASK == kind) & (rows[:, COUNT] > 0))
        return ids[slots], rows[slots, COUNT].astype(np.int64)

    def edge_count(self) -> int:
        return int(self._known()[1][:, DEGREE].sum())

    def weights_into(self, target: int, sources: Ids) -> Int32s:
        """The weight of the edge from each source to the target, or 0."""
        weights = np.zeros(len(sources), np.int32)
        _weights_into(self.traverse(sources, self._used), target, weights)
        return weights

    def packed(self) -> Packed:
        ids, rows = self._known()
        alive = rows[:, COUNT] != 0
        edges = self._edges(np.cumsum(alive, dtype=np.int32) - np.int32(1))
        return Packed.in_order(ids[alive], rows[:, COUNT][alive], rows[:, DEGREE][alive], *edges)

    def dump(self) -> Dump:
        ids, rows = self._known()
        targets, weights = self._edges(np.arange(self._nodes, dtype=np.int32))
        nodes = np.column_stack([ids, rows[:, COUNT]])[rows[:, COUNT] != 0]
        return Dump(nodes, np.column_stack([ids.repeat(rows[:, DEGREE]), ids[targets], weights]))

    def _known(self) -> tuple[Ids, Int32s]:
        return self._arrays.ids[: self._nodes], self._arrays.rows[: self._nodes]

    def _edges(self, new_slots: Int32s) -> tuple[Int32s, Int32s]:
        targets, weights = (np.empty(self.edge_count(), np.int32) for _ in range(2))
        _gather(targets, weights, self._arrays, new_slots)
        return targets, weights

    def _slots_of(self, terms: Ids) -> Int32s:
        slots, done = np.empty(len(terms), np.int32), 0
        while done < len(terms):
            if len(self._arrays.ids) - self._nodes < _LEAST_SPARE_NODES:
                self._add_room_for_nodes(max(self._nodes, (len(terms) - done) // 4))
            ids = self._arrays.ids
            some = slice(done, done + len(ids) - self._nodes)  # Each of them may be new.
            self._nodes = intern(terms[some], self._table, ids, self._nodes, slots[some])
            done = some.stop
        return slots

    def _close_gaps(self) -> None:
        """A row that outgrows its room moves to the end, so gaps would soon be half the arrays."""
        _, rows = self._known()
        nodes = np.flatnonzero(rows[:, ROOM])
        nodes = nodes[np.argsort(rows[nodes, START], kind="stable")]
        self._used = self._tidied = slide(nodes, self._arrays)

    def _add_room_for_nodes(self, more: int) -> None:
        known, rows = self._known()
        room = self._nodes + more + 2 * _LEAST_SPARE_NODES
        self._table, ids = table_for(room), np.zeros(room, np.int64)
        intern(known, self._table, ids, 0, np.empty(len(known), np.int32))
        self._arrays = self._arrays._replace(ids=ids, rows=_longer(rows, room))
        self._scratch = np.zeros((2, room), np.int32)

    def _add_room_for_edges(self, more: int) -> None:
        used, room = slice(self._used), self._used + more
        self._arrays = self._arrays._replace(targets=_longer(self._arrays.targets[used], room))
        self._arrays = self._arrays._replace(weights=_longer(self._arrays.weights[used], room))


def _check_size(edges: int) -> None:
    if edges > _MOST_EDGES:
        raise LimitError(
            f"The graph has outgrown the {_MOST_EDGES:,} edges that one process can hold."
            " Move the posts to Neo4j with `tagrec copy`."
        )


def _longer(array: Int32s, length: int) -> Int32s:
    longer = np.zeros((length, *array.shape[1:]), np.int32)
    longer[: len(array)] = array
    return longer


@Kernel
def _look_up(sources: Ids, table: Int32s, rows: Int32s, limit: int, found: Edges) -> None:
    for i in range(len(sources)):
        slot = slot_of(table, found.ids, sources[i])
        if slot >= 0:
            found.counts[i], found.degrees[i] = rows[slot, COUNT], rows[slot, DEGREE]
            found.starts[i] = rows[slot, START]
            found.ends[i] = found.starts[i] + min(found.degrees[i], limit)


@Kernel
def _gather(targets: Int32s, weights: Int32s, graph: Arrays, new_slots: Int32s) -> None:
    """Lay every row's edges end to end, with their targets renumbered."""
    size = 0
    for node in range(len(new_slots)):
        start = graph.rows[node, START]
        for edge in range(start, start + graph.rows[node, DEGREE]):
            targets[size], weights[size] = new_slots[graph.targets[edge]], graph.weights[edge]
            size += 1


@Kernel
def _weights_into(edges: Edges, target: int, weights: Int32s) -> None:
    for source in range(len(weights)):
        for edge in range(edges.starts[source], edges.ends[source]):
            if edges.ids[edges.targets[edge]] == target:
                weights[source] = edges.weights[edge]
