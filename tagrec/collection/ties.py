"""Ties a post's tags to the subjects of the vocabulary.

A post is stored and counted with its subjects' tags, however it named them. Its notes keep what it
said and the URI that this meant. So a tag follows its subject through a renaming, a source is
compared with what it really said, and removing the vocabulary gives the post its own tags back.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tagrec.collection.history import Kept
from tagrec.graph.subjects import Subjects
from tagrec.post import distinct, fold
from tagrec.subject import Subject

TIES = "ties to subjects"
"""The topic of the notes."""


class Tie(NamedTuple):
    tag: str  # as the post now has it
    said: str
    uri: str


def tied(posts: Sequence[Kept], subjects: Subjects | None) -> list[Kept]:
    """With the tags that the vocabulary now gives their subjects."""
    if not subjects or not posts:
        return [
            untied(kept).with_notes({TIES: None}) if TIES in kept.notes else kept for kept in posts
        ]
    each_post = [*map(ties_of, posts)]
    named = subjects.named(
        name for ties in each_post for tie in ties for name in (tie.said, tie.uri) if name
    )
    return [_tied(kept, ties, named) for kept, ties in zip(posts, each_post, strict=True)]


def untied(kept: Kept) -> Kept:
    """With its tags as they were said. It still knows which subjects they meant."""
    if TIES not in kept.notes:
        return kept
    return _with(kept, [tie._replace(tag=tie.said) for tie in ties_of(kept)])


def ties_of(kept: Kept) -> list[Tie]:
    """In the order of the tags, of which two that were said may have become one."""
    noted: dict[str, list[Tie]] = {}
    for tie in map(Tie._make, kept.notes.get(TIES, ())):
        noted.setdefault(fold(tie.tag), []).append(tie)
    return [tie for tag in kept.post.tags for tie in noted.get(fold(tag)) or [Tie(tag, tag, "")]]


def _tied(kept: Kept, ties: Sequence[Tie], named: Mapping[str, Subject]) -> Kept:
    def followed(tie: Tie) -> Tie:
        subject = named.get(tie.uri) or named.get(tie.said)
        return Tie(subject.tag, tie.said, subject.uri) if subject else Tie(tie.said, tie.said, "")

    return _with(kept, [*map(followed, ties)])


def _with(kept: Kept, ties: Sequence[Tie]) -> Kept:
    tags = distinct([tie.tag for tie in ties])
    changed = {tie.tag for tie in ties if tie.uri or tie.said != tie.tag}
    note = [[*tie] for tie in ties if tie.tag in changed]
    if tags != kept.post.tags:
        kept = kept._replace(post=kept.post.with_tags(tags))
    return kept.with_notes({TIES: note or None})
