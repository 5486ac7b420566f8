"""Forgets posts so that they stay forgotten: all that is left of one is some keyed hashes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tagrec.collection import identity, secret, sources, stamps, trash
from tagrec.collection.history import Kept
from tagrec.collection.ledger import Draft
from tagrec.errors import NotFoundError
from tagrec.formats import IdScope
from tagrec.graph.batches import write_in_batches
from tagrec.graph.store import Finder, Store, Transaction
from tagrec.post import Post

Check = Callable[[Post], object]

_FORGOTTEN = "forgotten/"


def forget(store: Store, ids: Sequence[str], check: Check = lambda post: None) -> int:
    """Posts in the trash are forgotten too. `check` sees each post first, and may raise."""
    work = partial(_forget, check=check)
    return sum(number for _, number in write_in_batches(store, [*dict.fromkeys(ids)], work))


def check_known(finder: Finder, ids: Sequence[str]) -> None:
    known = finder.records(ids).keys() | trash.get(finder, ids).keys()
    if unknown := [post_id for post_id in ids if post_id not in known]:
        raise NotFoundError(
            f"There is no post {unknown[0]!r}, so nothing was forgotten."
            " `tagrec export` shows the ids."
        )


def signs_of_row(post: Post, scope: IdScope, file: str) -> list[str]:
    """By any of these, a source's row is known for a forgotten post."""
    if post.id and scope is IdScope.COLLECTION:
        return [f"id {post.id}"]
    signs = [f"legacy {post.id or post.natural_id()}", *_signs_at(post.id, scope, file)]
    signs += [*_addresses(post), _content(post), _content(post, dated=False)]
    return [*signs, f"text {post.text}"] if scope is IdScope.NOTE else signs


def forgotten_among(finder: Finder, each_row: Sequence[list[str]]) -> list[bool]:
    key = secret.of(finder.state)
    names = [[_FORGOTTEN + secret.keyed_hash(key, sign) for sign in signs] for signs in each_row]
    found = finder.entries([name for some in names for name in some]).keys()
    return [not found.isdisjoint(some) for some in names]


def has_forgotten(finder: Finder) -> bool:
    return bool(secret.of(finder.state) and finder.entries_under(_FORGOTTEN, limit=1))


def _forget(transaction: Transaction, ids: Sequence[str], check: Check) -> int:
    draft = Draft(transaction, ids)
    gone = [kept for post_id in ids if (kept := draft.get(post_id))]
    if absent := [post_id for post_id in ids if not draft.get(post_id)]:
        gone += map(trash.as_it_was, trash.get(transaction, absent).values())
    if not gone:
        return 0
    for kept in gone:
        check(kept.post)
    known = sources.stored(transaction) if any(kept.imported for kept in gone) else {}
    stamps.clear(transaction, known, {origin.source for kept in gone for origin in kept.imported})
    key, signs = secret.made(transaction), {s for kept in gone for s in _signs(kept, known)}
    hashes = {_FORGOTTEN + secret.keyed_hash(key, sign): True for sign in signs}
    transaction.set_entries(hashes | trash.without([kept.post.id for kept in gone]))
    for kept in gone:
        draft.remove(kept.post.id)
    draft.save()
    return len(gone)


def _signs(kept: Kept, known: sources.Sources) -> Iterator[str]:
    yield f"id {kept.post.id}"
    if kept.legacy and not kept.imported:
        yield f"legacy {kept.post.id}"
    for origin in kept.imported:
        yield from _signs_at(origin.key, origin.scope, sources.address_of(origin, known))
    for post in (kept.post, *(origin.said for origin in kept.imported)):
        yield from _addresses(post) or [_content(post)]
    yield from (f"text {text}" for text in kept.note_texts())


def _signs_at(key: str, scope: IdScope, file: str) -> list[str]:
    """An upload's name is no place, since two people's `export.csv` share it."""
    if key and scope is IdScope.EVERYWHERE:
        return [f"id {key}"]
    is_placed = sources.path_of(file).is_absolute() and (key or scope is IdScope.NOTE)
    return [f"place {file}\0{key if scope is IdScope.FILE else ''}"] if is_placed else []


def _addresses(post: Post) -> list[str]:
    return [f"address {address}" for address in identity.addresses_of(post)]


def _content(post: Post, dated: bool = True) -> str:
    return f"content {identity.content_of(post)}\0{post.time.date() if post.time and dated else ''}"
