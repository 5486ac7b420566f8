"""Merging and renaming tags, with undo.

What a merge did to a post is kept in that post's notes, so it is forgotten with the post.
"""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from tagrec.collection import ledger
from tagrec.errors import ConflictError, InputError, NotFoundError
from tagrec.graph.store import Record, Selection, scan
from tagrec.post import Post, fold
from tagrec.recommender import Recommender

_TOPIC = "merges"


@dataclass(frozen=True)
class Merge:
    id: str
    time: str
    tags: list[str]  # those that it did away with
    into: str
    posts: int


def merge(recommender: Recommender, tags: Sequence[str], into: str) -> Merge:
    """Write `into` in place of these tags on every post. With one tag, that is a rename."""
    if not (names := Post.from_json({"tags": [into]}).tags):
        raise InputError("Give the name that the tags should get.")
    into = names[0]
    analyser = recommender.state.analyser
    ids = {
        record.post.id: None
        for tag in dict.fromkeys(map(analyser.tag_id, tags))
        for record in scan(recommender.store, Selection(tag=tag))
    }
    if not ids:
        raise NotFoundError(f"No post has the tag {' or '.join(map(repr, tags[:3]))}.")
    note = {"id": secrets.token_hex(4), "time": datetime.now(UTC).isoformat(), "into": into}
    _revise(recommender, [*ids], partial(_merged, folded={*map(fold, tags)}, note=note))
    done = next((done for done in history(recommender) if done.id == note["id"]), None)
    if not done:
        raise ConflictError(f"Every post already has it as {into!r}. Give another name.")
    return done


def history(recommender: Recommender) -> list[Merge]:
    """The merges that can still be undone, the latest first."""
    by_id: dict[str, list[dict[str, Any]]] = {}
    for notes in recommender.annotated(_TOPIC).values():
        for note in notes:
            by_id.setdefault(note["id"], []).append(note)
    merges = [
        Merge(
            id=merge_id,
            time=notes[0]["time"],
            tags=sorted({tag for note in notes for tag in _lost(note)}),
            into=notes[0]["into"],
            posts=len(notes),
        )
        for merge_id, notes in by_id.items()
    ]
    return sorted(merges, key=lambda done: done.time, reverse=True)


def undo(recommender: Recommender, merge_id: str) -> int:
    """Give the posts their old tags back, keeping edits made since. Returns how many there were."""
    ids = []
    for post_id, notes in recommender.annotated(_TOPIC).items():
        for index, note in enumerate(notes):
            if note["id"] == merge_id:
                _check_not_built_on(note, notes[index + 1 :])
                ids.append(post_id)
    if not ids:
        raise NotFoundError(f"There is no merge {merge_id[:20]!r} to undo.")
    return _revise(recommender, ids, partial(_unmerged, merge_id=merge_id))


def _revise(recommender: Recommender, ids: list[str], change: Callable[[Record], Record]) -> int:
    store = recommender.store
    changed = ledger.revise_each(store, ids, change)
    store.settle()
    return changed


def _merged(record: Record, folded: set[str], note: dict[str, str]) -> Record:
    before = record.post.tags
    after = _distinct([note["into"] if fold(tag) in folded else tag for tag in before])
    if after == before:
        return record
    notes = [*record.notes.get(_TOPIC, []), {**note, "before": [*before], "after": [*after]}]
    return _with(record, after, notes)


def _unmerged(record: Record, merge_id: str) -> Record:
    notes = record.notes.get(_TOPIC, [])
    tags: Sequence[str] = record.post.tags
    for note in (note for note in notes if note["id"] == merge_id):
        if [*tags] == note["after"]:
            tags = note["before"]
        else:
            into = fold(note["into"])
            old = [tag for tag in note["before"] if tag in _lost(note) or fold(tag) == into]
            tags = [new for tag in tags for new in (old if fold(tag) == into else [tag])]
    return _with(record, _distinct(tags), [note for note in notes if note["id"] != merge_id])


def _check_not_built_on(note: dict[str, Any], later_notes: list[dict[str, Any]]) -> None:
    for later in later_notes:
        if _touched(note) & _touched(later):
            raise ConflictError(
                f"A later merge into {later['into']!r} builds on this one. Undo that first."
            )


def _touched(note: dict[str, Any]) -> set[str]:
    return {*map(fold, [note["into"], *_lost(note)])}


def _lost(note: dict[str, Any]) -> list[str]:
    return [tag for tag in note["before"] if tag not in note["after"]]


def _distinct(tags: Sequence[str]) -> tuple[str, ...]:
    return Post.from_json({"tags": tags}).tags


def _with(record: Record, tags: tuple[str, ...], notes: list[dict[str, Any]]) -> Record:
    retagged = record._replace(post=replace(record.post, tags=tags))
    return ledger.with_notes(retagged, {_TOPIC: notes or None})
