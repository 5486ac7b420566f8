"""Named collections, on either store. The first write makes one, and no read does."""

from collections.abc import Callable, Sequence
from contextlib import closing
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar, cast

from tagrec.analysis.kinds import Ids, Kind
from tagrec.errors import InputError, NotFoundError
from tagrec.graph.counts import Counts
from tagrec.graph.names import DEFAULT_COLLECTION, checked_name
from tagrec.graph.store import (
    COUNTING_VERSION,
    Dump,
    Edges,
    Node,
    Record,
    Selection,
    State,
    Store,
    Transaction,
    View,
)

T = TypeVar("T")


def open_beside(store: Store, collection: str, *, closes_store: bool = False) -> Store:
    """A collection of the same store, on the same connections. It need not exist yet."""
    return cast(Store, _Named(store, checked_name(collection), closes_store))


def sizes(store: Store, names: Sequence[str] | None = None) -> dict[str, int]:
    """The number of posts in each of these, which must exist, or else in each collection."""
    found = store.collections()
    for name in names or ():
        if name not in found:
            raise unknown(store, checked_name(name))
    return found if names is None else {name: found[name] for name in names}


def add(store: Store, collection: str) -> bool:
    """False if it was there already."""
    with closing(named := _Named(store, checked_name(collection), closes_store=False)):
        return not named.found() and bool(named.make())


def remove(store: Store, collection: str) -> None:
    if checked_name(collection) == DEFAULT_COLLECTION:
        raise InputError("The default collection cannot be removed. Forget its posts instead.")
    if not store.remove_collection(collection):
        raise unknown(store, collection)


def unknown(store: Store, collection: str) -> NotFoundError:
    alike = get_close_matches(collection, store.collections(), 1)
    advice = f"Did you mean {alike[0]!r}?" if alike else "`tagrec collections` lists them."
    return NotFoundError(f"There is no collection {collection!r} in {store.address}. {advice}")


class _Named:
    """Stands for a collection until it exists, and then passes every call on to it."""

    def __init__(self, store: Store, collection: str, closes_store: bool) -> None:
        self.collection = collection
        self._store, self._closes_store = store, closes_store
        self._made: Store | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.found() or self._store, name)

    def read(self, work: Callable[[View], T]) -> T:
        made = self.found()
        return made.read(work) if made else work(_Nothing())

    def write(self, work: Callable[[Transaction], T]) -> T:
        if not (made := self.found()):
            try:
                return work(_Nothing())
            except _WouldWriteError:
                made = self.make()
        return made.write(work)

    def settle(self, *, thoroughly: bool = False) -> None:
        if made := self.found():
            made.settle(thoroughly=thoroughly)

    def warm_up(self) -> None:
        if made := self.found():
            made.warm_up()

    def count_with(self, counter: Callable[[Sequence[bytes]], Any]) -> None:
        if made := self.found():
            made.count_with(counter)

    def close(self) -> None:
        try:
            if self._made:
                self._made.close()
        finally:
            if self._closes_store:
                self._store.close()

    def found(self) -> Store | None:
        self._made = self._made or self._store.beside(self.collection)
        return self._made

    def make(self) -> Store:
        while not (made := self.found()):
            self._store.make_collection(self.collection)
        made.write(_note_counting)
        return made


def _note_counting(transaction: Transaction) -> None:
    if not (transaction.state.posts or transaction.state.settings):
        transaction.configure("counting_version", COUNTING_VERSION)


class _WouldWriteError(Exception):
    """The work needs the collection to exist."""


class _Nothing:
    """A read or a write of a collection that does not exist."""

    state = State(settings={"counting_version": COUNTING_VERSION}, exists=False)

    def confirm(self) -> None:
        """It has only one moment."""

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        return {}

    def found_by(self, lookups: Sequence[int]) -> list[Record]:
        return []

    def entries(self, names: Sequence[str]) -> dict[str, Any]:
        return {}

    def entries_under(self, prefix: str, after: str = "", limit: int = 0) -> dict[str, Any]:
        return {}

    def select(self, selection: Selection) -> list[Record]:
        return []

    def count(self, selection: Selection) -> int:
        return 0

    def traverse(self, sources: Ids, limit: int) -> Edges:
        return Counts().traverse(sources, limit)

    def names(self, nodes: Sequence[int]) -> list[str]:
        return [""] * len(nodes)

    def nodes(self, kind: Kind) -> list[Node]:
        return []

    def words_of(self, tag: int, limit: int) -> dict[int, int]:
        return {}

    def sizes(self) -> dict[str, int]:
        return {"tags": 0, "words": 0, "edges": 0}

    def dump(self) -> Dump:
        return Counts().dump()

    def replace(self, old: Sequence[Record], new: Sequence[Record]) -> None:
        if new:
            raise _WouldWriteError

    def amend(self, records: Sequence[Record]) -> None:
        """There is no record to amend."""

    def set_entries(self, values: Any) -> None:
        if any(value is not None for value in values.values()):
            raise _WouldWriteError

    def configure(self, name: str, value: Any) -> None:
        if value is not None:
            raise _WouldWriteError

    def clear_counts(self) -> NoReturn:
        raise _WouldWriteError
