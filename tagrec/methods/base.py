"""What every method is. A method scores; it reads a graph and knows no store."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tagrec.graph.store import Record, Store, View
from tagrec.graph.subjects import Subjects
from tagrec.methods import FITTED
from tagrec.methods.variants import forms_of
from tagrec.post import Post, fold
from tagrec.suggestion import Suggestion

USUAL_NUMBER_OF_TAGS = 5


@dataclass(frozen=True)
class Request:
    k: int | None = None  # None: as many as are worth showing
    explain: bool = False
    new_tags: bool = True
    never: frozenset[str] = frozenset()  # folded
    only: frozenset[str] | None = None  # folded; no other tag may be suggested

    def banned(self, post: Post) -> frozenset[str]:
        """The folded tags that must not be suggested: a post's own tags are already chosen."""
        return self.never.union(map(fold, post.tags)) if post.tags else self.never

    def allows(self, post: Post, tag: str) -> bool:
        """Whether the tag is asked for, not banned, and no variant of one that the post has."""
        if self.only is not None and fold(tag) not in self.only:
            return False
        is_apart = forms_of(tag).isdisjoint
        return fold(tag) not in self.never and all(map(is_apart, map(forms_of, post.tags)))


def spare_places(posts: Sequence[Post]) -> int:
    """How many more tags to find than are wanted: each chosen tag may come, and a variant of it."""
    return 2 * max((len(post.tags) for post in posts), default=0)


class Method:
    """One instance serves a Recommender for its whole life, from any thread."""

    name: str
    fits = False  # whether it has a `fit`
    posts_per_thread = 0  # set where threads gain by answering so many posts each
    follows_forgetting = False  # whether it drops a forgotten post from its memory by itself

    def suggest(
        self, view: View, posts: Sequence[Post], request: Request
    ) -> list[list[Suggestion]]:
        """For each post its suggestions, best first, with ties in the same order on any store."""
        raise NotImplementedError

    def prepare(self, store: Store) -> None:
        """Called before each batch of questions, for slow work that should hold no lock."""

    def fit(
        self,
        records: Sequence[Record],
        settings: Mapping[str, Any],
        subjects: Subjects | None = None,
    ) -> Any:
        """Fit to tagged records, oldest first. The result is JSON, and holds no word or tag."""
        raise NotImplementedError

    def fitted(self, settings: Mapping[str, Any]) -> Any:
        """What `fit` last gave for this collection, or None."""
        return settings.get(FITTED + self.name, {}).get("model")
