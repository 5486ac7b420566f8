"""What an import did."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tagrec.collection.ledger import Learnt
from tagrec.formats import Reading
from tagrec.post import Post

_TITLE_LENGTH = 200


@dataclass(frozen=True)
class Change:
    """A stored post that an import changed or took away, or would have changed but for an edit."""

    id: str
    title: str
    fields: Sequence[str]

    @classmethod
    def of(cls, post: Post, fields: Sequence[str] = ()) -> "Change":
        return cls(post.id, (post.title or post.url or post.text)[:_TITLE_LENGTH], fields)


@dataclass
class Tally:
    """What some of an import's batches did. The counts are named as in `Imported`."""

    counts: Counter[str] = field(default_factory=Counter)
    changed: list[Change] = field(default_factory=list)
    removed: list[Change] = field(default_factory=list)
    conflicts: list[Change] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.changed += other.changed
        self.removed += other.removed
        self.conflicts += other.conflicts


@dataclass(frozen=True)
class Imported(Learnt):
    id: str = field(default="", compare=False)  # what undoes it; empty if it changed nothing
    forgotten: int = 0  # gone from a mirror, and so from the collection
    missing: int = 0  # gone from the source, but kept
    kept_out: int = 0  # forgotten earlier, and left so
    changed: list[Change] = field(default_factory=list, compare=False)
    removed: list[Change] = field(default_factory=list, compare=False)
    conflicts: list[Change] = field(default_factory=list, compare=False)
    # What the readers made of each file or folder, by name, without the posts.
    readings: list[tuple[str, Reading]] = field(default_factory=list, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        readings = [reading for _, reading in self.readings]
        problems = [warning for reading in readings for warning in reading.warnings]
        problems += [f"Skipped {row}" for reading in readings for row in reading.skipped]
        return {
            "format": ", ".join(dict.fromkeys(reading.format for reading in readings)),
            "posts": self.posts,
            "skipped": sum(len(reading.skipped) for reading in readings),
            "problems": problems,
            "choices": [choice for reading in readings for choice in reading.choices()],
            **{name: value for name, value in vars(self).items() if name != "readings"},
        }
