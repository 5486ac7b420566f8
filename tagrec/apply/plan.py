"""Choose the tags for a backlog. Nothing here writes, to the target or to the store."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from tagrec.apply.history import Applied, History
from tagrec.apply.target import Target
from tagrec.collection.ledger import Progress
from tagrec.collection.rules import Rules
from tagrec.errors import NotFoundError
from tagrec.evaluation.rehearsal import KINDS, Rehearsal, kind_of, rehearse
from tagrec.evaluation.threshold import Threshold
from tagrec.evaluation.trial import settings_of
from tagrec.explore.lacking import given_in_tagrec, lacking_tags
from tagrec.post import Post, fold
from tagrec.suggestion import Suggestion

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


class Proposal(NamedTuple):
    post: Post
    suggestions: tuple[Suggestion, ...]
    # They are exactly the tags that the user has given this post in tagrec.
    own: bool = False

    @property
    def tags(self) -> list[str]:
        return [suggestion.tag for suggestion in self.suggestions]


@dataclass
class Plan:
    target: Target
    untagged: int  # the number of items that were looked at
    proposals: list[Proposal] = field(default_factory=list)
    # Items that tagrec has tagged before. They are not tagged again until an undo or a confirm.
    rejected: int = 0
    # Tags that were good enough, but that the target lacks or cannot hold.
    withheld: set[str] = field(default_factory=set)
    # Each proposal has all of its item's tags, as merges have renamed them.
    renames: bool = False
    # The items have tags, and the proposals are for more.
    missing: bool = False
    # Unless a confidence was given: the measurement, and what follows for each kind of item.
    rehearsal: Rehearsal | None = None
    thresholds: dict[str, Threshold] = field(default_factory=dict)


def propose(
    recommender: "Recommender",
    target: Target,
    *,
    confidence: float | Rehearsal | None = None,
    k: int = 5,
    new_tags: bool = False,
    method: str | None = None,
    missing: bool = False,
    only: Collection[str] = (),
    progress: Progress = lambda done: None,
) -> Plan:
    """Up to `k` tags for each untagged item or, with `missing`, for each tagged one.

    They score `confidence` or more. Without one it is measured, which takes some seconds, so a
    caller that asks again and again may give an earlier plan's `rehearsal` in its place.
    """
    backlog = {post.id: post for post in target.backlog(tagged=missing)}
    if unknown := set(only) - backlog.keys():
        kind = "tagged" if missing else "untagged"
        raise NotFoundError(f"{min(unknown)!r} is no {kind} item here. The preview has the ids.")
    ids = list(dict.fromkeys(only or backlog))
    applied = History(recommender, target).applied
    taken = {id for id, a in applied.items() if not (a.pending or (missing and a.own))}
    posts = [backlog[id] for id in ids if id not in taken]
    plan = Plan(target, untagged=len(ids), rejected=len(ids) - len(posts), missing=missing)

    choices: dict[str, Any] = {"k": k, "method": method, "new_tags": new_tags}
    # The threshold for missing tags depends on all the items, and `only` must not move it.
    asked = [post for id, post in backlog.items() if id not in taken] if missing else posts
    ask = partial(lacking_tags, recommender) if missing else recommender.suggest_many
    answers = dict(zip(asked, ask(asked, progress=progress, **choices), strict=True))
    own = _own_tags(recommender, posts, applied)
    least: dict[str, float | None] = {}
    if isinstance(confidence, int | float):
        least = dict.fromkeys(KINDS, confidence)
    elif any(post.id not in own for post in posts):
        tagged, settings = recommender.posts(tagged=True), settings_of(recommender)
        plan.rehearsal = confidence or rehearse(tagged, settings, missing=missing, **choices)
        plan.thresholds = plan.rehearsal.thresholds(answers)
        least = {kind: threshold.confidence for kind, threshold in plan.thresholds.items()}

    for post in posts:
        suggestions = [Suggestion(tag, 1.0) for tag in own.get(post.id, ())]
        if not suggestions and (score := least[kind_of(post)]) is not None:
            suggestions = [each for each in answers[post] if each.score >= score]
        if chosen := _writable(plan, post, suggestions, new_tags):
            is_own = {fold(each.tag) for each in chosen} == {*map(fold, own.get(post.id, ()))}
            plan.proposals.append(Proposal(post, chosen, is_own))
    return plan


def _own_tags(
    recommender: "Recommender", posts: Sequence[Post], applied: Mapping[str, Applied]
) -> dict[str, tuple[str, ...]]:
    """The tags that items have in tagrec, and are yet to get in their own place."""
    stored = recommender.store.read(lambda view: view.records([post.id for post in posts]))
    rules, own = Rules(recommender.state), {}
    for post in (post for post in posts if post.id in stored):
        record, written = stored[post.id], applied.get(post.id)
        beside = [*post.tags, *(written.tags if written and not written.pending else ())]
        own[post.id] = given_in_tagrec(record, rules, beside) if post.tags else record.post.tags
    return {id: tags for id, tags in own.items() if tags}


def _writable(
    plan: Plan, post: Post, suggestions: Sequence[Suggestion], create: bool
) -> tuple[Suggestion, ...]:
    """As the target spells them. The others are noted in the plan."""
    chosen: dict[str, Suggestion] = {}
    for suggestion in suggestions:
        if not (tags := plan.target.accepts(post, suggestion.tag, create=create)):
            plan.withheld.add(suggestion.tag)
        for tag in tags:
            chosen.setdefault(fold(tag), suggestion._replace(tag=tag))
    present = {*map(fold, post.tags)}
    return tuple(each for key, each in chosen.items() if key not in present)
