"""Saves one moment of a store as a new embedded store, while others go on using it."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import TypeVar, cast

from tagrec import transfer
from tagrec.collection.ledger import Progress
from tagrec.errors import ConflictError, InputError
from tagrec.graph.embedded.drafts import new_store
from tagrec.graph.embedded.file import path_of
from tagrec.graph.store import Store, View

T = TypeVar("T")


class _SpoiltError(Exception):
    """Ends a draft without putting it in place."""


def back_up(store: Store, target: str, progress: Progress = lambda done: None) -> int:
    """Returns the number of posts. The file appears whole or not at all."""
    if "://" in target:
        raise InputError("A backup is a file. To fill a Neo4j database, use `tagrec copy`.")
    path = path_of(target)
    if path.exists():
        raise ConflictError(f"{path} already exists. Give the backup another name.")

    def copy(view: View) -> int:
        # Neo4j reads again if a write came between. The draft of a spoilt try is thrown away.
        drafts.__exit__(_SpoiltError, _SpoiltError(), None)
        duplicate = drafts.enter_context(new_store(path))
        return transfer.copy(cast(Store, _Moment(store.address, view)), duplicate, progress)

    with ExitStack() as drafts:
        return store.read(copy)


class _Moment:
    """A store that is held at the moment of one view."""

    def __init__(self, address: str, view: View) -> None:
        self.address, self._view = address, view

    def read(self, work: Callable[[View], T]) -> T:
        return work(self._view)
