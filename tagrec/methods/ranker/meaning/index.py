"""How near a post is, in meaning, to each tag's name, to its posts' centre, and to its posts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Protocol

import numpy as np
from threadpoolctl import ThreadpoolController

from tagrec.analysis.kinds import Ids
from tagrec.analysis.memo import BatchMemo
from tagrec.analysis.term_arrays import owners
from tagrec.analysis.terms import Analyser, Question
from tagrec.graph.arrays import places_in
from tagrec.graph.store import Graph, View
from tagrec.methods.parts.mirror import Mirror
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.evidence import Evidence, Gather, gather
from tagrec.methods.ranker.meaning import wording
from tagrec.methods.ranker.meaning.posts import LENGTH, MOST_NAMES, PostVectors, evened, lengths
from tagrec.methods.ranker.meaning.tags import TagVectors
from tagrec.methods.ranker.meaning.texts import asked_text, name_of, text_of
from tagrec.methods.ranker.meaning.whitening import Whitening
from tagrec.methods.ranker.meaning.word_vectors import WordVectors
from tagrec.methods.ranker.scope import Scope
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
    *wording.FEATURES,
]
"""These follow the other features. The net sees them as they are."""

_NEIGHBOURS = 30
_PROPOSALS, _NEW_CANDIDATES = 10, 14


class Vectors(Protocol):
    def of(self, texts: Sequence[str], *, remember: bool = True) -> Floats:
        """A row for each text. Questions are not worth remembering."""


_thread_pools = cache(ThreadpoolController)


def gatherer(vectors_for: Callable[[Analyser], Vectors]) -> Gather:
    mirror = Mirror(lambda analyser: MeaningIndex(analyser, vectors_for(analyser)))

    def with_meaning(view: View, questions: Sequence[Question], scope: Scope) -> Evidence:
        # On matrices this small, BLAS's threads mostly spin, and starve a server's other workers.
        with mirror.of(view) as index, _thread_pools().limit(limits=1, user_api="blas"):
            return index.gather(view, questions, scope)

    return with_meaning


class MeaningIndex:
    def __init__(self, analyser: Analyser, vectors: Vectors) -> None:
        self._tag_id, self._vectors = analyser.tag_id, vectors
        self._posts = PostVectors(vectors.of([""]).shape[1])
        self._of_tags = BatchMemo[str, Floats](
            lambda tags: [*evened(vectors.of([*map(name_of, tags)]))], MOST_NAMES
        )
        self._wording = wording.Wording()
        self._moment: tuple[TagVectors, Whitening] | None = None

    def add(self, posts: Sequence[Post]) -> None:
        if posts:
            vectors = evened(self._vectors.of([*map(text_of, posts)]))
            tags = [[*{*map(self._tag_id, post.tags)}] for post in posts]
            self._posts.add([post.id for post in posts], vectors, tags)

    def take_out(self, ids: Sequence[str]) -> None:
        self._posts.remove(ids)

    def gather(self, graph: Graph, questions: Sequence[Question], scope: Scope) -> Evidence:
        if not self._moment or self._moment[0].version != graph.state.version:
            tags = TagVectors(graph, self._posts, self._of_tags)
            self._moment = tags, Whitening(self._posts, tags)
        tags, whitening = self._moment
        texts = [*map(asked_text, questions)]
        asked = evened(self._vectors.of(texts, remember=False))
        near = _Nearness(asked, questions, self._posts, tags)
        evidence = gather(graph, questions, scope, partial(near.proposals, scope), _NEW_CANDIDATES)
        # A subject of a large vocabulary may have no row. It is like no tag, but for its name.
        rows = places_in(tags.ids, evidence.tags).clip(0)
        nearness = np.take_along_axis(near.by_target, rows[:, None], 2)
        posts, columns = np.nonzero((rows == 0) & (evidence.tags >= 0))
        if len(posts):
            names = np.array(self._of_tags.many(evidence.names[posts, columns].tolist()))
            nearness[posts, :2, columns] = (asked[posts] * names).sum(1)[:, None] / LENGTH**2
        spread = near.by_target.std(2, keepdims=True) + 0.02
        is_own = np.take_along_axis(near.is_own, rows, 1)
        values = [
            5 * nearness,
            5 * (nearness - near.by_target.max(2, keepdims=True)).clip(max=0),
            (nearness - near.by_target.mean(2, keepdims=True)).clip(max=8 * spread) / spread,
            np.log(np.take_along_axis(near.votes, rows, 1) + 0.01)[:, None],
            np.stack(whitening.features(asked, rows, near.own, is_own), 1),
        ]  # in the order of FEATURES
        padding = [(0, 0), (0, 0), (0, _NEW_CANDIDATES)]
        added = np.pad(np.concatenate(values, 1, dtype=np.float32), padding)
        by_words = asked if self._vectors is WordVectors() else evened(WordVectors().of(texts))
        worded = self._wording.features(evidence, by_words)
        table = np.concatenate([evidence.table, added, worded], 1)
        return replace(
            evidence, table=table, nearness=added[:, :2].mean(1) * evidence.is_filled / 5
        )


class _Nearness:
    """Of some questions to every tag. A question's own stored post is left out."""

    def __init__(
        self, asked: Floats, questions: Sequence[Question], posts: PostVectors, tags: TagVectors
    ) -> None:
        self._posts, self._tags = posts, tags
        stored = np.flatnonzero([question.post.id in posts.rows for question in questions])
        rows = [posts.rows[questions[number].post.id] for number in stored.tolist()]
        self.own = np.zeros_like(asked)
        self.own[stored] = posts.vectors[rows]
        places, own_tags = self._tags_of(rows)
        askers = stored[places]
        self.is_own = np.zeros((len(asked), len(tags.ids)), bool)
        self.is_own[askers, own_tags] = True

        by_centre = asked @ tags.centres.T / tags.centre_lengths
        rest = tags.centres[own_tags] - self.own[askers]
        by_centre[askers, own_tags] = (asked[askers] * rest).sum(1) / lengths(rest)
        by_post = asked @ posts.vectors.T / LENGTH**2
        by_post[stored, rows] = -1
        self.votes, nearest = self._neighbours(by_post)
        by_name = asked @ tags.names.T / LENGTH**2
        self.by_target = np.stack([by_name, by_centre / LENGTH, nearest], 1, dtype=np.float32)

    def proposals(self, scope: Scope, found: Ids) -> Ids:
        """For each question, the nearest tags that are not yet its candidates; then -1."""
        tags = self._tags
        merit = (2 + self.by_target[:, :2].sum(1) + 2 * self.votes).astype(np.float32)
        merit[:, scope.bars(tags.ids)] = -1
        merit[(tags.posts == self.is_own) & ~tags.is_listed] = -1
        rows = places_in(tags.ids, found)
        merit[np.nonzero(rows >= 0)[0], rows[rows >= 0]] = -1
        posts, proposed = np.arange(len(merit)), np.full((len(merit), _PROPOSALS), -1)
        for place in range(_PROPOSALS):
            best = merit.argmax(1)
            proposed[:, place] = np.where(merit[posts, best] >= 0, tags.ids[best], -1)
            merit[posts, best] = -1
        return proposed

    def _neighbours(self, by_post: Floats) -> tuple[np.ndarray, np.ndarray]:
        """For each tag, its share of the nearest posts' votes, and how near its nearest one is."""
        votes, nearest = np.zeros((2, *self.is_own.shape))
        if not (number := min(_NEIGHBOURS, by_post.shape[1])):
            return votes, nearest
        least = np.partition(by_post, -number)[:, -number, None].clip(1e-6)
        askers, rows = np.nonzero(by_post >= least)
        near = by_post[askers, rows].astype(np.float64)
        weights = np.exp(12 * near)
        weights /= np.bincount(askers, weights)[askers]
        pairs, tags = self._tags_of(rows.tolist())
        np.add.at(votes, (askers[pairs], tags), weights[pairs])
        nearest += least - 0.05
        np.maximum.at(nearest, (askers[pairs], tags), near[pairs])
        return votes, nearest

    def _tags_of(self, rows: Sequence[int]) -> tuple[Ids, Ids]:
        """For each tag of these posts, the place of its post among them, and its own row."""
        tags = [self._posts.tags[row] for row in rows]
        ids = np.fromiter(chain.from_iterable(tags), np.int64)
        return owners(tags), self._tags.ids.searchsorted(ids)
