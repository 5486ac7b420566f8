"""The first pass: every path from a post to a tag is a probability, and SumProb merges them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind
from tagrec.graph.store import Edges, Int32s
from tagrec.kernels import Kernel
from tagrec.methods.ranker.probes import ALL, NAME, NAME_PART, ORIGIN, TITLE_PHRASE, Probes

Floats = NDArray[np.float32]

_ONE = np.float32(1)


def _by_kind(values: dict[Kind, float]) -> Floats:
    return np.array([values.get(kind, 0) for kind in range(KIND_MASK + 1)], np.float32)  # type: ignore[call-overload]


# How far a path is trusted, by the kind of node that it starts at.
TRUST = _by_kind(
    {
        Kind.WORD: 0.35, Kind.PAIR: 0.17, Kind.AFFIX: 0.15, Kind.TEXT_WORD: 0.15,
        Kind.URL_WORD: 0.3, Kind.SITE: 0.15, Kind.OPENING: 0.05, Kind.USER: 0.3, Kind.RESOURCE: 0.9,
        Kind.HOUR: 0.08, Kind.DAY: 0.1, Kind.WEEK: 0.08, Kind.SEASON: 0.3, Kind.YEAR: 0.3,
        Kind.ALL: 0.25, Kind.TAG_TAGS: 0.7, Kind.NAME_PART: 0.07, Kind.NAME_GRAM: 0.06,
    }
)  # fmt: skip
# And for a path through a tag's name, by where the post mentions it.
NAME_TRUST = _by_kind(
    {
        Kind.WORD: 0.85, Kind.PAIR: 0.85, Kind.TITLE_PHRASE: 0.8, Kind.TEXT_WORD: 0.9,
        Kind.TEXT_PHRASE: 0.8, Kind.URL_WORD: 0.4, Kind.URL_PHRASE: 0.3,
    }
)  # fmt: skip


class Candidates(NamedTuple):
    """A row for each post, best first. A row that is not full ends in -1."""

    tags: Ids
    scores: Floats


class _Reached(NamedTuple):
    """The tags that one post reaches, in order of arrival, and a hash table that leads to them."""

    table: Int32s
    places: Int32s  # in the table
    slots: Int32s
    last_clue: Int32s
    last_weight: Floats
    miss: Floats  # the chance that every path to it is wrong
    prior: Floats


def candidates_of(probes: Probes, edges: Edges, wanted: int, never: Ids) -> Candidates:
    """The `wanted` best tags of each post, but for the ids in `never`."""
    shape = len(probes.offsets) - 1, wanted
    best = Candidates(np.full(shape, -1), np.zeros(shape, np.float32))
    paths = int(np.add.reduceat(edges.ends - edges.starts, probes.offsets[:-1]).max())
    table = np.full(2 << paths.bit_length(), -1, np.int32)
    reached = _Reached(table, *np.empty((3, paths), np.int32), *np.empty((3, paths), np.float32))
    _find_best(probes, edges, never, reached, best)
    return best


@Kernel
def _find_best(
    probes: Probes, edges: Edges, never: Ids, reached: _Reached, best: Candidates
) -> None:
    for post in range(len(best.tags)):
        size = 0
        for probe in range(probes.offsets[post], probes.offsets[post + 1]):
            if edges.counts[probe]:
                size = _follow(probes, edges, probe, reached, size)
        tags, scores, kept = best.tags[post], best.scores[post], 0
        for each in range(size):
            reached.table[reached.places[each]] = -1
            score = _ONE - reached.miss[each]
            if kept == len(tags) and score < scores[-1]:
                continue
            tag, place = edges.ids[reached.slots[each]], kept
            if _has(never, tag):
                continue
            while place and (
                score > scores[place - 1] or (score == scores[place - 1] and tag > tags[place - 1])
            ):
                if place < len(tags):
                    tags[place], scores[place] = tags[place - 1], scores[place - 1]
                place -= 1
            if place < len(tags):
                tags[place], scores[place] = tag, score
            kept = min(kept + 1, len(tags))


def _follow(probes: Probes, edges: Edges, probe: int, reached: _Reached, size: int) -> int:
    """Merge in the paths from one probe. Gives the number of tags reached so far."""
    table, places, slots, last_clue, last_weight, miss, prior = reached
    start, end, mask = edges.starts[probe], edges.ends[probe], len(table) - 1
    kind, origin = probes.sources[probe] & KIND_MASK, probes.facts[probe, ORIGIN]
    count = np.float32(edges.counts[probe])
    if kind < NAME:
        scale = TRUST[kind] / (count + np.float32(1.5))
    elif kind == NAME:
        seen = edges.counts[probe - 1] if origin < TITLE_PHRASE else 0
        scale = NAME_TRUST[origin] / np.float32(seen + 2)
    else:
        scale = TRUST[kind] / np.sqrt(np.float32(end - start))
        scale *= NAME_TRUST[origin] if kind == NAME_PART else _ONE
    for edge in range(start, end):
        slot, weight = edges.targets[edge], np.float32(edges.weights[edge])
        at = (int(slot) * 40503 >> 4) & mask
        while table[at] >= 0 and slots[table[at]] != slot:
            at = (at + 1) & mask
        if table[at] < 0:
            table[at], places[size], slots[size] = size, at, slot
            miss[size], prior[size], last_clue[size] = 1, 0, -2
            size += 1
        tag, chance = table[at], scale
        if kind < NAME:
            # Only what a clue adds to a tag's popularity counts, or `the` would decide.
            chance *= max(weight - count * prior[tag], np.float32(0))
            last_clue[tag], last_weight[tag] = probe, weight
            if kind == ALL:
                prior[tag] = weight / count
        elif kind == NAME and last_clue[tag] == probe - 1:
            chance *= last_weight[tag] + _ONE  # How often the word has meant the tag.
        miss[tag] *= _ONE - chance
    return size


def _has(ids: Ids, wanted: int) -> bool:
    for node in ids:  # noqa: SIM110 (compiled code has no generators)
        if node == wanted:
            return True
    return False
