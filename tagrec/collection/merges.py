"""Merging and renaming tags, with undo."""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from tagrec.collection import ledger
from tagrec.collection.history import Kept
from tagrec.collection.rules import MERGES, Note, Rule, Rules, lost, merged, notes_of, unmerged
from tagrec.collection.ties import ties_of
from tagrec.errors import ConflictError, InputError, NotFoundError
from tagrec.graph.store import Selection, Store, Transaction, scan
from tagrec.graph.subjects import subjects_of
from tagrec.post import Post, fold


@dataclass(frozen=True)
class Merge:
    id: str
    time: str
    tags: list[str]  # those that it did away with
    into: str
    posts: int


class Merges:
    """A collection's merges. Each stands as a rule for later imports, until it is undone."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def merge(self, tags: Sequence[str], into: str) -> Merge:
        """Write `into` in place of these tags on every post. With one tag, that is a rename."""
        if not (names := Post.from_json({"tags": [into]}).tags):
            raise InputError("Give the name that the tags should get.")
        into, *tags = self._as_stored([names[0], *tags])
        folded = {*map(fold, tags)}
        ties = {t for kept in self._having(tags) for t in ties_of(kept) if fold(t.tag) in folded}
        if not ties:
            raise NotFoundError(f"No post has the tag {' or '.join(map(repr, tags[:3]))}.")
        if not (spellings := {name for tie in ties if tie.tag != into for name in tie if name}):
            raise ConflictError(f"Every post already has it as {into!r}. Give another name.")
        rule = Rule(secrets.token_hex(4), datetime.now(UTC).isoformat(), sorted(spellings), into)
        # The rule comes first, so that an import that runs meanwhile leaves no post out.
        self._store.write(lambda transaction: _set_rule(transaction, rule.id, rule))
        ids = [*{kept.post.id: None for kept in self._having(tags)}]
        changed = ledger.revise_each(self._store, ids, partial(merged, rule=rule))
        self._store.settle()
        return Merge(*rule, changed)

    def history(self) -> list[Merge]:
        """The merges that stand, the latest first."""
        posts = Counter(note["id"] for kept in self._merged() for note in notes_of(kept))
        return [Merge(*rule, posts[rule.id]) for rule in reversed(self._rules())]

    def undo(self, merge_id: str) -> int:
        """Give the posts their old tags back, keeping edits made since. Returns how many."""
        if not any(rule.id == merge_id for rule in self._rules()):
            raise NotFoundError(f"There is no merge {merge_id[:20]!r} to undo.")
        ids = []
        for kept in self._merged():
            for index, note in enumerate(notes := notes_of(kept)):
                if note["id"] == merge_id:
                    _check_not_built_on(note, notes[index + 1 :])
                    ids.append(kept.post.id)
        changed = ledger.revise_each(self._store, ids, partial(unmerged, rule_id=merge_id))
        # The rule goes last, so that an undo that was cut short can be run again.
        self._store.write(lambda transaction: _set_rule(transaction, merge_id, None))
        self._store.settle()
        return changed

    def _rules(self) -> list[Rule]:
        return Rules(self._store.read(lambda view: view.state)).all

    def _as_stored(self, tags: Sequence[str]) -> list[str]:
        named = self._store.read(lambda view: (s := subjects_of(view)) and s.named(tags)) or {}
        return [named[tag].tag if tag in named else tag for tag in tags]

    def _having(self, tags: Iterable[str]) -> Iterator[Kept]:
        analyser = self._store.read(lambda view: view.state.analyser)
        for tag in dict.fromkeys(map(analyser.tag_id, tags)):
            yield from (Kept(r.post, r.notes) for r in scan(self._store, Selection(tag=tag)))

    def _merged(self) -> Iterator[Kept]:
        noted = scan(self._store, Selection(noted=True))
        return (Kept(record.post, record.notes) for record in noted if MERGES in record.notes)


def _set_rule(transaction: Transaction, rule_id: str, rule: Rule | None) -> None:
    rules = [other for other in Rules(transaction.state).all if other.id != rule_id]
    transaction.configure(MERGES, [each._asdict() for each in (*rules, rule) if each] or None)


def _check_not_built_on(note: Note, later_notes: list[Note]) -> None:
    for later in later_notes:
        if _touched(note) & _touched(later):
            raise ConflictError(
                f"A later merge into {later['into']!r} builds on this one. Undo that first."
            )


def _touched(note: Note) -> set[str]:
    return {*map(fold, [note["into"], *lost(note)])}
