"""Picks the highest scores of each post."""

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.kernels import Kernel
from tagrec.methods.ranker.arrays import Floats


def best_of(scores: Floats, ties: Ids, offsets: Ids, wanted: int) -> Ids:
    """A row for each post: the indexes of its highest scores in order, then -1.

    Post i's scores lie from offsets[i] to offsets[i + 1], and a negative one is never picked.
    Of two that are equal, the one with more in `ties` comes first.
    """
    best = np.full((len(offsets) - 1, wanted), -1)
    _pick(scores, ties, offsets, np.empty(wanted, np.float32), best)
    return best


@Kernel
def _pick(scores: Floats, ties: Ids, offsets: Ids, kept_scores: Floats, best: Ids) -> None:
    posts, wanted = best.shape
    for post in range(posts):
        kept, least = 0, np.float32(0)
        for item in range(offsets[post], offsets[post + 1]):
            score, place = scores[item], kept
            if score < least:
                continue
            while place and score >= kept_scores[place - 1]:
                if score == kept_scores[place - 1] and ties[item] < ties[best[post, place - 1]]:
                    break
                if place < wanted:
                    best[post, place] = best[post, place - 1]
                    kept_scores[place] = kept_scores[place - 1]
                place -= 1
            if place < wanted:
                best[post, place], kept_scores[place] = item, score
                kept = min(kept + 1, wanted)
                if kept == wanted:
                    least = kept_scores[wanted - 1]
