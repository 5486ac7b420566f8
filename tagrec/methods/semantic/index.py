"""How near a post is, in meaning, to each tag's name, to its posts' centre, and to its posts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.analysis.terms import Analyser, Question
from tagrec.graph.store import Graph
from tagrec.methods.ranker.evidence import Evidence, gather
from tagrec.methods.semantic.vectors import Vectors, name_of, text_of
from tagrec.methods.semantic.whitening import Whitening, lengths
from tagrec.post import Post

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
"""The features that follow the default method's. The net sees them as they are."""

_NEIGHBOURS = 30
_PROPOSALS = 10


class MeaningIndex:
    """Tags are numbered by column, in order of arrival."""

    def __init__(self, analyser: Analyser, vectors: Vectors) -> None:
        self._analyser, self._vectors = analyser, vectors
        self._columns: dict[int, int] = {}
        self._post_tags: list[list[int]] = []
        size = vectors.of([""]).shape[1]
        self._posts, self._names = np.zeros((2, 0, size), np.float32)
        self._sums = np.zeros((0, size))
        self._post_lengths = np.zeros(0)
        self._whitening = Whitening(size)

    def add(self, posts: Sequence[Post]) -> None:
        if not posts:
            return
        analyser, columns, names = self._analyser, self._columns, []
        for tag in chain.from_iterable(post.tags for post in posts):
            if analyser.tag_id(tag) not in columns:
                columns[analyser.tag_id(tag)] = len(columns)
                names.append(name_of(tag, analyser))
        if names:
            self._names = np.vstack([self._names, self._vectors.of(names)])
            self._whitening.add_tags(self._names[-len(names) :])
            self._sums = np.pad(self._sums, [(0, len(names)), (0, 0)])
        vectors = self._vectors.of([text_of(Question(post, None), analyser) for post in posts])
        self._posts = np.vstack([self._posts, vectors])
        self._post_lengths = np.append(self._post_lengths, lengths(vectors))
        for post, vector in zip(posts, vectors, strict=True):
            self._post_tags.append([columns[analyser.tag_id(tag)] for tag in post.tags])
            self._sums[self._post_tags[-1]] += vector
        self._whitening.add_posts(vectors, self._post_tags[-len(posts) :])

    def gather(
        self, graph: Graph, questions: Sequence[Question], never: Ids, width: int
    ) -> Evidence:
        asked = self._vectors.of(
            [text_of(question, self._analyser) for question in questions], remember=False
        )
        length = lengths(asked)[:, None]
        by_name = asked @ self._names.T / length / lengths(self._names)
        by_centre = asked @ self._sums.T / length / lengths(self._sums)
        votes, nearest = self._neighbours(asked @ self._posts.T / length / self._post_lengths)
        nearness = np.stack([by_name, by_centre, nearest], 1)
        ids = np.fromiter(self._columns, np.int64)
        order = np.argsort(ids)

        def columns_of(tags: Ids) -> Ids:
            return order[np.searchsorted(ids, tags, sorter=order).clip(max=len(ids) - 1)]

        def propose(found: Ids) -> Ids:
            merit = by_name + by_centre + 2 * votes
            merit[:, np.isin(ids, never)] = -np.inf
            posts, places = np.nonzero(found >= 0)
            merit[posts, columns_of(found[posts, places])] = -np.inf
            merit = np.pad(merit, [(0, 0), (0, _PROPOSALS)], constant_values=-np.inf)
            best = np.argpartition(-merit, _PROPOSALS)[:, :_PROPOSALS]
            best = np.take_along_axis(best, np.argsort(-np.take_along_axis(merit, best, 1)), 1)
            return np.where(
                np.take_along_axis(merit, best, 1) > -np.inf, ids.take(best, mode="clip"), -1
            )

        evidence = gather(graph, questions, never, width, propose)
        columns = columns_of(evidence.tags)
        near = np.take_along_axis(nearness, columns[:, None], 2)
        spread = nearness.std(2, keepdims=True) + 0.02
        values = [
            5 * near,
            5 * (near - nearness.max(2, keepdims=True)),
            (near - nearness.mean(2, keepdims=True)).clip(max=8 * spread) / spread,
            np.log(np.take_along_axis(votes, columns, 1) + 0.01)[:, None],
            np.stack(self._whitening.features(asked, columns), 1),
        ]  # in the order of FEATURES
        padding = [(0, 0), (0, 0), (0, evidence.found.new_tags.shape[1])]
        added = np.pad(np.concatenate(values, 1, dtype=np.float32), padding)
        return replace(evidence, table=np.concatenate([evidence.table, added], 1))

    def _neighbours(self, similarities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each tag, its share of the nearest posts' votes, and how near its nearest one is."""
        votes, nearest = np.zeros((2, len(similarities), len(self._columns)))
        number = min(_NEIGHBOURS, similarities.shape[1])
        neighbours = np.argpartition(similarities, -number)[:, -number:]
        near = np.take_along_axis(similarities, neighbours, 1)
        weights = np.exp(12 * near)
        weights /= weights.sum(1, keepdims=True)
        tags = [self._post_tags[post] for post in neighbours.ravel().tolist()]
        pairs = np.arange(len(tags)).repeat([*map(len, tags)])
        cells = (pairs // number, np.fromiter(chain.from_iterable(tags), np.int64))
        np.add.at(votes, cells, weights.ravel()[pairs])
        nearest += near.min(1, keepdims=True) - 0.05
        np.maximum.at(nearest, cells, near.ravel()[pairs])
        return votes, nearest
