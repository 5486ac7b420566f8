"""Ways to change the scores of one list. Formulas are numbered as in Harenslak's thesis."""

import numpy as np

from tagrec.methods.parts.scores import Floats, Scores


def leading(scores: Scores, first: float = 1) -> Scores:
    """4.17: a post's best tag gets `first`, and the others keep their ratio to it."""
    return scores.scored(first * _ratio(scores.values, scores.highest(), otherwise=0))


def capped(scores: Scores) -> Scores:
    """Scales down the posts whose best score passes 1."""
    return scores.scored(scores.values / np.maximum(scores.highest(), 1))


def min_max(scores: Scores) -> Scores:
    """4.9. Where all of a post's scores are equal, they are 1."""
    lowest = scores.lowest()
    return scores.scored(_ratio(scores.values - lowest, scores.highest() - lowest, otherwise=1))


def by_popularity(scores: Scores, uses: Floats, most_uses: int) -> Scores:
    """5.4: from once for a word that is no tag, to twice for the most used tag."""
    return scores.times(1 + uses / max(most_uses, 1))


def _ratio(above: Floats, below: Floats, otherwise: float) -> Floats:
    return np.divide(above, below, out=np.full(len(above), float(otherwise)), where=below > 0)
