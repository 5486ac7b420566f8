"""The rules for changing a collection: which post replaces which, and what is kept."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any

from xxhash import xxh3_64_intdigest

from tagrec.errors import NotFoundError
from tagrec.graph.batches import write_in_batches
from tagrec.graph.store import Record, State, Store, Transaction
from tagrec.post import Post, fold

Progress = Callable[[int], object]
"""Told how many more posts are done."""

_Known = Mapping[str, Mapping[Post, bytes]]  # terms found ahead, by text settings and post

APPLIED = "applied"
"""The topic of the note that lists tags which tagrec wrote and the user has not confirmed."""


@dataclass(frozen=True)
class Learnt:
    """What became of the posts given to `learn`. `untagged` overlaps the other three."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    untagged: int = 0

    @property
    def posts(self) -> int:
        return self.added + self.replaced + self.unchanged


def learn(
    store: Store,
    posts: Sequence[Post],
    imported: bool,
    progress: Progress,
    find_terms: Callable[[Sequence[Post], str], Mapping[Post, bytes]] | None = None,
) -> tuple[Learnt, State]:
    """Also gives the state that the last write began from.

    `find_terms` analyses the posts elsewhere, under given text settings, before any lock.
    """
    outcomes: Counter[str] = Counter(untagged=sum(not post.tags for post in posts))
    posts = with_ids(posts)
    if imported and all(post.time for post in posts) and len({p.id for p in posts}) == len(posts):
        posts.sort(key=attrgetter("time"))  # Exports list the newest first.
    known = {}
    if find_terms:
        settings = store.read(lambda view: view.state.text_settings)
        known[settings] = find_terms(posts, settings)
    work = partial(_learn, imported=imported, known=known)
    state = State()
    for done, (counted, state) in write_in_batches(store, posts, work):  # noqa: B007
        outcomes += counted
        progress(done)
    return Learnt(**outcomes), state


def forget(store: Store, ids: Sequence[str]) -> int:
    def remove(transaction: Transaction, batch: Sequence[str]) -> int:
        old = [*transaction.records(batch).values()]
        if old:
            transaction.replace(old, [])
        return len(old)

    return sum(removed for _, removed in write_in_batches(store, [*dict.fromkeys(ids)], remove))


def revise(store: Store, ids: Sequence[str], change: Callable[[Record], Record]) -> int:
    """Change stored posts or their notes in one transaction. Returns how many changed."""
    return store.write(partial(_revise, ids=ids, change=change))


def revise_each(
    store: Store,
    ids: Sequence[str],
    change: Callable[[Record], Record],
    progress: Progress = lambda done: None,
) -> int:
    """Like `revise`, for any number of posts: in as many transactions as they need."""
    total = 0
    for done, changed in write_in_batches(store, ids, partial(_revise, change=change)):
        total += changed
        progress(done)
    return total


def annotate(store: Store, notes: Mapping[str, Mapping[str, Any]]) -> None:
    def work(transaction: Transaction) -> None:
        records = transaction.records([*notes])
        if missing := notes.keys() - records.keys():
            raise NotFoundError(f"There is no post {min(missing)!r}. Learn it first.")
        _save(transaction, ((old, with_notes(old, notes[key])) for key, old in records.items()))

    store.write(work)


def with_notes(record: Record, notes: Mapping[str, Any]) -> Record:
    """The record with these topics set, or removed where the value is None."""
    merged = {**record.notes, **notes}
    return record._replace(notes={k: value for k, value in merged.items() if value is not None})


def with_ids(posts: Iterable[Post]) -> list[Post]:
    """Give each post an id. Different posts that would get the same one are numbered."""
    identified = []
    rivals: dict[str, dict[Post, str]] = {}
    for post in posts:
        if not post.id:
            natural = post.natural_id()
            ids = rivals.setdefault(natural, {})
            own = ids.setdefault(post, f"{natural}-{len(ids) + 1}" if ids else natural)
            post = replace(post, id=own)
        identified.append(post)
    return identified


def _revise(
    transaction: Transaction, ids: Sequence[str], change: Callable[[Record], Record]
) -> int:
    # A store gives records in any order, and changed posts are stored again in this one.
    stored = sorted(transaction.records(ids).values(), key=attrgetter("position"))
    return _save(transaction, ((old, change(old)) for old in stored))


def _learn(
    transaction: Transaction, posts: Sequence[Post], imported: bool, known: _Known
) -> tuple[Counter[str], State]:
    is_empty = not transaction.state.posts
    stored = {} if is_empty else transaction.records([*{post.id for post in posts}])
    latest: dict[str, Record] = {}
    outcomes: Counter[str] = Counter()
    for post in posts:
        old = latest.get(post.id) or stored.get(post.id)
        new = _import(old, post) if imported else _edit(old, post)
        latest[post.id] = new
        outcomes["added" if not old else "unchanged" if old.post == new.post else "replaced"] += 1
    _save(transaction, ((stored.get(key), new) for key, new in latest.items()), known)
    return outcomes, transaction.state


def _edit(old: Record | None, post: Post) -> Record:
    return old._replace(post=post) if old else Record(post)


def _import(old: Record | None, post: Post) -> Record:
    if old and APPLIED in old.notes:
        applied = {*map(fold, old.notes[APPLIED])}
        post = replace(post, tags=tuple(tag for tag in post.tags if fold(tag) not in applied))
    fingerprint = xxh3_64_intdigest(post.dumps()) >> 1
    if not old:
        return Record(post, imported=fingerprint)
    if old.imported == fingerprint:
        return old  # The source has not changed, so any edit made here stands.
    if not post.tags:
        post = replace(post, tags=old.post.tags)
    return old._replace(post=post, imported=fingerprint)


def _save(
    transaction: Transaction,
    pairs: Iterable[tuple[Record | None, Record]],
    known: _Known | None = None,
) -> int:
    """Store each new record in place of its old one, and count it anew only if it must be."""
    state = transaction.state
    settings = state.text_settings
    old_records, new_records, amended = [], [], []
    for old, new in pairs:
        if not old or old.post != new.post or old.counted_with != settings:
            new_records.append(new)
            if old:
                old_records.append(old)
        elif old != new:
            amended.append(new)
    if amended:
        transaction.amend(amended)
    if new_records:
        terms = _terms([new.post for new in new_records], state, (known or {}).get(settings))
        counted = [
            Record(new.post, packed, settings, new.imported, new.notes)
            for new, packed in zip(new_records, terms, strict=True)
        ]
        transaction.replace(old_records, counted)
    return len(amended) + len(new_records)


def _terms(posts: Sequence[Post], state: State, known: Mapping[Post, bytes] | None) -> list[bytes]:
    found = [*map(known.get, posts)] if known else [None] * len(posts)
    missing = [post for post, terms in zip(posts, found, strict=True) if terms is None]
    fresh = iter(state.analyser.counted(missing) if missing else ())
    return [next(fresh) if terms is None else terms for terms in found]
