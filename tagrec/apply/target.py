"""What `apply` needs from a place where tags live."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from tagrec.collection.imports.delivery import Delivery
from tagrec.errors import TagrecError
from tagrec.post import Post

if TYPE_CHECKING:
    from tagrec.apply.history import Applied

EDITED = "It was edited in the meantime."

Tags = Mapping[str, Sequence[str]]
"""Tags by post id."""


class LeftAloneError(TagrecError):
    """One file or item was not changed. The others can go on."""


@dataclass
class Outcome:
    """The tags that were written, removed or confirmed, and why other items were not, by id."""

    done: dict[str, tuple[str, ...]] = field(default_factory=dict)
    edited: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)

    def leave(self, ids: Collection[str], reason: str) -> None:
        (self.edited if reason == EDITED else self.failed).update(dict.fromkeys(ids, reason))


class Edit(NamedTuple):
    """One atomic change, ready to be made."""

    # For each post, the JSON that `revert` will need.
    changes: Mapping[str, Any]
    # Makes the change and gives the tags that the posts gained, or raises LeftAloneError.
    commit: Callable[[], Tags]


class Target(Protocol):
    # The same for every spelling of one path or address.
    key: str
    # What could not be read, and so is not in the backlog.
    problems: list[str]

    def backlog(self, *, tagged: bool = False) -> list[Post]:
        """The untagged posts, or the `tagged`, that are not forgotten, with their ids in tagrec."""

    def current(self, ids: Collection[str]) -> dict[str, Post]:
        """Those of these posts that are here, as they are at this moment."""

    def delivery(self, ids: Collection[str]) -> Delivery:
        """At least these posts as they were last read, for the store to learn."""

    def was(self, key: str) -> bool:
        """Whether the target of this key is gone, so that this may be it under a new name."""

    def accepts(self, post: Post, tag: str, *, create: bool) -> tuple[str, ...]:
        """The tags that a post gains with this one; none if it cannot be written here."""

    def edits(self, tags: Tags, outcome: Outcome) -> Iterator[Edit]:
        """The edits that add these tags to posts that are still as `backlog` gave them."""

    def revert(self, applied: Mapping[str, "Applied"], outcome: Outcome) -> Iterator[int]:
        """Undo the edits of posts that are still as they were left. Yields amounts of progress."""
