"""How near a post is, in meaning, to each tag's name, to its posts' centre, and to its posts."""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.analysis.term_arrays import owners
from tagrec.analysis.terms import Question
from tagrec.graph.arrays import places_in
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.evidence import Evidence
from tagrec.methods.ranker.meaning.posts import LENGTH, PostVectors, lengths
from tagrec.methods.ranker.meaning.tags import TagVectors
from tagrec.methods.ranker.meaning.whitening import Whitening
from tagrec.methods.ranker.scope import Scope

FEATURES = [
    *(
        f"meaning.{target}.{measure}"
        for measure in ("nearness", "behind", "ahead")
        for target in ("name", "centre", "nearest")
    ),
    "meaning.votes",
    "meaning.regression",
    "meaning.whitened_centre",
    "meaning.whitened_name",
]

_NEIGHBOURS, _PROPOSALS = 30, 10


class Nearness:
    """Of some questions to every tag. A question's own stored post is left out."""

    def __init__(
        self,
        asked: Floats,
        questions: Sequence[Question],
        posts: PostVectors,
        tags: TagVectors,
        whitening: Whitening,
    ) -> None:
        self._asked, self._tags, self._whitening = asked, tags, whitening
        stored = np.flatnonzero([question.post.id in posts.rows for question in questions])
        rows = [posts.rows[questions[number].post.id] for number in stored.tolist()]
        self._own = np.zeros_like(asked)
        self._own[stored] = posts.vectors[rows]
        places, own_tags = self._tags_of(posts, rows)
        askers = stored[places]
        self._is_own = np.zeros((len(asked), len(tags.ids)), bool)
        self._is_own[askers, own_tags] = True

        by_centre = asked @ tags.centres.T / tags.centre_lengths
        rest = tags.centres[own_tags] - self._own[askers]
        by_centre[askers, own_tags] = (asked[askers] * rest).sum(1) / lengths(rest)
        by_post = asked @ posts.vectors.T / LENGTH**2
        by_post[stored, rows] = -1
        self._votes, nearest = self._neighbours(posts, by_post)
        by_name = asked @ tags.names.T / LENGTH**2
        self._by_target = np.stack([by_name, by_centre / LENGTH, nearest], 1, dtype=np.float32)

    def proposals(self, scope: Scope, found: Ids) -> Ids:
        """For each question, the nearest tags that are not yet its candidates; then -1."""
        tags = self._tags
        merit = (2 + self._by_target[:, :2].sum(1) + 2 * self._votes).astype(np.float32)
        merit[:, scope.bars(tags.ids)] = -1
        merit[(tags.posts == self._is_own) & ~tags.is_listed] = -1
        rows = places_in(tags.ids, found)
        merit[np.nonzero(rows >= 0)[0], rows[rows >= 0]] = -1
        posts, proposed = np.arange(len(merit)), np.full((len(merit), _PROPOSALS), -1)
        for place in range(_PROPOSALS):
            best = merit.argmax(1)
            proposed[:, place] = np.where(merit[posts, best] >= 0, tags.ids[best], -1)
            merit[posts, best] = -1
        return proposed

    def features(self, evidence: Evidence, of_names: Callable[[list[str]], Floats]) -> Floats:
        """Indexed by post, feature and known candidate."""
        asked, by_target = self._asked, self._by_target
        # A subject of a large vocabulary may have no row. It is like no tag, but for its name.
        rows = places_in(self._tags.ids, evidence.tags).clip(0)
        nearness = np.take_along_axis(by_target, rows[:, None], 2)
        posts, columns = np.nonzero((rows == 0) & (evidence.tags >= 0))
        if len(posts):
            names = of_names(evidence.names[posts, columns].tolist())
            nearness[posts, :2, columns] = (asked[posts] * names).sum(1)[:, None] / LENGTH**2
        spread = by_target.std(2, keepdims=True) + 0.02
        is_own = np.take_along_axis(self._is_own, rows, 1)
        values = [
            5 * nearness,
            5 * (nearness - by_target.max(2, keepdims=True)).clip(max=0),
            (nearness - by_target.mean(2, keepdims=True)).clip(max=8 * spread) / spread,
            np.log(np.take_along_axis(self._votes, rows, 1) + 0.01)[:, None],
            np.stack(self._whitening.features(asked, rows, self._own, is_own), 1),
        ]  # in the order of FEATURES
        return np.concatenate(values, 1, dtype=np.float32)

    def _neighbours(self, posts: PostVectors, by_post: Floats) -> tuple[np.ndarray, np.ndarray]:
        """For each tag, its share of the nearest posts' votes, and how near its nearest one is."""
        votes, nearest = np.zeros((2, *self._is_own.shape))
        if not (number := min(_NEIGHBOURS, by_post.shape[1])):
            return votes, nearest
        least = np.partition(by_post, -number)[:, -number, None].clip(1e-6)
        askers, rows = np.nonzero(by_post >= least)
        near = by_post[askers, rows].astype(np.float64)
        weights = np.exp(12 * near)
        weights /= np.bincount(askers, weights)[askers]
        pairs, tags = self._tags_of(posts, rows.tolist())
        np.add.at(votes, (askers[pairs], tags), weights[pairs])
        nearest += least - 0.05
        np.maximum.at(nearest, (askers[pairs], tags), near[pairs])
        return votes, nearest

    def _tags_of(self, posts: PostVectors, rows: Sequence[int]) -> tuple[Ids, Ids]:
        """For each tag of these posts, the place of its post among them, and its own row."""
        tags = [posts.tags[row] for row in rows]
        ids = np.fromiter(chain.from_iterable(tags), np.int64)
        return owners(tags), self._tags.ids.searchsorted(ids)
