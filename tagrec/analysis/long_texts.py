"""Chooses which words of a long text are counted, so that a post's edges are bounded."""

import numpy as np

from tagrec import limits
from tagrec.analysis.kinds import Ids

_FROM_THE_START, _FROM_THE_END = 80, 30


def passed_over(words: Ids, offsets: Ids) -> np.ndarray:
    """Which words are not counted. Text i has those from offsets[i] to offsets[i + 1]."""
    is_passed_over = np.zeros(len(words), bool)
    for text in np.flatnonzero(np.diff(offsets) > limits.COUNTED_TEXT_WORDS).tolist():
        span = slice(offsets[text], offsets[text + 1])
        is_passed_over[span] = _of_one_text(words[span])
    return is_passed_over


def _of_one_text(words: Ids) -> np.ndarray:
    """The text keeps the first and last words that it brings in, and then its most repeated.

    Ties go by id, so texts that share some rare words also keep the same ones of them.
    """
    distinct, places, repeats = np.unique(words, return_inverse=True, return_counts=True)
    firsts = np.full(len(distinct), len(words))
    np.minimum.at(firsts, places, np.arange(len(words)))
    in_order = firsts.argsort()
    repeats[in_order[:_FROM_THE_START]] = repeats[in_order[-_FROM_THE_END:]] = len(words)
    is_passed_over = np.ones(len(distinct), bool)
    is_passed_over[np.argsort(-repeats, kind="stable")[: limits.COUNTED_TEXT_WORDS]] = False
    return is_passed_over[places]
