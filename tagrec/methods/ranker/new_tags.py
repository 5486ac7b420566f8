"""Finds the words and pairs of words in a post that might become new tags."""

import numpy as np

from tagrec.analysis.kinds import Ids, Kind
from tagrec.analysis.words import CAPITAL, ENDS_CLAUSE, HAS_DIGIT, INFLECTED, INNER_CAPITAL, SHORT
from tagrec.graph.store import Int32s
from tagrec.kernels import Kernel
from tagrec.methods.ranker.arrays import Floats, kind_set
from tagrec.methods.ranker.best import best_of
from tagrec.methods.ranker.sources import IN_TEXT, IN_TITLE, IN_URL, PAIRS, DistinctTerms

_TITLE_AND_TEXT_WORDS = kind_set(Kind.WORD, Kind.TEXT_WORD)


def new_tags_of(terms: DistinctTerms, counts: Int32s, wanted: int, tagged: int) -> Ids:
    """For each post, its likeliest terms that name no tag yet; then -1. `counts` are by source."""
    scores = np.full(len(terms.ids), -1, np.float32)
    _score(terms, counts, 2 + 0.003 * tagged, scores)
    return best_of(scores, np.arange(len(scores), 0, -1), terms.offsets, wanted)


@Kernel
def _score(terms: DistinctTerms, counts: Int32s, few_posts: float, scores: Floats) -> None:
    """A rough guess, which favours rare words that are capitalised, repeated or in two fields."""
    for term in range(len(scores)):
        kind = 1 << int(terms.kinds[term])
        if not kind & (IN_TITLE | IN_TEXT) or counts[terms.as_name[term]]:
            continue
        also_as, shape = int(terms.kinds_of_key[term]), int(terms.first_shapes[term])
        if kind & IN_TEXT and also_as & IN_TITLE:
            continue
        if kind & PAIRS and (shape & ENDS_CLAUSE or also_as & _TITLE_AND_TEXT_WORDS):
            continue
        has_capitals = shape & int(terms.last_shapes[term]) & CAPITAL
        first = terms.as_itself[terms.first_words[term]]
        last = terms.as_itself[terms.last_words[term]]
        score = 1 / (1 + int(max(counts[first], counts[last])) / few_posts)
        if kind & PAIRS:
            score *= 0.4 if kind & IN_TITLE else 1.0 if has_capitals else 0.2
        if kind & IN_TEXT:
            score *= (0.6 if has_capitals else 0.12) * min(int(terms.repeats[term]), 3)
        elif also_as & IN_TEXT:
            score *= 2.5
        score *= 1.6 if also_as & IN_URL else 1.0
        score *= 1.5 if shape & INNER_CAPITAL else 0.5 if shape & (SHORT | HAS_DIGIT) else 1.0
        scores[term] = score * (0.7 if shape & INFLECTED else 1.0)
