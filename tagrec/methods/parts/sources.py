"""Where a post enters the graph, and the tags that one edge leads to from there."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tagrec.analysis.clues import resource_of
from tagrec.analysis.kinds import EVERY_POST, Kind, node_id
from tagrec.analysis.terms import Analyser
from tagrec.analysis.words import Word
from tagrec.methods.parts.mergers import comb_max
from tagrec.methods.parts.questions import Links, Questions, starts
from tagrec.methods.parts.scores import Scores


def popular_tags(questions: Questions) -> Scores:
    """The share of all posts that have each tag."""
    (edges,) = questions.follow(everyone(len(questions.posts)), limit=questions.depth)
    return edges.confidences()


def resource_tags(questions: Questions) -> Scores:
    """The share of the resource's posts that have each tag."""
    (edges,) = questions.follow(resources(questions))
    return edges.confidences()


def everyone(posts: int) -> Scores:
    return Scores.of([{EVERY_POST: 1}] * posts)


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


def tags_as_words(analyser: Analyser, tags: Iterable[str]) -> list[Word]:
    """Each tag with the stem that names it."""
    return [Word(tag, analyser.tag_names[tag].whole) for tag in tags]


def named_tags(names: Links) -> Scores:
    """The tags that the words name, each with its word's score."""
    return names.scored(names.origin.values[names.rows])


def new_tags(questions: Questions, words: Scores, spelt: Sequence[Sequence[Word]]) -> Scores:
    """Words that name no tag, as tags in the spelling of their posts."""
    spellings = {
        (post, node_id(Kind.NAME, word.stem)): word.spelling
        for post in {*words.posts.tolist()}
        for word in reversed(spelt[post])
    }
    rows = zip(words.posts.tolist(), words.as_kind(Kind.NAME).nodes.tolist(), strict=True)
    tags = np.array([questions.tag(spellings[row]) for row in rows], np.int64)
    return Scores(words.posts, tags, words.values)


def words_as_tags(questions: Questions, each_post: Sequence[Mapping[Word, float]]) -> Scores:
    """Each word, no two with one stem, as the most used tag that it names, or as a new tag."""
    origin = Scores.of(
        {node_id(Kind.NAME, word.stem): score for word, score in words.items()}
        for words in each_post
    )
    (names,) = questions.follow(origin, limit=1)
    unknown = new_tags(questions, origin.where(names.counts == 0), [*map(list, each_post)])
    return comb_max(named_tags(names), unknown)
