"""The graph in memory: arrays that take posts in and out, and keep each node's edges in order."""

from typing import NamedTuple

import numpy as np
from numba import njit

from tagrec.errors import LimitError
from tagrec.graph.kinds import KEY_MASK, KIND_MASK, Ids, Kind
from tagrec.graph.store import Dump, Edges, Int32s
from tagrec.terms import Terms

# A node's row in `Counts.rows`. Its edges lie at START in arrays that all nodes share.
COUNT, DEGREE, START, ROOM = range(4)

_MOST_EDGES = 2**31 - 1  # START is an int32
_SMALLEST_TO_TIDY = 4_000_000


class Packed(NamedTuple):
    """The graph without gaps or forgotten nodes: the form in which it is saved."""

    ids: Ids
    counts: Int32s
    degrees: Int32s
    targets: Int32s
    weights: Int32s


class Counts:
    """Nodes are numbered by slot, in order of arrival; a hash table leads from id to slot."""

    def __init__(self, packed: Packed | None = None) -> None:
        packed = packed or Packed(np.zeros(0, np.int64), *np.zeros((4, 0), np.int32))
        self._ids, self._targets, self._weights = packed.ids, packed.targets, packed.weights
        self._nodes, self._used = len(packed.ids), len(packed.targets)
        self._tidied = self._used
        self._check_size()
        starts = np.cumsum(packed.degrees, dtype=np.int32) - packed.degrees
        self._rows = np.column_stack([packed.counts, packed.degrees, starts, packed.degrees])
        self._grow(max(1024, self._nodes + self._nodes // 8))

    def add(self, terms: Terms, sign: int = 1) -> None:
        """Count posts in (sign 1) or out (sign -1)."""
        if self._used > max(_SMALLEST_TO_TIDY, self._tidied + self._tidied // 4):
            self._close_gaps()
        slots = np.empty(len(terms.ids), np.int32)
        done = 0
        while done < len(slots):
            if self._nodes == len(self._ids):
                self._grow(self._nodes + max(self._nodes, (len(slots) - done) // 8))
            done, self._nodes = _intern(self._table, self._ids, self._nodes, terms.ids, slots, done)
        self._targets, self._weights, self._used = _add(
            terms.ids, terms.offsets, slots, sign, self._ids, self._rows, self._scratch,
            self._targets, self._weights, self._used,
        )  # fmt: skip
        self._check_size()  # In time: `_add` never reads back a START that it has written.

    def traverse(self, sources: Ids, limit: int) -> Edges:
        found = _look_up(self._table, self._ids, self._rows, sources, limit)
        return Edges(*found, self._targets, self._weights, self._ids)

    def ids(self, kind: Kind) -> Ids:
        ids = self._ids[: self._nodes]
        return ids[(ids & KIND_MASK == kind) & (self._rows[: self._nodes, COUNT] > 0)]

    def edge_count(self) -> int:
        return int(self._rows[: self._nodes, DEGREE].sum())

    def weights_into(self, target: int, sources: Ids) -> Int32s:
        """The weight of the edge from each source to the target, or 0."""
        return _weights_into(self.traverse(sources, self._used), target)

    def packed(self) -> Packed:
        rows = self._rows[: self._nodes]
        alive = rows[:, COUNT] != 0
        new_slots = np.cumsum(alive, dtype=np.int32) - np.int32(1)
        targets, weights = _gather(rows, self._targets, self._weights, new_slots)
        ids = self._ids[: self._nodes][alive]
        return Packed(ids, rows[alive, COUNT], rows[alive, DEGREE], targets, weights)

    def dump(self) -> Dump:
        ids, rows = self._ids[: self._nodes], self._rows[: self._nodes]
        slots = np.arange(self._nodes, dtype=np.int32)
        targets, weights = _gather(rows, self._targets, self._weights, slots)
        nodes = np.column_stack([ids, rows[:, COUNT]])[rows[:, COUNT] != 0]
        return Dump(nodes, np.column_stack([ids.repeat(rows[:, DEGREE]), ids[targets], weights]))

    def _check_size(self) -> None:
        if self._used > _MOST_EDGES:
            raise LimitError(
                f"The graph has outgrown the {_MOST_EDGES:,} edges that one process can hold."
                " Move the posts to Neo4j with `tagrec copy`."
            )

    def _close_gaps(self) -> None:
        """A row that outgrows its room moves to the end, so gaps would soon be half the arrays."""
        nodes = np.flatnonzero(self._rows[: self._nodes, ROOM])
        nodes = nodes[np.argsort(self._rows[nodes, START], kind="stable")]
        self._used = self._tidied = _slide(nodes, self._rows, self._targets, self._weights)

    def _grow(self, room: int) -> None:
        known = self._ids[: self._nodes]
        rows = np.zeros((room, 4), np.int32)
        rows[: self._nodes] = self._rows[: self._nodes]
        self._ids, self._rows = np.zeros(room, np.int64), rows
        self._scratch = np.zeros((2, room), np.int32)
        self._table = np.zeros(2 << room.bit_length(), np.int32)
        _intern(self._table, self._ids, 0, known, np.empty(len(known), np.int32), 0)


@njit(cache=True, inline="always")
def _place(table: Int32s, ids: Ids, node: int) -> int:
    """Where the table holds the node's slot plus one, or the 0 that would be its place."""
    mask = len(table) - 1
    place = ((node >> 8) + (node & KIND_MASK) * 1021) & mask
    while table[place] and ids[table[place] - 1] != node:
        place = (place + 1) & mask
    return place


@njit(cache=True, nogil=True)
def _intern(
    table: Int32s, ids: Ids, nodes: int, terms: Ids, slots: Int32s, done: int
) -> tuple[int, int]:
    """Find each term's slot, adding nodes until there is no more room."""
    while done < len(terms) and nodes < len(ids):
        place = _place(table, ids, terms[done])
        if not table[place]:
            ids[nodes] = terms[done]
            nodes += 1
            table[place] = nodes
        slots[done] = table[place] - 1
        done += 1
    return done, nodes


@njit(cache=True, nogil=True)
def _look_up(
    table: Int32s, ids: Ids, rows: Int32s, sources: Ids, limit: int
) -> tuple[Int32s, Int32s, Ids, Ids]:
    counts, degrees = np.zeros(len(sources), np.int32), np.zeros(len(sources), np.int32)
    starts, ends = np.zeros(len(sources), np.int64), np.zeros(len(sources), np.int64)
    for i in range(len(sources)):
        slot = table[_place(table, ids, sources[i])] - 1
        if slot >= 0:
            counts[i], degrees[i] = rows[slot, COUNT], rows[slot, DEGREE]
            starts[i] = rows[slot, START]
            ends[i] = starts[i] + min(degrees[i], limit)
    return counts, degrees, starts, ends


@njit(cache=True, nogil=True)
def _link(terms: Ids, offsets: Ids, slots: Int32s) -> tuple[Int32s, Int32s]:
    """The rule for edges: term i leads to linked[spans[i, 0] : spans[i, 1]]."""
    linked, spans = np.empty(len(terms), np.int32), np.zeros((len(terms), 2), np.int32)
    end = 0
    for post in range(len(offsets) - 1):
        first_word = end
        for i in range(offsets[post], offsets[post + 1]):
            if terms[i] & KIND_MASK == Kind.WORD.value:
                linked[end] = slots[i]
                end += 1
        first_tag = end
        for i in range(offsets[post], offsets[post + 1]):
            kind = terms[i] & KIND_MASK
            if kind == Kind.TAG.value:
                linked[end] = slots[i]
                end += 1
            elif Kind.NAME.value <= kind <= Kind.NAME_GRAM.value and end > first_tag:
                spans[i, 0], spans[i, 1] = end - 1, end  # names follow their tag
        for i in range(offsets[post], offsets[post + 1]):
            kind = terms[i] & KIND_MASK
            if Kind.WORD.value <= kind <= Kind.TAG_TAGS.value:
                spans[i, 0], spans[i, 1] = first_tag, end
            elif kind == Kind.WORD_WORDS.value:
                spans[i, 0], spans[i, 1] = first_word, first_tag
    return linked, spans


@njit(cache=True, nogil=True)
def _add(
    terms: Ids, offsets: Ids, slots: Int32s, sign: int, ids: Ids, rows: Int32s, scratch: Int32s,
    targets: Int32s, weights: Int32s, used: int,
) -> tuple[Int32s, Int32s, int]:  # fmt: skip
    linked, spans = _link(terms, offsets, slots)
    # Chain each node's occurrences, so that its edges are rewritten once however many there are.
    last_seen, change = scratch[0], scratch[1]
    seen_before = np.empty(len(terms), np.int32)
    for i in range(len(terms)):
        rows[slots[i], COUNT] += sign
        seen_before[i] = last_seen[slots[i]]
        last_seen[slots[i]] = i + 1
    changed, strengths = np.empty(len(terms), np.int32), np.empty(len(terms), np.int64)
    for i in range(len(terms)):
        source, size = slots[i], 0
        occurrence, last_seen[source] = last_seen[source], 0
        kind = terms[i] & KIND_MASK
        has_loop = kind == Kind.TAG_TAGS.value or kind == Kind.WORD_WORDS.value
        while occurrence:
            for link in range(spans[occurrence - 1, 0], spans[occurrence - 1, 1]):
                target = linked[link]
                if has_loop and ids[target] & KEY_MASK == terms[i] & KEY_MASK:
                    continue
                if not change[target]:
                    changed[size] = target
                    size += 1
                change[target] += sign
            occurrence = seen_before[occurrence - 1]
        if not size:
            continue

        # Take the changed edges out of the row; those that stay are still in order.
        start, kept = rows[source, START], 0
        for edge in range(start, start + rows[source, DEGREE]):
            if change[targets[edge]]:
                change[targets[edge]] += weights[edge]
            else:
                targets[start + kept], weights[start + kept] = targets[edge], weights[edge]
                kept += 1
        moved = 0
        for j in range(size):
            target = changed[j]
            if change[target]:
                changed[moved], strengths[moved] = target, _strength(change[target], ids[target])
                moved += 1
        _sort(strengths, changed, moved)

        degree = kept + moved
        if degree > rows[source, ROOM]:
            room = degree + rows[source, ROOM] // 2
            if used + room > len(targets):
                targets, weights = _longer(targets, used, room), _longer(weights, used, room)
            for j in range(kept):
                targets[used + j], weights[used + j] = targets[start + j], weights[start + j]
            start = used
            rows[source, START], rows[source, ROOM] = start, room
            used += room
        rows[source, DEGREE] = degree

        # Merge them back in, from the weakest end.
        for j in range(moved):
            place = start + kept + moved - j - 1
            while kept:
                edge = start + kept - 1
                if _strength(weights[edge], ids[targets[edge]]) > strengths[j]:
                    break
                targets[place], weights[place] = targets[edge], weights[edge]
                place -= 1
                kept -= 1
            targets[place], weights[place] = changed[j], change[changed[j]]
            change[changed[j]] = 0
    return targets, weights, used


@njit(cache=True, inline="always")
def _strength(weight: int, target: int) -> int:
    """One number that orders edges by weight, then by target id."""
    return (int(weight) << 38) + (target >> 25)


@njit(cache=True, nogil=True)
def _sort(keys: Ids, values: Int32s, size: int) -> None:
    """Shellsort in place. Most rows are tiny, and argsort would allocate for each."""
    gap = 1
    while gap * 3 < size:
        gap = gap * 3 + 1
    while gap:
        for i in range(gap, size):
            key, value, j = keys[i], values[i], i
            while j >= gap and keys[j - gap] > key:
                keys[j], values[j] = keys[j - gap], values[j - gap]
                j -= gap
            keys[j], values[j] = key, value
        gap //= 3


@njit(cache=True, nogil=True)
def _longer(array: Int32s, used: int, needed: int) -> Int32s:
    longer = np.empty(used + used // 2 + needed + 4096, np.int32)
    for i in range(used):
        longer[i] = array[i]
    return longer


@njit(cache=True, nogil=True)
def _slide(nodes: Ids, rows: Int32s, targets: Int32s, weights: Int32s) -> int:
    """Move these nodes' edges to the front, in the order in which they lie."""
    used = 0
    for node in nodes:
        start = rows[node, START]
        for j in range(rows[node, DEGREE]):
            targets[used + j], weights[used + j] = targets[start + j], weights[start + j]
        rows[node, START] = used
        used += rows[node, ROOM]
    return used


@njit(cache=True, nogil=True)
def _gather(rows: Int32s, targets: Int32s, weights: Int32s, slots: Int32s) -> tuple[Int32s, Int32s]:
    """Every row's edges end to end, with targets renumbered by `slots`."""
    size = 0
    for node in range(len(rows)):
        size += rows[node, DEGREE]
    all_targets, all_weights = np.empty(size, np.int32), np.empty(size, np.int32)
    size = 0
    for node in range(len(rows)):
        for edge in range(rows[node, START], rows[node, START] + rows[node, DEGREE]):
            all_targets[size], all_weights[size] = slots[targets[edge]], weights[edge]
            size += 1
    return all_targets, all_weights


@njit(cache=True, nogil=True)
def _weights_into(edges: Edges, target: int) -> Int32s:
    found = np.zeros(len(edges.starts), np.int32)
    for source in range(len(found)):
        for edge in range(edges.starts[source], edges.ends[source]):
            if edges.ids[edges.targets[edge]] == target:
                found[source] = edges.weights[edge]
    return found
