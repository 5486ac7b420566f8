"""Counts posts into and out of rows of edges, and keeps each row in order of strength."""

from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import KEY_MASK, KIND_MASK, Ids, Kind
from tagrec.analysis.term_arrays import Terms
from tagrec.graph.arrays import spans
from tagrec.graph.store import Int32s
from tagrec.kernels import Kernel

# The columns of `Arrays.rows`. A node's edges lie at START in arrays that all nodes share.
COUNT, DEGREE, START, ROOM = range(4)

# The rule for edges: by a term's kind, which nodes of its post it leads to. A name follows its tag.
_NOTHING, _EVERY_TAG, _LAST_TAG, _EVERY_WORD = range(4)
_LEADS_TO = np.full(KIND_MASK + 1, _NOTHING)
_LEADS_TO[Kind.WORD : Kind.TAG_TAGS + 1] = _EVERY_TAG
_LEADS_TO[Kind.NAME : Kind.NAME_GRAM + 1] = _LAST_TAG
_LEADS_TO[Kind.WORD_WORDS] = _EVERY_WORD
_SKIPS_ITSELF = np.isin(np.arange(KIND_MASK + 1), [Kind.TAG_TAGS, Kind.WORD_WORDS])


class Arrays(NamedTuple):
    """A graph. `ids` and `rows` are by slot; `targets` and `weights` are by edge."""

    ids: Ids
    rows: Int32s
    targets: Int32s
    weights: Int32s


class Job(NamedTuple):
    """Some posts on their way in (sign 1) or out (sign -1), and the room to work in."""

    terms: Terms
    slots: Int32s
    sign: int
    # Term i leads to the slots linked[first_link[i] : end_link[i]].
    linked: Int32s
    first_link: Int32s
    end_link: Int32s
    # A chain of each node's occurrences, so that its row is rewritten once for them all.
    last_seen: Int32s  # by slot; all 0 between jobs
    seen_before: Int32s
    # The edges of the row in hand that change.
    change: Int32s  # by slot; all 0 between rows
    changed: Int32s
    strengths: Ids
    cursor: Ids  # the next term, and how many edges' room is in use

    @classmethod
    def of(cls, terms: Terms, slots: Int32s, sign: int, scratch: Int32s, used: int) -> "Job":
        linked, first_link, end_link, seen_before, changed = np.zeros((5, len(slots)), np.int32)
        last_seen, change = scratch
        return cls(
            terms, slots, sign, linked, first_link, end_link, last_seen, seen_before, change,
            changed, np.empty(len(slots), np.int64), np.array([0, used]),
        )  # fmt: skip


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
def count(job: Job, graph: Arrays) -> int:
    """Gives 0 when done, or else how many more edges need room before it can go on."""
    if not job.cursor[0]:
        _link(job)
        for i in range(len(job.slots)):
            graph.rows[job.slots[i], COUNT] += job.sign
            job.seen_before[i] = job.last_seen[job.slots[i]]
            job.last_seen[job.slots[i]] = i + 1
    for i in range(max(job.cursor[0] - 1, 0), len(job.slots)):
        row = graph.rows[job.slots[i]]
        if not job.last_seen[job.slots[i]]:
            continue
        most_needed = row[DEGREE] + len(job.slots) + row[ROOM] // 2
        if job.cursor[1] + most_needed > len(graph.targets):
            job.cursor[0] = i + 1
            return most_needed
        size = _add_up_changes(job, graph.ids, i)
        if size:
            _rewrite(job, graph, row, size)
    return 0


def _link(job: Job) -> None:
    """Note which slots each term leads to."""
    terms, offsets = job.terms
    end = 0
    for post in range(len(offsets) - 1):
        first_word = end
        for i in range(offsets[post], offsets[post + 1]):
            if terms[i] & KIND_MASK == Kind.WORD.value:
                job.linked[end] = job.slots[i]
                end += 1
        first_tag = end
        for i in range(offsets[post], offsets[post + 1]):
            kind = terms[i] & KIND_MASK
            if kind == Kind.TAG.value:
                job.linked[end] = job.slots[i]
                end += 1
            elif _LEADS_TO[kind] == _LAST_TAG and end > first_tag:
                job.first_link[i], job.end_link[i] = end - 1, end
        for i in range(offsets[post], offsets[post + 1]):
            leads_to = _LEADS_TO[terms[i] & KIND_MASK]
            if leads_to == _EVERY_TAG:
                job.first_link[i], job.end_link[i] = first_tag, end
            elif leads_to == _EVERY_WORD:
                job.first_link[i], job.end_link[i] = first_word, first_tag


def _add_up_changes(job: Job, ids: Ids, term: int) -> int:
    """Over all of the term's occurrences. Gives the number of edges that change."""
    source, size = job.terms.ids[term], 0
    has_loop = _SKIPS_ITSELF[source & KIND_MASK]
    occurrence, job.last_seen[job.slots[term]] = job.last_seen[job.slots[term]], 0
    while occurrence:
        for link in range(job.first_link[occurrence - 1], job.end_link[occurrence - 1]):
            target = job.linked[link]
            if has_loop and ids[target] & KEY_MASK == source & KEY_MASK:
                continue
            if not job.change[target]:
                job.changed[size] = target
                size += 1
            job.change[target] += job.sign
        occurrence = job.seen_before[occurrence - 1]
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
