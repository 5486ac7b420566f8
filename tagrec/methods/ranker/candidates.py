"""The first pass: every path from a post to a tag is a probability, and SumProb merges them."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from tagrec.graph.kinds import KIND_MASK, Ids, Kind
from tagrec.graph.store import Edges, Int32s
from tagrec.methods.ranker.probes import ALL, NAME, NAME_PART, ORIGIN, TITLE_PHRASE, Probes

Floats = NDArray[np.float32]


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
    """A row for each post, best first. A row that is not full ends in slots of -1."""

    slots: Int32s  # into Edges.ids
    scores: Floats


@njit(cache=True, nogil=True)
def candidates_of(
    probes: Probes, edges: Edges, wanted: int, never: Ids, trust: Floats, name_trust: Floats
) -> Candidates:
    """The `wanted` best tags of each post, but for the ids in `never`."""
    posts = len(probes.offsets) - 1
    best = Candidates(np.full((posts, wanted), -1, np.int32), np.zeros((posts, wanted), np.float32))
    mask = 255
    for post in range(posts):
        paths = 0
        for probe in range(probes.offsets[post], probes.offsets[post + 1]):
            paths += edges.ends[probe] - edges.starts[probe]
        while mask < paths + paths // 4:
            mask = mask * 2 + 1
    # A hash table of the tags that one post reaches.
    table, used = np.full(mask + 1, -1, np.int32), np.empty(mask + 1, np.int32)
    miss, prior = np.empty(mask + 1, np.float32), np.empty(mask + 1, np.float32)
    last_clue, last_weight = np.empty(mask + 1, np.int32), np.empty(mask + 1, np.int32)

    for post in range(posts):
        size = 0
        for probe in range(probes.offsets[post], probes.offsets[post + 1]):
            start, end = edges.starts[probe], edges.ends[probe]
            if start == end:
                continue
            kind, count = probes.sources[probe] & KIND_MASK, np.float32(edges.counts[probe])
            scale = trust[kind] / (count + np.float32(1.5))
            for edge in range(start, end):
                slot, weight = edges.targets[edge], np.float32(edges.weights[edge])
                at = (slot * 40503) & mask
                while table[at] != slot and table[at] >= 0:
                    at = (at + 1) & mask
                if table[at] < 0:
                    table[at], miss[at], prior[at], last_clue[at] = slot, 1, 0, -2
                    used[size] = at
                    size += 1
                if kind < NAME:
                    # Only what a clue adds to a tag's popularity counts, or `the` would decide.
                    chance = max(weight - count * prior[at], np.float32(0)) * scale
                    last_clue[at], last_weight[at] = probe, weight
                    if kind == ALL:
                        prior[at] = weight / count
                elif kind == NAME:
                    # How often the word has meant the tag, if it is a word that has been seen.
                    origin = probes.facts[probe, ORIGIN]
                    has_clue = origin < TITLE_PHRASE
                    seen = edges.counts[probe - 1] if has_clue else 0
                    meant = last_weight[at] if last_clue[at] == probe - 1 else 0
                    chance = name_trust[origin] * np.float32((meant + 1) / (seen + 2))
                elif kind == NAME_PART:
                    chance = (
                        trust[kind]
                        * name_trust[probes.facts[probe, ORIGIN]]
                        / np.float32(end - start) ** np.float32(0.5)
                    )
                else:
                    chance = trust[kind] / np.float32(end - start) ** np.float32(0.5)
                miss[at] *= np.float32(1) - chance
        slots, scores, kept = best.slots[post], best.scores[post], 0
        for at in used[:size]:
            slot, score = table[at], np.float32(1) - miss[at]
            table[at] = -1
            if (kept == wanted and score < scores[kept - 1]) or _has(never, edges.ids[slot]):
                continue
            place = kept
            while place and (
                score > scores[place - 1]
                or (score == scores[place - 1] and edges.ids[slot] > edges.ids[slots[place - 1]])
            ):
                if place < wanted:
                    slots[place], scores[place] = slots[place - 1], scores[place - 1]
                place -= 1
            if place < wanted:
                slots[place], scores[place] = slot, score
            kept = min(kept + 1, wanted)
    return best


@njit(cache=True, inline="always")
def _has(ids: Ids, wanted: int) -> bool:
    for node in ids:  # noqa: SIM110 (compiled code has no generators)
        if node == wanted:
            return True
    return False
