"""A collection's posts and tags as vectors, kept in step with it."""

from collections.abc import Sequence
from itertools import chain
from typing import Protocol

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.analysis.terms import Analyser, Question
from tagrec.graph.store import Graph
from tagrec.graph.subjects.layout import VOCABULARY
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.meaning.nearness import Nearness
from tagrec.methods.ranker.meaning.posts import PostVectors, evened
from tagrec.methods.ranker.meaning.tags import TagVectors, listed_in
from tagrec.methods.ranker.meaning.texts import name_of, text_of
from tagrec.methods.ranker.meaning.whitening import Whitening
from tagrec.post import Post


class Vectors(Protocol):
    def of(self, texts: Sequence[str], *, remember: bool = True) -> Floats:
        """A row for each text. Questions are not worth remembering."""


def of_names(vectors: Vectors, tags: Sequence[str]) -> Floats:
    return evened(vectors.of([*map(name_of, tags)]))


class MeaningIndex:
    def __init__(self, analyser: Analyser, vectors: Vectors) -> None:
        self._tag_id, self._vectors = analyser.tag_id, vectors
        self._posts = PostVectors(vectors.of([""]).shape[1])
        self._names: dict[int, Floats] = {}  # by tag id
        self._vocabulary: object = None
        self._moment: tuple[TagVectors, Whitening] | None = None

    def add(self, posts: Sequence[Post]) -> None:
        if posts:
            vectors = evened(self._vectors.of([*map(text_of, posts)]))
            tags = [[*{*map(self._tag_id, post.tags)}] for post in posts]
            self._posts.add([post.id for post in posts], vectors, tags)
            self._outdate(tags)

    def take_out(self, ids: Sequence[str]) -> None:
        if ids:
            self._outdate([self._posts.tags[self._posts.rows[post_id]] for post_id in ids])
            self._posts.remove(ids)

    def nearness(self, graph: Graph, questions: Sequence[Question], asked: Floats) -> Nearness:
        """It stays as it is when the index changes."""
        if (vocabulary := graph.state.settings.get(VOCABULARY)) != self._vocabulary:
            self._vocabulary, self._names, self._moment = vocabulary, {}, None
        if not self._moment:
            tags = TagVectors(
                self._posts, listed_in(graph).ids, lambda ids: self._named(graph, ids)
            )
            self._moment = tags, Whitening(self._posts, tags)
        return Nearness(asked, questions, self._posts, *self._moment)

    def _outdate(self, tags: Sequence[list[int]]) -> None:
        """A tag goes by its commonest spelling, which any of its posts may change."""
        self._moment = None
        for tag in chain.from_iterable(tags):
            self._names.pop(tag, None)

    def _named(self, graph: Graph, tags: Ids) -> Floats:
        if missing := [tag for tag in tags.tolist() if tag not in self._names]:
            vectors = of_names(self._vectors, graph.names(missing))
            # Copies, or one tag would keep alive the vectors of all that came with it.
            self._names.update(zip(missing, map(np.copy, vectors), strict=True))
        return np.array([*map(self._names.__getitem__, tags.tolist())])
