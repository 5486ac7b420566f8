"""Counts posts into and out of rows of edges, and keeps each row in order of strength."""

from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import CLUE_KINDS, KEY_MASK, KIND_MASK, NAME_KINDS, Ids, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.graph.arrays import spans
from tagrec.graph.store import Int32s
from tagrec.kernels import Kernel

# The columns of `Arrays.rows`. A node's edges lie at START in arrays that all nodes share.
COUNT, DEGREE, START, ROOM = range(4)

# The rule for edges: by a term's kind, which nodes of its post it leads to. A name follows its tag.
_NOTHING, _EVERY_TAG, _LAST_TAG, _EVERY_WORD = range(4)
_LEADS_TO = np.full(KIND_MASK + 1, _NOTHING)
_LEADS_TO[CLUE_KINDS] = _EVERY_TAG
_LEADS_TO[NAME_KINDS] = _LAST_TAG
_LEADS_TO[Kind.WORD_WORDS] = _EVERY_WORD
_WORD, _TAG = Kind.WORD.value, Kind.TAG.value
_SKIPS_ITSELF = np.isin(np.arange(KIND_MASK + 1), [Kind.TAG_TAGS, Kind.WORD_WORDS])


class Arrays(NamedTuple):
    """A graph. `ids` and `rows` are by slot; `targets` and `weights` are by edge."""

    ids: Ids
    rows: Int32s
    targets: Int32s
    weights: Int32s


class _ByNode(NamedTuple):
    """Some posts' terms in order of node, so that a row is rewritten once for all its uses.

    The node in slots[i] has the uses from offsets[i] to offsets[i + 1], and use u leads to the
    slots in linked[links[u, 0] : links[u, 1]].
    """

    links: Int32s
    linked: Int32s
    slots: Int32s
    offsets: Int32s


class Job(NamedTuple):
    """Some posts on their way in (sign 1) or out (sign -1), and the room to work in."""

    nodes: _ByNode
    sign: int
    # The edges of the row in hand that change.
    change: Int32s  # by slot; all 0 between rows
    changed: Int32s
    strengths: Ids
    cursor: Ids  # the next node, and how many edges' room is in use

    @classmethod
    def of(cls, terms: Terms, slots: Int32s, sign: int, scratch: Int32s, used: int) -> "Job":
        """`scratch` has two rows of zeros by slot, and is left so."""
        linked, distinct, offsets, changed = np.empty((4, len(slots) + 1), np.int32)
        nodes = _ByNode(np.empty((len(slots), 2), np.int32), linked, distinct, offsets)
        nodes = nodes._replace(slots=distinct[: _order_by_node(terms, slots, scratch[0], nodes)])
        strengths = np.empty(len(slots), np.int64)
        return cls(nodes, sign, scratch[1], changed, strengths, np.array([0, used]))


