"""Keeps an index of the posts in memory, for the methods that need more than the graph."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar
from weakref import WeakKeyDictionary

from tagrec import forks
from tagrec.analysis.terms import Analyser
from tagrec.graph.memory import MemoryGraph
from tagrec.graph.store import Selection, View
from tagrec.post import Post


class Index(Protocol):
    def add(self, posts: Sequence[Post]) -> None:
        """Take in tagged posts, in the order of learning."""


IndexT = TypeVar("IndexT", bound=Index)


@dataclass
class _Copy(Generic[IndexT]):
    index: IndexT
    text_settings: str
    version: int | None = None
    tagged: int = 0
    position: int | None = None

    def catch_up(self, view: View) -> bool:
        """Add the tagged posts learnt since. False if any that was added before has gone."""
        state = view.state
        if self.version == state.version:
            return True
        while page := view.select(Selection(after=self.position)):
            self.index.add(posts := [record.post for record in page if record.terms])
            self.tagged, self.position = self.tagged + len(posts), page[-1].position
        # A replaced post takes a new position, so it too is counted once more than it is stored.
        is_whole = self.tagged == state.tagged and self.text_settings == state.text_settings
        self.version = state.version if is_whole else None
        return is_whole


class Mirror(Generic[IndexT]):
    """The index holds words, so it is never stored. It is made anew once a tagged post has gone."""

    def __init__(self, new_index: Callable[[Analyser], IndexT]) -> None:
        self._new_index = new_index
        self._copy: _Copy[IndexT] | None = None
        self._for_fitting: WeakKeyDictionary[View, _Copy[IndexT]] = WeakKeyDictionary()
        self._lock = forks.Lock()
        self._fitting_lock = forks.Lock()  # A fit must not hold up answers.

    @contextmanager
    def of(self, view: View) -> Iterator[IndexT]:
        if getattr(view, "is_for_fitting", isinstance(view, MemoryGraph)):
            with self._fitting_lock:
                if view not in self._for_fitting or not self._for_fitting[view].catch_up(view):
                    self._for_fitting[view] = self._copied(view)
                yield self._for_fitting[view].index
            return
        with self._lock:
            if self._copy and (self._copy.version or 0) > view.state.version:
                view.confirm()  # Starting this read again costs less than taking the index back.
            # Put back only once it is known to be sound, even if reading fails half way.
            copy, self._copy = self._copy, None
            self._copy = copy if copy and copy.catch_up(view) else self._copied(view)
            yield self._copy.index

    def _copied(self, view: View) -> _Copy[IndexT]:
        copy = _Copy(self._new_index(view.state.analyser), view.state.text_settings)
        copy.catch_up(view)
        return copy
