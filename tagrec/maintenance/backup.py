"""Saves a store as a new embedded store, while others go on using it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar, cast

from tagrec import transfer
from tagrec.collection.ledger import Progress
from tagrec.errors import ConflictError, InputError, NotFoundError
from tagrec.graph.embedded.drafts import new_store
from tagrec.graph.embedded.file import path_of
from tagrec.graph.store import Selection, Store, View, scan_entries

T = TypeVar("T")


def back_up(
    store: Store,
    target: str,
    progress: Progress = lambda done: None,
    names: Sequence[str] | None = None,
) -> int:
    """Save one moment of every collection, or of those named. Returns the number of posts.

    The file appears whole or not at all.
    """
    if "://" in target:
        raise InputError("A backup is a file. To fill a Neo4j database, use `tagrec copy`.")
    path = path_of(target)
    if path.exists():
        raise ConflictError(f"{path} already exists. Give the backup another name.")
    found, posts = transfer.worth_copying(store, names), 0
    with new_store(path) as draft:
        for name in found:
            try:
                with transfer.opened(store, name) as source, transfer.opened(draft, name) as copy:
                    posts += source.read(partial(_save, source.address, copy, progress))
            except NotFoundError:  # It was removed meanwhile.
                draft.remove_collection(name)
    return posts


def _save(address: str, copy: Store, progress: Progress, view: View) -> int:
    if not view.state.exists:
        raise NotFoundError
    _empty(copy)  # Neo4j reads again if a write came between.
    return transfer.fill(cast(Store, _Moment(address, view)), copy, progress)


def _empty(store: Store) -> None:
    while page := store.read(lambda view: view.select(Selection())):
        store.write(lambda transaction: transaction.replace(page, []))
    if names := [name for name, _ in scan_entries(store, "")]:
        store.write(lambda transaction: transaction.set_entries(dict.fromkeys(names)))


class _Moment:
    """A store that is held at the moment of one view."""

    def __init__(self, address: str, view: View) -> None:
        self.address, self._view = address, view

    def read(self, work: Callable[[View], T]) -> T:
        return work(self._view)
