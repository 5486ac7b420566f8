"""The collections that lie side by side in a store."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from tagrec.collection import recount
from tagrec.graph import named
from tagrec.graph.store import Store

T = TypeVar("T")


class Collections(Generic[T]):
    def __init__(self, store: Store, front: Callable[[Store], T]) -> None:
        self._store, self._front = store, front

    def __iter__(self) -> Iterator[str]:
        return iter(self.sizes())

    def sizes(self, only: str | None = None) -> dict[str, int]:
        """The number of posts in each, or in `only` that one, by name."""
        return named.sizes(self._store, None if only is None else [only])

    def open(self, name: str) -> T:
        """It shares this one's connections, so close it first. The first write makes it."""
        return self._front(opened_beside(self._store, name))

    def add(self, name: str) -> bool:
        """Make an empty one. False if it was there already."""
        return named.add(self._store, name)

    def remove(self, name: str) -> None:
        """Forget all its posts and settings. This cannot be undone."""
        named.remove(self._store, name)


def opened_beside(store: Store, name: str) -> Store:
    recount.bring_up_to_date(opened := named.open_beside(store, name))
    return opened


def require(store: Store) -> None:
    """A mistyped name would pass for an empty collection."""
    if not store.read(lambda view: view.state.exists):
        raise named.unknown(store, store.collection)
