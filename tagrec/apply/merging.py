"""Write a collection's merges and renames back to a file or a folder of notes."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tagrec.apply.files import Edited, Files
from tagrec.apply.plan import Plan, Proposal
from tagrec.collection.history import APPLIED
from tagrec.collection.identity import sign_of_row
from tagrec.collection.rules import Rules
from tagrec.errors import NotFoundError
from tagrec.formats import EditableFile, ReadOptions, with_renamed_tags
from tagrec.post import Post, distinct, fold
from tagrec.suggestion import Suggestion

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


class Merging(Files):
    """Its backlog is the items that still have a tag which a merge did away with."""

    def __init__(
        self, recommender: "Recommender", path: str | Path, options: ReadOptions | None = None
    ) -> None:
        super().__init__(recommender, path, options)
        self._rules = Rules(recommender.state).all
        self._outcomes: dict[str, str] = {}

    def propose(self, recommender: "Recommender", only: Collection[str] = ()) -> Plan:
        backlog = {post.id: post for post in self.backlog()}
        if unknown := set(only) - backlog.keys():
            raise NotFoundError(f"{min(unknown)!r} has no merged tag here. See the preview.")
        posts = [backlog[id] for id in dict.fromkeys(only or backlog)]
        # Under a new name, a guess of tagrec's would pass for the user's own tag.
        if guessed := recommender.annotated(APPLIED).keys() & {post.id for post in posts}:
            self.problems.append(
                f"Items left out until you --confirm or --undo their tags: {len(guessed):,}."
            )
        plan = Plan(self, untagged=len(posts), renames=True)
        for post in (post for post in posts if post.id not in guessed):
            wanted = {tag: self._outcome(tag) for tag in post.tags if self._outcome(tag) != tag}
            names = {old: new for old in wanted for new in self._spelt(post, wanted[old])}
            plan.withheld |= {wanted[old] for old in wanted.keys() - names.keys()}
            if names := {old: new for old, new in names.items() if new != old}:
                tags = distinct([names.get(tag, tag) for tag in post.tags])
                plan.proposals.append(Proposal(post, (*(Suggestion(t, 1.0) for t in tags),), True))
        return plan

    def _is_wanted(self, post: Post, tagged: bool) -> bool:
        return any(self._outcome(tag) != tag for tag in post.tags)

    def _edited(self, file: EditableFile, tags: Mapping[int, Sequence[str]]) -> Edited:
        """One post may stand in several rows, and each of them is changed."""
        posts = file.reading.posts
        rows: dict[object, list[int]] = {}
        for index, post in enumerate(posts):
            rows.setdefault(sign_of_row(post), []).append(index)
        alike = {place: rows[sign_of_row(posts[place])] for place in tags}
        names = {i: self._new_names(posts[i], tags[place]) for place in tags for i in alike[place]}
        data, made = with_renamed_tags(file, {i: some for i, some in names.items() if some})
        splices = {place: [s for i in alike[place] for s in made.get(i, ())] for place in tags}
        return data, {place: some for place, some in splices.items() if some}

    def _new_names(self, post: Post, planned: Sequence[str]) -> dict[str, str]:
        names = {}
        for old in (tag for tag in post.tags if tag not in planned):
            spellings = [self._outcome(old), *self._spellings.of(self._outcome(old))]
            if new := next((s for s in spellings if fold(s) in map(fold, planned)), None):
                names[old] = new
        return {old: new for old, new in names.items() if self._outcome(old) != old}

    def _spelt(self, post: Post, new: str) -> tuple[str, ...]:
        """The name that the user gave if it can be written, else the notes' spelling of it."""
        return (new,) if self._holds(post, new) else self.accepts(post, new, create=True)

    def _outcome(self, tag: str) -> str:
        if tag not in self._outcomes:
            name = tag
            for rule in self._rules:
                name = rule.into if fold(name) in map(fold, rule.tags) else name
            self._outcomes[tag] = name
        return self._outcomes[tag]
