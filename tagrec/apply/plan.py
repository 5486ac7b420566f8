"""Choose the tags for a backlog. Nothing here writes, to the target or to the store."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tagrec.apply.history import History
from tagrec.apply.target import Target
from tagrec.collection.ledger import Progress
from tagrec.errors import NotFoundError
from tagrec.post import Post, fold
from tagrec.suggestion import TRUSTED_SCORE, Suggestion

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
    untagged: int
    proposals: list[Proposal] = field(default_factory=list)
    # Items from which the user has removed what tagrec wrote. They are not tagged again.
    rejected: int = 0
    # Tags that were good enough, but that the target lacks or cannot hold.
    withheld: set[str] = field(default_factory=set)
    # Each proposal has all of its item's tags, as merges have renamed them.
    renames: bool = False


def propose(
    recommender: "Recommender",
    target: Target,
    *,
    confidence: float = TRUSTED_SCORE,
    k: int = 5,
    new_tags: bool = False,
    method: str | None = None,
    only: Collection[str] = (),
    progress: Progress = lambda done: None,
) -> Plan:
    """Up to `k` tags that score `confidence` or more, for each untagged item or `only` some."""
    backlog = {post.id: post for post in target.backlog()}
    if unknown := set(only) - backlog.keys():
        raise NotFoundError(f"{min(unknown)!r} is no untagged item here. The preview has the ids.")
    ids = list(dict.fromkeys(only or backlog))
    applied = History(recommender, target).applied
    posts = [backlog[id] for id in ids if id not in applied or applied[id].pending]
    plan = Plan(target, untagged=len(ids), rejected=len(ids) - len(posts))
    stored = recommender.store.read(lambda view: view.records(ids))
    answers = recommender.suggest_many(
        posts, k=k, method=method, new_tags=new_tags, progress=progress
    )
    for post, answer in zip(posts, answers, strict=True):
        own = stored[post.id].post.tags if post.id in stored else ()
        chosen: dict[str, Suggestion] = {}
        for suggestion in [Suggestion(tag, 1.0) for tag in own] or answer:
            if suggestion.score < confidence:
                continue
            if not (tags := target.accepts(post, suggestion.tag, create=new_tags)):
                plan.withheld.add(suggestion.tag)
            for tag in tags:
                chosen.setdefault(fold(tag), suggestion._replace(tag=tag))
        if chosen:
            is_own = chosen.keys() == set(map(fold, own))
            plan.proposals.append(Proposal(post, tuple(chosen.values()), is_own))
    return plan