class Links:
    """Finds the edges that a few of some posts' terms add to, without counting all the others."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        kinds = terms.ids & KIND_MASK
        self._tags, words = np.flatnonzero(kinds == Kind.TAG), np.flatnonzero(kinds == Kind.WORD)
        self._linked = terms.ids[np.concatenate([self._tags, words])]
        self._first_tags = self._tags.searchsorted(terms.offsets)
        self._first_words = words.searchsorted(terms.offsets) + len(self._tags)

    def most_from(self, places: Ids) -> int:
        return int(self._spans(places)[1].sum())

    def leaving(self, places: Ids) -> tuple[Ids, Ids]:
        """For each edge of the terms at these places, its term's place and its target's id."""
        owners, links = spans(*self._spans(places))
        places, targets = places[owners], self._linked[links]
        sources = self.terms.ids[places]
        is_loop = _SKIPS_ITSELF[sources & KIND_MASK] & ((sources ^ targets) & KEY_MASK == 0)
        return places[~is_loop], targets[~is_loop]

    def _spans(self, places: Ids) -> tuple[Ids, Ids]:
        posts = self.terms.offsets.searchsorted(places, "right") - 1
        tags, words, last = self._first_tags, self._first_words, self._tags.searchsorted(places)
        leads_to = _LEADS_TO[self.terms.ids[places] & KIND_MASK]
        starts = np.choose(
            leads_to, [0, tags[posts], np.maximum(last - 1, tags[posts]), words[posts]]
        )
        ends = np.choose(leads_to, [0, tags[posts + 1], last, words[posts + 1]])
        return starts, ends - starts


@Kernel
def _order_by_node(terms: Terms, slots: Int32s, next_use: Int32s, nodes: _ByNode) -> int:
    """A counting sort. Gives the number of nodes."""
    size = nodes.offsets[0] = 0
    for slot in slots:
        if not next_use[slot]:
            nodes.slots[size] = slot
            size += 1
        next_use[slot] += 1
    for node in range(size):
        nodes.offsets[node + 1] = nodes.offsets[node] + next_use[nodes.slots[node]]
        next_use[nodes.slots[node]] = nodes.offsets[node]
    _link(terms, slots, next_use, nodes)
    for node in range(size):
        next_use[nodes.slots[node]] = 0
    return size


def _link(terms: Terms, slots: Int32s, next_use: Int32s, nodes: _ByNode) -> None:
    """Note which slots each term leads to."""
    ids, offsets = terms
    end = 0
    for post in range(len(offsets) - 1):
        first_word = end
        for i in range(offsets[post], offsets[post + 1]):
            nodes.linked[end] = slots[i]
            end += ids[i] & KIND_MASK == _WORD
        first_tag = next_tag = end
        for i in range(offsets[post], offsets[post + 1]):
            nodes.linked[end] = slots[i]
            end += ids[i] & KIND_MASK == _TAG
        for i in range(offsets[post], offsets[post + 1]):
            kind, start, stop = ids[i] & KIND_MASK, 0, 0
            if _LEADS_TO[kind] == _EVERY_TAG:
                start, stop = first_tag, end
            elif _LEADS_TO[kind] == _EVERY_WORD:
                start, stop = first_word, first_tag
            elif _LEADS_TO[kind] == _LAST_TAG:
                start, stop = max(next_tag - 1, first_tag), next_tag
            elif kind == _TAG:
                next_tag += 1
            use = next_use[slots[i]]
            nodes.links[use, 0], nodes.links[use, 1], next_use[slots[i]] = start, stop, use + 1


@Kernel
def count(job: Job, graph: Arrays) -> int:
    """Gives 0 when done, or else how many more edges need room before it can go on."""
    nodes = job.nodes
    for node in range(job.cursor[0], len(nodes.slots)):
        row = graph.rows[nodes.slots[node]]
        most_needed = row[DEGREE] + len(nodes.slots) + row[ROOM] // 2
        if job.cursor[1] + most_needed > len(graph.targets):
            job.cursor[0] = node
            return most_needed
        row[COUNT] += job.sign * (nodes.offsets[node + 1] - nodes.offsets[node])
        size = _add_up_changes(job, graph.ids, node)
        if size:
            _rewrite(job, graph, row, size)
    return 0


def _add_up_changes(job: Job, ids: Ids, node: int) -> int:
    """Over all of the node's uses. Gives the number of edges that change."""
    links, linked, slots, offsets = job.nodes
    source, size = ids[slots[node]], 0
    has_loop = _SKIPS_ITSELF[source & KIND_MASK]
    for use in range(offsets[node], offsets[node + 1]):
        for link in range(links[use, 0], links[use, 1]):
            target = linked[link]
            if has_loop and ids[target] & KEY_MASK == source & KEY_MASK:
                continue
            job.changed[size] = target  # Kept only if it is new, which is faster than a branch.
            size += job.change[target] == 0
            job.change[target] += job.sign
    return size


def _rewrite(job: Job, graph: Arrays, row: Int32s, size: int) -> None:
    ids, _, targets, weights = graph
    change, changed, strengths = job.change, job.changed, job.strengths
    # Take the changed edges out of the row; those that stay are still in order.
    start, kept = row[START], 0
    for edge in range(start, start + row[DEGREE]):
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

    row[DEGREE] = kept + moved
    if row[DEGREE] > row[ROOM]:
        _move(graph, start, job.cursor[1], kept)
        start = job.cursor[1]
        row[START], row[ROOM] = start, row[DEGREE] + row[ROOM] // 2
        job.cursor[1] += row[ROOM]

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


@Kernel
def slide(nodes: Ids, graph: Arrays) -> int:
    """Move these nodes' edges to the front, in the order in which they lie. Gives the room used."""
    used = 0
    for node in nodes:
        _move(graph, graph.rows[node, START], used, graph.rows[node, DEGREE])
        graph.rows[node, START] = used
        used += graph.rows[node, ROOM]
    return used


def _move(graph: Arrays, start: int, to: int, edges: int) -> None:
    for j in range(edges):
        graph.targets[to + j] = graph.targets[start + j]
        graph.weights[to + j] = graph.weights[start + j]


def _strength(weight: int, target: int) -> int:
    """One number that orders edges by weight, then by target id."""
    return (int(weight) << 38) + (target >> 25)


def _sort(keys: Ids, values: Int32s, size: int) -> None:
    """Shellsort in place, which suits rows that are mostly tiny."""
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
