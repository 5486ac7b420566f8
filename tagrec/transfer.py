"""Copies a whole collection from one store to another."""

from collections.abc import Sequence
from itertools import islice

from tagrec.collection.ledger import Progress
from tagrec.errors import ConflictError, EmptyStoreError
from tagrec.graph.batches import write_in_batches
from tagrec.graph.store import Record, Selection, State, Store, Transaction, scan, scan_entries


def copy(source: Store, target: Store, progress: Progress = lambda done: None) -> int:
    """Copy posts in order, and all else that is stored. Returns the number of posts.

    The target must have no posts, unless it is this same copy cut short, which is then finished.
    """
    original, present = (store.read(lambda view: view.state) for store in (source, target))
    if not original.posts:
        raise EmptyStoreError(f"{source.address} has no posts to copy. Check its address.")
    records = scan(source)
    if present.posts and not (
        present.posts < original.posts
        and present.settings == original.settings
        and all(map(_is_same, scan(target), records))
    ):
        raise ConflictError(f"{target.address} already has posts. Copy to an empty store.")
    progress(present.posts)
    target.write(lambda transaction: _take_settings(transaction, original))
    entries = scan_entries(source, "")
    while some := dict(islice(entries, Selection.limit)):
        target.write(lambda transaction: transaction.set_entries(some))
    while page := [*islice(records, max(Selection.limit, target.batch_size))]:
        for done, _ in write_in_batches(target, page, _add):
            progress(done)
    target.settle()
    if source.read(lambda view: view.state.version) != original.version:
        raise ConflictError(
            f"{source.address} changed while it was being copied, so the copy is not exact."
            " Stop what writes to it, and copy again to an empty store."
        )
    return original.posts


def _is_same(one: Record, other: Record) -> bool:
    return one._replace(position=other.position) == other


def _take_settings(transaction: Transaction, original: State) -> None:
    for name in {*transaction.state.settings, *original.settings}:
        transaction.configure(name, original.settings.get(name))


def _add(transaction: Transaction, records: Sequence[Record]) -> None:
    # A post comes round twice if it is edited in the source meanwhile.
    latest = {record.post.id: record for record in records}
    transaction.replace([*transaction.records([*latest]).values()], [*latest.values()])
