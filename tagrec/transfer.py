"""Copies whole collections from one store to another."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import islice, starmap, zip_longest
from operator import eq

from tagrec.collection.ledger import Progress
from tagrec.collection.siblings import opened_beside
from tagrec.errors import ConflictError, EmptyStoreError
from tagrec.graph import named
from tagrec.graph.batches import write_in_batches
from tagrec.graph.names import DEFAULT_COLLECTION
from tagrec.graph.store import (
    Record,
    Selection,
    State,
    Store,
    Transaction,
    View,
    scan,
    scan_entries,
)


def copy(source: Store, target: Store, progress: Progress = lambda done: None) -> int:
    """Copy one collection: its posts in order, and all else. Returns the number of posts.

    The target must have no posts, unless it is this same copy cut short, which is then finished.
    """
    return copy_all(source, target, progress, {source.collection: target.collection})


def copy_all(
    source: Store,
    target: Store,
    progress: Progress = lambda done: None,
    names: Mapping[str, str] | None = None,
) -> int:
    """Copy every collection of a store, or some of them, each to the name that `names` gives.

    If one of them cannot be copied, none is.
    """
    found = worth_copying(source, [*names] if names else None)
    new_names = {name: names[name] if names else name for name in found}

    def pairs() -> Iterator[tuple[Store, Store]]:
        for name, new_name in new_names.items():
            with opened(source, name) as original, opened(target, new_name) as duplicate:
                yield original, duplicate

    finished = [_is_finished(*pair) for pair in pairs()]
    if all(finished):
        raise _taken(target, next(iter(new_names.values())))
    posts = 0
    for (original, duplicate), is_finished in zip(pairs(), finished, strict=True):
        posts += _state(original).posts if is_finished else fill(original, duplicate, progress)
    return posts


def worth_copying(store: Store, names: Sequence[str] | None = None) -> list[str]:
    """These collections, or all. The default one is left out if it was never used."""

    def is_used(view: View) -> bool:
        settings = view.state.settings.keys() - {"counting_version"}
        return bool(view.state.posts or settings or view.entries_under("", limit=1))

    found = [*named.sizes(store, names)]
    if DEFAULT_COLLECTION in found:
        with opened(store, DEFAULT_COLLECTION) as default:
            if not default.read(is_used):
                found.remove(DEFAULT_COLLECTION)
    if not found:
        raise EmptyStoreError(f"{store.address} has no posts to copy. Check its address.")
    return found


@contextmanager
def opened(store: Store, collection: str) -> Iterator[Store]:
    with ExitStack() as stack:
        if collection != store.collection:
            store = stack.enter_context(closing(opened_beside(store, collection)))
        yield store


def fill(source: Store, target: Store, progress: Progress) -> int:
    """Copy what the target lacks. The posts that it has must be the source's first."""
    original, present = _state(source), _state(target)
    progress(present.posts)
    target.write(lambda transaction: _take_settings(transaction, original))
    entries = scan_entries(source, "")
    while some := dict(islice(entries, Selection.limit)):
        target.write(lambda transaction: transaction.set_entries(some))
    records = islice(scan(source), present.posts, None)
    while page := [*islice(records, max(Selection.limit, target.batch_size))]:
        for done, _ in write_in_batches(target, page, _add):
            progress(done)
    target.settle()
    if _state(source).version != original.version:
        raise ConflictError(
            f"{source.address} changed while it was being copied, so the copy is not exact."
            " Stop what writes to it, and copy again to an empty store."
        )
    return original.posts


def _is_finished(source: Store, target: Store) -> bool:
    """Raises ConflictError if the target has posts, and is no earlier try at this copy."""
    original, present = _state(source), _state(target)
    if not present.posts:
        entries = zip_longest(scan_entries(source, ""), scan_entries(target, ""))
        is_alike = present.exists and not original.posts and present.settings == original.settings
        return is_alike and all(starmap(eq, entries))
    if not (
        present.posts <= original.posts
        and present.settings == original.settings
        and all(map(_is_same, scan(target), scan(source)))
    ):
        raise _taken(target, target.collection)
    return present.posts == original.posts


def _taken(target: Store, collection: str) -> ConflictError:
    where = "" if collection == DEFAULT_COLLECTION else f" in the collection {collection!r}"
    return ConflictError(f"{target.address} already has posts{where}. Copy to an empty store.")


def _state(store: Store) -> State:
    return store.read(lambda view: view.state)


def _is_same(one: Record, other: Record) -> bool:
    return one._replace(position=other.position) == other


def _take_settings(transaction: Transaction, original: State) -> None:
    for name in {*transaction.state.settings, *original.settings}:
        transaction.configure(name, original.settings.get(name))


def _add(transaction: Transaction, records: Sequence[Record]) -> None:
    # A post comes round twice if it is edited in the source meanwhile.
    latest = {record.post.id: record for record in records}
    transaction.replace([*transaction.records([*latest]).values()], [*latest.values()])
