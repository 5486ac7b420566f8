"""Every change to posts goes through here, and is counted into the graph only if it must be."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

from tagrec import limits
from tagrec.collection.history import Kept
from tagrec.collection.ties import tied
from tagrec.graph.batches import write_in_batches
from tagrec.graph.store import Finder, Record, State, Store, Transaction
from tagrec.graph.subjects import subjects_of
from tagrec.post import Post

Progress = Callable[[int], object]
"""Told how many more posts are done."""

KnownTerms = Mapping[str, Mapping[Post, bytes]]  # by text settings and post

_NUMBERED_LENGTH = limits.ID_LENGTH - 10  # leaves room for the number


class Job(NamedTuple):
    """How to write posts. The two functions take some of the items, and may run in any process."""

    items: Sequence[Any]
    posts_of: Callable[[Sequence[Any]], Sequence[Post]]
    work: Callable[..., Any]  # given a transaction, a batch, and the terms that are `known`
    is_stateful: bool = False  # whether `work` sees what this process made of earlier batches

    def write(self, store: Store, known: KnownTerms | None = None) -> Iterator[tuple[int, Any]]:
        """Gives each batch's size and result."""
        return write_in_batches(store, self.items, partial(self.work, known=known or {}))


class Workers(Protocol):
    def write(self, store: Store, job: Job) -> Iterator[tuple[int, Any]]:
        """As `job.write`, with as much of the work as can be done elsewhere."""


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


class Draft:
    """The changes of one transaction. A post may be changed several times before they are saved."""

    def __init__(self, transaction: Transaction, ids: Iterable[str] = ()) -> None:
        self._transaction = transaction
        self._stored: dict[str, Record] = {}
        self._changed: dict[str, Kept | None] = {}
        if transaction.state.posts:
            self.include(transaction.records([*dict.fromkeys(ids)]).values())

    def include(self, records: Iterable[Record]) -> None:
        # A store gives records in any order, and changed posts are stored again in this one.
        self._stored |= {r.post.id: r for r in sorted(records, key=attrgetter("position"))}

    def stored_ids(self) -> list[str]:
        return [*self._stored]

    def get(self, post_id: str) -> Kept | None:
        if post_id in self._changed:
            return self._changed[post_id]
        return Kept.of(self._stored[post_id]) if post_id in self._stored else None

    def put(self, kept: Kept) -> None:
        self._changed[kept.post.id] = kept

    def remove(self, post_id: str) -> None:
        self._changed[post_id] = None

    def save(self, known: KnownTerms | None = None) -> int:
        """Returns how many records changed. From here on, `get` gives posts as they are stored."""
        staying = tied([*filter(None, self._changed.values())], subjects_of(self._transaction))
        self._changed |= {kept.post.id: kept for kept in staying}
        state = self._transaction.state
        settings = state.text_settings
        removed, uncounted, amended = [], [], []
        for post_id, kept in self._changed.items():
            old = self._stored.get(post_id)
            if old and kept and old.post == kept.post and old.counted_with == settings:
                if (new := record_of(kept, old.terms, settings, old.position)) != old:
                    amended.append(new)
                continue
            if old:
                removed.append(old)
            if kept:
                uncounted.append(kept)
        if amended:
            self._transaction.amend(amended)
        if removed or uncounted:
            terms = _terms([kept.post for kept in uncounted], state, (known or {}).get(settings))
            counted = zip(uncounted, terms, strict=True)
            self._transaction.replace(removed, [record_of(*pair, settings) for pair in counted])
        return len(amended) + len({r.post.id for r in removed} | {k.post.id for k in uncounted})


def record_of(kept: Kept, terms: bytes = b"", counted_with: str = "", position: int = 0) -> Record:
    history, lookups = kept.history(), kept.lookups()
    return Record(kept.post, terms, counted_with, kept.notes, history, lookups, position)


def unused_ids(finder: Finder, wanted: Sequence[str], taken: Collection[str]) -> list[str]:
    """An id for each new post: the one it wants, or that with the lowest number that is free."""
    ids, used, numbers = [*wanted], {*taken}, dict[str, int]()
    waiting: Sequence[int] = range(len(ids))
    while waiting:
        stored = finder.records([ids[i] for i in waiting]) if finder.state.posts else {}
        refused = []
        for i in waiting:
            if ids[i] in stored or ids[i] in used:
                numbers[wanted[i]] = number = numbers.get(wanted[i], 1) + 1
                ids[i] = f"{wanted[i][:_NUMBERED_LENGTH]}-{number}"
                refused.append(i)
            else:
                used.add(ids[i])
        waiting = refused
    return ids


def revise_each(
    store: Store,
    ids: Sequence[str],
    change: Callable[[Kept], Kept | None],
    progress: Progress = lambda done: None,
) -> int:
    """Change stored posts, in as many transactions as they need. Returns how many changed."""
    total = 0
    for done, changed in write_in_batches(store, ids, partial(revise, change=change)):
        total += changed
        progress(done)
    return total


def revise(
    transaction: Transaction, ids: Sequence[str], change: Callable[[Kept], Kept | None]
) -> int:
    """A change that gives None removes the post."""
    draft = Draft(transaction, ids)
    for post_id in draft.stored_ids():
        if (old := draft.get(post_id)) and (new := change(old)):
            draft.put(new)
        else:
            draft.remove(post_id)
    return draft.save()


def _terms(posts: Sequence[Post], state: State, known: Mapping[Post, bytes] | None) -> list[bytes]:
    found = [*map(known.get, posts)] if known else [None] * len(posts)
    missing = [post for post, terms in zip(posts, found, strict=True) if terms is None]
    fresh = iter(state.analyser.counted(missing) if missing else ())
    return [next(fresh) if terms is None else terms for terms in found]
