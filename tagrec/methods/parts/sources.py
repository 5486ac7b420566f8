"""Where a post enters the graph, and the tags that one edge leads to from there."""

from collections.abc import Mapping, Sequence

import numpy as np

from tagrec.graph.kinds import EVERY_POST, Kind, node_id
from tagrec.methods.parts.mergers import comb_max
from tagrec.methods.parts.questions import Links, Questions, starts
from tagrec.methods.parts.scores import Scores
from tagrec.terms import resource_of
from tagrec.text import Word


def everyone(questions: Questions) -> Scores:
    return Scores.of({EVERY_POST: 1} for _ in questions.posts)


def users(questions: Questions) -> Scores:
    """A post that names no user is the collection owner's, whose history is every post."""
    return Scores.of(
        {node_id(Kind.USER, post.user) if post.user else EVERY_POST: 1} for post in questions.posts
    )


def resources(questions: Questions) -> Scores:
    return starts(Kind.RESOURCE, (filter(None, [resource_of(post)]) for post in questions.posts))


def periods(questions: Questions) -> Scores:
    return Scores.of(dict.fromkeys(questions.periods(post), 1) for post in questions.posts)


def stems(kind: Kind, each_post: Sequence[Sequence[Word]]) -> Scores:
    return starts(kind, ((word.stem for word in words) for words in each_post))


def named_tags(names: Links) -> Scores:
    """The most used tag that each word names, with the word's score."""
    return names.scored(names.origin.values[names.rows]).take(names.strongest())


def new_tags(questions: Questions, names: Links, words: Sequence[Word]) -> Scores:
    """The words that name no tag, as tags. `words` has one for each row that was followed."""
    rows = np.flatnonzero(names.counts == 0)
    tags = np.array([questions.tag(words[row].spelling) for row in rows], np.int64)
    return Scores(names.origin.posts[rows], tags, names.origin.values[rows])


def words_as_tags(questions: Questions, each_post: Sequence[Mapping[Word, float]]) -> Scores:
    """Scored words, each with a stem of its own, as the tags that they name or else as new ones."""
    origin = Scores.of(
        {node_id(Kind.NAME, word.stem): score for word, score in words.items()}
        for words in each_post
    )
    (names,) = questions.follow(origin, limit=1)
    words = [word for words in each_post for word in words]
    return comb_max(named_tags(names), new_tags(questions, names, words))
