"""The tags that tagged posts probably lack, and those that the user has said they do not."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from tagrec.collection.history import Kept
from tagrec.collection.rules import Rules
from tagrec.errors import LimitError, NotFoundError
from tagrec.graph.store import Record, Selection, Transaction, annotate
from tagrec.post import Post, fold
from tagrec.suggestion import Suggestion

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

DECLINED = "declined"
"""The topic of the note that lists the tags which are not to be offered for a post again."""

_LIKELY = 0.5
_MOST_TAGS = 5
_MOST_DECLINED = 2_000
_POSTS_AT_ONCE = 100
_TEXT_AT_ONCE = 500_000  # characters


class Lacking(NamedTuple):
    post: Post
    tags: list[str]
    declined: list[str]


class Findings(NamedTuple):
    lacking: list[Lacking]  # the likeliest first
    examined: int
    following: int | None  # the `after` of the next page, if there may be one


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


def look_through(recommender: "Recommender", after: int | None = None) -> Findings:
    """The posts that lack a tag, of a page of tagged posts that is quick to ask about."""
    page = Selection(tagged=True, newest_first=True, after=after, limit=_POSTS_AT_ONCE)
    records = recommender.store.read(lambda view: view.select(page))
    lengths = accumulate((len(record.post.text) for record in records), initial=0)
    examined = [r for r, before in zip(records, lengths, strict=False) if before < _TEXT_AT_ONCE]
    answers = lacking_tags(recommender, [r.post for r in examined], k=_MOST_TAGS, new_tags=False)
    likely = [[each for each in answer if each.score >= _LIKELY] for answer in answers]
    pairs = [pair for pair in zip(examined, likely, strict=True) if pair[1]]
    found = [
        Lacking(record.post, [each.tag for each in tags], record.notes.get(DECLINED, []))
        for record, tags in sorted(pairs, key=lambda pair: -pair[1][0].score)
    ]
    is_last = len(examined) == len(records) < _POSTS_AT_ONCE
    return Findings(found, len(examined), None if is_last else examined[-1].position)


def decline(
    recommender: "Recommender", tags: Mapping[str, Sequence[str]], again: Sequence[str] = ()
) -> None:
    """Offer these tags to the posts of these ids no more, and offer them the others `again`."""

    def work(transaction: Transaction) -> None:
        records = transaction.records([*tags])
        if unknown := tags.keys() - records.keys():
            raise NotFoundError(f"There is no post {min(unknown)[:80]!r}.")
        declined = {
            id: {*record.notes.get(DECLINED, ()), *map(fold, tags[id])} - {*map(fold, again)}
            for id, record in records.items()
        }
        if any(len(some) > _MOST_DECLINED for some in declined.values()):
            raise LimitError(f"A post may have {_MOST_DECLINED:,} tags that are declined for it.")
        annotate(transaction, {id: {DECLINED: sorted(declined[id]) or None} for id in declined})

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
