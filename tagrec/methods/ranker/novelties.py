"""Words and phrases of a post that might become new tags."""

import numpy as np

from tagrec.analysis.kinds import KIND_MASK
from tagrec.analysis.words import CAPITAL, ENDS_CLAUSE, HAS_DIGIT, INFLECTED, INNER_CAPITAL, SHORT
from tagrec.graph.store import Edges, Int32s
from tagrec.kernels import Kernel
from tagrec.methods.ranker.probes import (
    LEFT,
    ORIGIN,
    PAIR,
    REPEATS,
    RIGHT,
    SEEN_AS,
    SHAPES,
    TEXT_PHRASE,
    TEXT_WORD,
    URL_PHRASE,
    URL_WORD,
    WORD,
    Probes,
)

IN_TITLE = 1 << WORD | 1 << PAIR
IN_TEXT = 1 << TEXT_WORD | 1 << TEXT_PHRASE
IN_URL = 1 << URL_WORD | 1 << URL_PHRASE


def novelties_of(probes: Probes, edges: Edges, wanted: int, tagged: int) -> Int32s:
    """For each post, the first probes of its likeliest terms that name no tag yet; then -1."""
    best = np.full((len(probes.offsets) - 1, wanted), -1, np.int32)
    _find_best(probes, edges, tagged, best, np.zeros(wanted))
    return best


@Kernel
def _find_best(probes: Probes, edges: Edges, tagged: int, best: Int32s, scores: np.ndarray) -> None:
    wanted = len(scores)
    for post in range(len(best)):
        scores[:] = 0
        for probe in range(probes.offsets[post] + 1, probes.offsets[post + 1]):
            facts = probes.facts[probe]
            origin = facts[ORIGIN]
            if origin == TEXT_PHRASE:
                name = probe
            elif probes.sources[probe] & KIND_MASK == origin and (
                origin in (WORD, PAIR, TEXT_WORD)
            ):
                name = probe + 1
            else:
                continue
            in_text = (1 << origin) & IN_TEXT
            if edges.counts[name] or (in_text and facts[SEEN_AS] & IN_TITLE):
                continue
            shape, both = facts[SHAPES], facts[SHAPES] & facts[SHAPES] >> 16
            seen = max(edges.counts[facts[LEFT]], edges.counts[facts[RIGHT]])
            score = 1 / (1 + seen / (2 + 0.003 * tagged))
            if origin in (PAIR, TEXT_PHRASE):
                if shape & ENDS_CLAUSE or facts[SEEN_AS] & (1 << WORD | 1 << TEXT_WORD):
                    continue
                score *= 0.4 if origin == PAIR else 1 if both & CAPITAL else 0.2
            if in_text:
                score *= (0.6 if both & CAPITAL else 0.12) * min(facts[REPEATS], 3)
            else:
                score *= 2.5 if facts[SEEN_AS] & IN_TEXT else 1
            score *= 1.6 if facts[SEEN_AS] & IN_URL else 1
            score *= 1.5 if shape & INNER_CAPITAL else 0.5 if shape & (SHORT | HAS_DIGIT) else 1
            score *= 0.7 if shape & INFLECTED else 1
            place = wanted
            while place and score > scores[place - 1]:
                if place < wanted:
                    best[post, place], scores[place] = best[post, place - 1], scores[place - 1]
                place -= 1
            if place < wanted:
                best[post, place], scores[place] = probe, score
