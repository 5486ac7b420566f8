"""Finds the words and pairs of words in a post that might become new tags."""

import numpy as np

from tagrec import limits
from tagrec.analysis.kinds import Ids, Kind
from tagrec.analysis.words import (
    CAPITAL,
    ENDS_CLAUSE,
    HAS_DIGIT,
    INFLECTED,
    INNER_CAPITAL,
    PASSED_OVER,
    SHORT,
)
from tagrec.graph.store import Int32s
from tagrec.kernels import Kernel
from tagrec.methods.ranker.arrays import Floats, kind_set
from tagrec.methods.ranker.best import best_of
from tagrec.methods.ranker.sources import IN_TEXT, IN_TITLE, IN_URL, PAIRS, DistinctTerms, Sources

_TITLE_AND_TEXT_WORDS = kind_set(Kind.WORD, Kind.TEXT_WORD)
_LONG_TEXT = 2 * limits.COUNTED_TEXT_WORDS


def new_tags_of(sources: Sources, counts: Int32s, wanted: int, tagged: int) -> Ids:
    """For each post, its likeliest terms that name no tag yet; then -1. `counts` are by source."""
    terms = sources.terms
    scores = np.full(len(terms.ids), -1, np.float32)
    _score(terms, sources.text_lengths, counts, tagged, scores)
    return best_of(scores, np.arange(len(scores), 0, -1), terms.offsets, wanted)


@Kernel
def _score(
    terms: DistinctTerms, text_lengths: Ids, counts: Int32s, tagged: int, scores: Floats
) -> None:
    """A rough guess, which the net then improves on."""
    for post in range(len(text_lengths)):
        for term in range(terms.offsets[post], terms.offsets[post + 1]):
            if not _could_be_new(terms, counts, term):
                continue
            first = terms.as_itself[terms.first_words[term]]
            last = terms.as_itself[terms.last_words[term]]
            seen, shape = int(max(counts[first], counts[last])), int(terms.first_shapes[term])
            if text_lengths[post] < _LONG_TEXT:
                score = _in_few_words(terms, term) / (1 + seen / (2 + 0.003 * tagged))
            else:
                score = _in_many_words(terms, term) * np.log((tagged + 2) / (seen + 1))
            score *= 1.6 if terms.kinds_of_key[term] & IN_URL else 1.0
            score *= 1.5 if shape & INNER_CAPITAL else 0.5 if shape & (SHORT | HAS_DIGIT) else 1.0
            scores[term] = score


def _could_be_new(terms: DistinctTerms, counts: Int32s, term: int) -> bool:
    kind, also_as = 1 << int(terms.kinds[term]), int(terms.kinds_of_key[term])
    if not kind & (IN_TITLE | IN_TEXT) or counts[terms.as_name[term]]:
        return False
    shape = int(terms.first_shapes[term])
    if (shape | int(terms.last_shapes[term])) & PASSED_OVER or (
        kind & IN_TEXT and also_as & IN_TITLE
    ):
        return False
    return not (kind & PAIRS and (shape & ENDS_CLAUSE or also_as & _TITLE_AND_TEXT_WORDS))


def _in_few_words(terms: DistinctTerms, term: int) -> float:
    """Favours words that are capitalised, repeated or in two fields."""
    kind, shape = 1 << int(terms.kinds[term]), int(terms.first_shapes[term])
    has_capitals, score = shape & int(terms.last_shapes[term]) & CAPITAL, 1.0
    if kind & PAIRS:
        score *= 0.4 if kind & IN_TITLE else 1.0 if has_capitals else 0.2
    if kind & IN_TEXT:
        score *= (0.6 if has_capitals else 0.12) * min(int(terms.repeats[term]), 3)
    elif terms.kinds_of_key[term] & IN_TEXT:
        score *= 2.5
    return score * (0.7 if shape & INFLECTED else 1.0)


def _in_many_words(terms: DistinctTerms, term: int) -> float:
    """Favours what the post brings in early and keeps coming back to."""
    kind = 1 << int(terms.kinds[term])
    earliness = 1.5 if kind & IN_TITLE else 0.25 + 150 / (200 + int(terms.places[term]))
    return earliness * (int(terms.repeats_of_key[term]) - 0.8) * (5 if kind & PAIRS else 1)
