"""The tags that tagged posts probably lack, and those that the user has said they do not."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tagrec.collection.history import Kept
from tagrec.collection.rules import Rules
from tagrec.errors import NotFoundError
from tagrec.graph.store import Record, Transaction, annotate
from tagrec.post import Post, fold
from tagrec.suggestion import Suggestion

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

DECLINED = "declined"
"""The topic of the note that lists the tags which are not to be offered for a post again."""


def lacking_tags(
    recommender: "Recommender", posts: Sequence[Post], **choices: Any
) -> list[list[Suggestion]]:
    """For each post, tags that neither it nor its stored version has or has had."""
    rules = Rules(recommender.state)
    stored = recommender.store.read(lambda view: view.records([post.id for post in posts]))
    answers = recommender.suggest_many(posts, chosen=True, **choices)
    lacking = []
    for post, answer in zip(posts, answers, strict=True):
        known = rules.outcomes([*post.tags, *_considered(stored.get(post.id))])
        lacking.append([each for each in answer if rules.outcome(each.tag) not in known])
    return lacking


def decline(recommender: "Recommender", tags: Mapping[str, Sequence[str]]) -> None:
    """Never offer these tags to the posts of these ids again."""

    def work(transaction: Transaction) -> None:
        records = transaction.records([*tags])
        if unknown := tags.keys() - records.keys():
            raise NotFoundError(f"There is no post {min(unknown)!r}.")
        before = {id: record.notes.get(DECLINED, ()) for id, record in records.items()}
        notes = {id: {DECLINED: sorted({*before[id], *map(fold, tags[id])})} for id in tags}
        annotate(transaction, notes)

    if tags:
        recommender.store.write(work)


def given_in_tagrec(record: Record, rules: Rules, beside: Iterable[str]) -> tuple[str, ...]:
    """The post's tags that came from no import, and are not among those `beside` it."""
    said = (tag for origin in Kept.of(record).imported for tag in origin.said.tags)
    known = rules.outcomes([*said, *beside])
    return tuple(tag for tag in record.post.tags if rules.outcome(tag) not in known)


def _considered(record: Record | None) -> list[str]:
    """A tag that a source has and the post lacks was taken off it by the user."""
    if not record:
        return []
    said = (tag for origin in Kept.of(record).origins for tag in origin.said.tags)
    return [*record.post.tags, *said, *record.notes.get(DECLINED, ())]
