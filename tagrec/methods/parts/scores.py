"""The value that flows between sources, rescorers and mergers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagrec.analysis.kinds import Ids, Kind, as_kind
from tagrec.suggestion import Reason

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Hop(NamedTuple):
    """An edge that was followed, by node ids."""

    source: int
    target: int
    weight: int
    posts: int  # the source's count


class Trail(NamedTuple):
    """One way from a post to a node, and its share of that node's score."""

    share: float = 1.0
    hops: tuple[Hop, ...] = ()
    given: Reason | None = None  # for what the edges cannot tell


Why = Callable[[int], list[Trail]]


def _from_the_post(row: int) -> list[Trail]:
    return [Trail()]


@dataclass(frozen=True)
class Scores:
    """Scored tags or words for a batch of posts: row i gives nodes[i] values[i] for posts[i].

    `why(i)` traces a row back. It runs only for the few rows that are explained.
    """

    posts: Ids
    nodes: Ids
    values: Floats
    why: Why = _from_the_post

    @classmethod
    def of(cls, each_post: Iterable[Mapping[int, float]]) -> "Scores":
        sizes: list[int] = []
        nodes: list[int] = []
        values: list[float] = []
        for scored in each_post:
            sizes.append(len(scored))
            nodes += scored
            values += scored.values()
        posts = np.arange(len(sizes)).repeat(sizes)
        return cls(posts, np.array(nodes, np.int64), np.array(values, np.float64))

    @cached_property
    def keys(self) -> Ids:
        """One number for each post and node. Nodes that differ only in kind get the same."""
        return self.posts << 46 | self.nodes >> 17

    def scored(self, values: Floats) -> "Scores":
        return replace(self, values=values)

    def times(self, factors: Floats | float) -> "Scores":
        return self.scored(self.values * factors)

    def as_kind(self, kind: Kind) -> "Scores":
        return replace(self, nodes=as_kind(self.nodes, kind))

    def told(self, text: str) -> "Scores":
        """The same rows, explained in these words and by no edge."""
        return replace(self, why=lambda row: [Trail(given=Reason(text, 0))])

    def take(self, rows: Ids) -> "Scores":
        return Scores(
            self.posts[rows], self.nodes[rows], self.values[rows], lambda row: self.why(rows[row])
        )

    def where(self, mask: Mask) -> "Scores":
        return self.take(np.flatnonzero(mask))

    def of_posts(self, chosen: Mask) -> "Scores":
        return self.where(chosen[self.posts])

    def values_for(self, other: "Scores") -> Floats:
        """This list's score for each row of the other, or 0."""
        if not len(self.keys):
            return np.zeros(len(other.keys))
        order = np.argsort(self.keys)
        rows = order[np.searchsorted(self.keys[order], other.keys) % len(order)]
        return np.where(self.keys[rows] == other.keys, self.values[rows], 0)

    def highest(self) -> Floats:
        """For each row, the highest score of its post."""
        highest = np.full(self.posts.max(initial=0) + 1, -np.inf)
        np.maximum.at(highest, self.posts, self.values)
        return highest[self.posts]

    def lowest(self) -> Floats:
        return -self.times(-1).highest()

    def places(self) -> Ids:
        """Each row's place among its post's rows, which must lie together."""
        return np.arange(len(self.posts)) - np.searchsorted(self.posts, self.posts)

    def ranked(self, ties: Floats | None = None) -> "Scores":
        """Sorted by post, then best first. Of equal scores the highest in `ties` comes first."""
        last_resort = () if ties is None else (-ties,)
        return self.take(np.lexsort((*last_resort, -self.values, self.posts)))

    def best(self, number: int) -> "Scores":
        ranked = self.ranked()
        return ranked.where(ranked.places() < number)


NOTHING = Scores.of([])
