"""Posts that a sync took away. They teach nothing, and wait here while that sync can be undone."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from tagrec.collection.history import Kept
from tagrec.graph.store import Finder, Record, Store, Transaction, scan_entries
from tagrec.post import Post

_PREFIX = "trash/"


def get(finder: Finder, ids: Sequence[str]) -> dict[str, Kept]:
    found = finder.entries([_PREFIX + post_id for post_id in ids]) if ids else {}
    return {kept.post.id: kept for kept in map(_kept, found.values())}


def contents(store: Store) -> Iterator[Kept]:
    return (_kept(value) for _, value in scan_entries(store, _PREFIX))


def as_it_was(kept: Kept) -> Kept:
    """With the origins that it had when it was taken away."""
    return kept._replace(origins=kept.steps[-1].origins)


def holding(posts: Iterable[Kept]) -> dict[str, Any]:
    """The entries that put these posts in."""
    return {_PREFIX + k.post.id: [k.post.to_json(), k.notes, k.history().decode()] for k in posts}


def without(ids: Iterable[str]) -> dict[str, Any]:
    """The entries that take these posts out."""
    return dict.fromkeys(_PREFIX + post_id for post_id in ids)


def empty(transaction: Transaction, but_for: Collection[str]) -> None:
    """Remove for good all but what these imports took away."""
    after, ids = "", []
    while page := transaction.entries_under(_PREFIX, after):
        ids += [k.post.id for k in map(_kept, page.values()) if k.steps[-1].run not in but_for]
        after = next(reversed(page))
    if ids:
        transaction.set_entries(without(ids))


def _kept(value: Any) -> Kept:
    post, notes, history = value
    return Kept.of(Record(Post.from_json(post), notes=notes, history=history.encode()))
