"""Ways to make one score of the several that a tag gets. Formulas are numbered as in the papers."""

from collections.abc import Sequence

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.methods.parts.scores import Floats, Scores, Trail


class Pool:
    """The rows of some lists, grouped by post and node."""

    def __init__(self, lists: Sequence[Scores]) -> None:
        self._lists = lists
        self._ends = np.cumsum([len(scores.nodes) for scores in lists])
        keys = np.concatenate([scores.keys for scores in lists])
        self._order = np.argsort(keys, kind="stable")
        self._starts = np.flatnonzero(np.diff(keys[self._order], prepend=-1))
        self.values: Floats = np.concatenate([scores.values for scores in lists])[self._order]
        self.sizes: Ids = np.diff(self._starts, append=len(keys))

    def reduce(self, operation: np.ufunc, values: Floats | None = None) -> Floats:
        return operation.reduceat(self.values if values is None else values, self._starts)

    def scored(self, values: Floats) -> Scores:
        """One row for each group, in order of post."""
        firsts = self._order[self._starts]
        posts = np.concatenate([scores.posts for scores in self._lists])[firsts]
        nodes = np.concatenate([scores.nodes for scores in self._lists])[firsts]
        return Scores(posts, nodes, values, self._why)

    def _why(self, group: int) -> list[Trail]:
        members = slice(self._starts[group], self._starts[group] + self.sizes[group])
        values = self.values[members] + 1e-12  # all may be 0
        trails = []
        for row, share in zip(self._order[members], values / values.sum(), strict=True):
            which = int(np.searchsorted(self._ends, row, "right"))
            found = self._lists[which].why(row - (self._ends[which - 1] if which else 0))
            trails += [trail._replace(share=trail.share * share) for trail in found]
        return trails


def sum_prob(*lists: Scores) -> Scores:
    """Harenslak 4.19: the chance that at least one is right. Scores must not pass 1."""
    pool = Pool(lists)
    return pool.scored(1 - pool.reduce(np.multiply, 1 - pool.values))


def multiply(left: Scores, right: Scores) -> Scores:
    """Lipczak's multiplication merger: only the tags that are in both lists."""
    pool = Pool([left, right])
    return pool.scored(pool.reduce(np.multiply)).where(pool.sizes == 2)


def comb_min(*lists: Scores) -> Scores:
    """Harenslak 4.10."""
    pool = Pool(lists)
    return pool.scored(pool.reduce(np.minimum))


def comb_max(*lists: Scores) -> Scores:
    """Harenslak 4.11."""
    pool = Pool(lists)
    return pool.scored(pool.reduce(np.maximum))


def comb_sum(*lists: Scores) -> Scores:
    """Harenslak 4.12."""
    pool = Pool(lists)
    return pool.scored(pool.reduce(np.add))


def comb_anz(*lists: Scores) -> Scores:
    """Harenslak 4.13."""
    pool = Pool(lists)
    return pool.scored(pool.reduce(np.add) / pool.sizes)


def comb_mnz(*lists: Scores) -> Scores:
    """Harenslak 4.14, which is also Mrosek's meta recommender (1): s = k (s1 + ... + sk)."""
    pool = Pool(lists)
    return pool.scored(pool.reduce(np.add) * pool.sizes)


def boosted_sum(*lists: Scores) -> Scores:
    """Mrosek's group 2 (footnote 5): the sum of k scores, times (1 + 0.3 (k - 1)) to the k."""
    pool = Pool(lists)
    return pool.scored(pool.reduce(np.add) * (1 + 0.3 * (pool.sizes - 1)) ** pool.sizes)


def padded(scores: Scores, padding: Scores) -> Scores:
    """Adds the padding's other tags, scaled to come after a post's own that score above 0."""
    scores = scores.where(scores.values > 0)
    floors = np.ones(max(scores.posts.max(initial=0), padding.posts.max(initial=0)) + 1)
    floors[scores.posts] = scores.lowest() / 2
    others = padding.where(~np.isin(padding.keys, scores.keys))
    return comb_sum(scores, others.times(floors[others.posts]))
