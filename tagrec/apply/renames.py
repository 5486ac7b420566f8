"""What a collection's merges make of the tags in a target. Nothing here writes."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from tagrec.apply.plan import Plan, Proposal
from tagrec.apply.target import Target
from tagrec.collection.history import APPLIED
from tagrec.collection.rules import Rules
from tagrec.errors import NotFoundError
from tagrec.post import Post, distinct, fold
from tagrec.suggestion import Suggestion

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


class Renames:
    def __init__(self, recommender: "Recommender") -> None:
        self._recommender = recommender
        self._rules = Rules(recommender.state).all
        self._outcomes: dict[str, str] = {}

    def outcome(self, tag: str) -> str:
        """What the tag ends up as, in the spelling that the user gave."""
        if tag not in self._outcomes:
            name = tag
            for rule in self._rules:
                name = rule.into if fold(name) in map(fold, rule.tags) else name
            self._outcomes[tag] = name
        return self._outcomes[tag]

    def touch(self, tags: Iterable[str]) -> bool:
        return any(self.outcome(tag) != tag for tag in tags)

    def plan(
        self, target: Target, only: Collection[str], spelt: Callable[[Post, str], Sequence[str]]
    ) -> Plan:
        """`spelt` gives what stands for a new name in a post, or nothing if that cannot be."""
        backlog = {post.id: post for post in target.backlog()}
        if unknown := set(only) - backlog.keys():
            raise NotFoundError(f"{min(unknown)!r} has no merged tag here. See the preview.")
        posts = [backlog[id] for id in dict.fromkeys(only or backlog)]
        # Under a new name, a guess of tagrec's would pass for the user's own tag.
        if guessed := self._recommender.annotated(APPLIED).keys() & {post.id for post in posts}:
            target.problems.append(
                f"Items left out until you --confirm or --undo their tags: {len(guessed):,}."
            )
        plan = Plan(target, untagged=len(posts), renames=True)
        for post in (post for post in posts if post.id not in guessed):
            names = {old: spelt(post, self.outcome(old)) for old in post.tags if self.touch([old])}
            plan.withheld |= {self.outcome(old) for old, new in names.items() if not new}
            if any(new and new[0] != old for old, new in names.items()):
                tags = distinct([new for tag in post.tags for new in names.get(tag) or [tag]])
                plan.proposals.append(Proposal(post, (*(Suggestion(t, 1.0) for t in tags),), True))
        return plan
