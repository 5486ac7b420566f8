"""Merges and renames as standing rules, and what each did to a post.

The rules are a setting. What one did to a post is in that post's notes, and is forgotten with it.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tagrec.collection.history import Kept
from tagrec.collection.ties import untied
from tagrec.graph.store import State, Store, Transaction
from tagrec.post import distinct, fold

MERGES = "merges"
"""The name of the setting, and the topic of the notes."""

NEVER = "never"
"""The setting that lists the tags that are never suggested, as the user named them."""

Note = dict[str, Any]


class Rule(NamedTuple):
    id: str
    time: str
    tags: list[str]  # those that it does away with
    into: str


class Rules:
    """In the order in which they were made, so each works on what the one before has left."""

    def __init__(self, state: State) -> None:
        self.all = [Rule(**rule) for rule in state.settings.get(MERGES, ())]
        self.banned: Sequence[str] = state.settings.get(NEVER, ())
        self._outcomes: dict[str, str] = {}
        for rule in reversed(self.all):
            self._outcomes |= dict.fromkeys(map(fold, rule.tags), self.outcome(rule.into))

    def outcome(self, tag: str) -> str:
        """What the tag ends up as, folded."""
        return self._outcomes.get(folded := fold(tag), folded)

    def outcomes(self, tags: Iterable[str]) -> set[str]:
        return {*map(self.outcome, tags)}

    def never(self) -> frozenset[str]:
        """A ban follows its tag, and a name that was merged away does not come back as new."""
        gone = (tag for tag, outcome in self._outcomes.items() if tag != outcome)
        return frozenset([*self.outcomes(self.banned), *gone])

    def reapplied(self, kept: Kept) -> Kept:
        """For a post that was away while merges were made or undone."""
        return self.applied(unmerged(kept))

    def applied(self, kept: Kept) -> Kept:
        if self._outcomes and self._outcomes.keys() & map(fold, untied(kept).post.tags):
            for rule in self.all:
                kept = merged(kept, rule)
        return kept


def change_never(store: Store, added: Sequence[str], removed: Sequence[str]) -> list[str]:
    """Gives the tags that are now never suggested."""

    def change(transaction: Transaction) -> list[str]:
        rules = Rules(transaction.state)
        lifted = rules.outcomes(removed)
        never = {t for t in (*rules.banned, *map(fold, added)) if rules.outcome(t) not in lifted}
        transaction.configure(NEVER, sorted(never) or None)
        return sorted(rules.outcomes(never))

    if added or removed:
        return store.write(change)
    rules = store.read(lambda view: Rules(view.state))
    return sorted(rules.outcomes(rules.banned))


def merged(kept: Kept, rule: Rule) -> Kept:
    """Rules work on tags as they were said, and the ledger then ties these to subjects."""
    plain = untied(kept)
    before, folded = plain.post.tags, {*map(fold, rule.tags)}
    after = distinct([rule.into if fold(tag) in folded else tag for tag in before])
    if after == before:
        return kept
    note = {"id": rule.id, "into": rule.into, "before": [*before], "after": [*after]}
    return _with(plain, after, [*notes_of(kept), note])


def unmerged(kept: Kept, rule_id: str | None = None) -> Kept:
    """With its old tags back from one merge, or from all, and with the edits made since."""
    kept = untied(kept)
    undone = [note for note in notes_of(kept) if rule_id in (None, note["id"])]
    tags: Sequence[str] = kept.post.tags
    for note in reversed(undone):
        if [*tags] == note["after"]:
            tags = note["before"]
        else:
            into = fold(note["into"])
            old = [tag for tag in note["before"] if tag in lost(note) or fold(tag) == into]
            tags = distinct([new for tag in tags for new in (old if fold(tag) == into else [tag])])
    others = [note for note in notes_of(kept) if note not in undone]
    return _with(kept, (*tags,), others) if undone else kept


def notes_of(kept: Kept) -> list[Note]:
    notes: list[Note] = kept.notes.get(MERGES, [])
    return notes


def lost(note: Note) -> list[str]:
    return [tag for tag in note["before"] if tag not in note["after"]]


def _with(kept: Kept, tags: tuple[str, ...], notes: list[Note]) -> Kept:
    return kept._replace(post=kept.post.with_tags(tags)).with_notes({MERGES: notes or None})
