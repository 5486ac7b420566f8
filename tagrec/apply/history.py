"""What was written where. It is kept in each post's notes, so it is forgotten with the post."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from tagrec.apply.target import Target
from tagrec.collection.history import APPLIED

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

UNDO = "undo"
"""The topic of the note that holds an `Applied` for each target's key."""


class Applied(NamedTuple):
    tags: list[str]
    # The user chose them, in tagrec, so they need no confirming.
    own: bool
    # Runs are undone from the highest number down. 0 can no longer be undone.
    run: int
    change: Any
    # Saved before the write, so that a crash leaves no tag unaccounted for.
    pending: bool
    # Tags were renamed, not added, and `tags` are all that the item then had.
    renamed: bool = False
    # The entry that this run was written over, which its undo brings back.
    earlier: dict[str, Any] | None = None

    def before(self) -> "Applied | None":
        return Applied(**self.earlier) if self.earlier else None


class History:
    """One target's part of the history."""

    def __init__(self, recommender: "Recommender", target: Target) -> None:
        self._recommender = recommender
        self._key = key = target.key
        self._notes = recommender.annotated(UNDO)
        elsewhere = {id: note for id, note in self._notes.items() if key not in note}
        gone = {*filter(target.was, {old for note in elsewhere.values() for old in note})}
        moved = {id: old for id, note in elsewhere.items() for old in gone & note.keys()}
        for id in target.current(moved):
            self._notes[id][key] = self._notes[id].pop(moved[id])
        self.applied = {id: Applied(**n[key]) for id, n in self._notes.items() if key in n}

    def save(self, changes: Mapping[str, Applied | None]) -> None:
        """Set or remove entries, in one transaction with the marks that keep tags unlearnt."""
        notes = {}
        for id, applied in changes.items():
            note = self._notes.setdefault(id, {})
            if applied:
                self.applied[id], note[self._key] = applied, applied._asdict()
            else:
                self.applied.pop(id, None)
                note.pop(self._key, None)
            tags = {tag for entry in note.values() if not entry["own"] for tag in entry["tags"]}
            notes[id] = {UNDO: note or None, APPLIED: sorted(tags) or None}
        if notes:
            self._recommender.annotate(notes)
