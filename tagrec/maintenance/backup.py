"""Saves one moment of a store as a new embedded store, while others go on using it."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TypeVar, cast

from tagrec import transfer
from tagrec.collection.ledger import Progress
from tagrec.errors import ConflictError, InputError, StoreError
from tagrec.graph.embedded.file import companions, path_of
from tagrec.graph.embedded.store import EmbeddedStore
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


@contextmanager
def new_store(path: Path) -> Iterator[Store]:
    """An empty store, which takes the place of this path once it is filled without an error."""
    try:
        with tempfile.TemporaryDirectory(prefix=".tagrec-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with closing(EmbeddedStore(str(draft))) as store:
                yield store
                store.flush()
            for leftover in companions(path):  # SQLite would apply an old log to the new file.
                leftover.unlink(missing_ok=True)
            draft.replace(path)
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror}. Check its folder.") from error


class _Moment:
    """A store that is held at the moment of one view."""

    def __init__(self, address: str, view: View) -> None:
        self.address, self._view = address, view

    def read(self, work: Callable[[View], T]) -> T:
        return work(self._view)
