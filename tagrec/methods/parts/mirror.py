"""Keeps an index of the posts in memory, for the methods that need more than the graph."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar, runtime_checkable
from weakref import WeakKeyDictionary

from tagrec import forks
from tagrec.analysis.terms import Analyser
from tagrec.batching import batches
from tagrec.graph.memory import MemoryGraph
from tagrec.graph.store import Selection, View
from tagrec.post import Post

_FEW_POSTS = 400  # Reading so many costs about as much as counting all the rest.


class Index(Protocol):
    def add(self, posts: Sequence[Post]) -> None:
        """Take in tagged posts, in the order of learning."""


@runtime_checkable
class EditableIndex(Index, Protocol):
    def take_out(self, ids: Sequence[str]) -> None:
        """Take out posts that were added."""


IndexT = TypeVar("IndexT", bound=Index)


@dataclass
class _Copy(Generic[IndexT]):
    index: IndexT
    text_settings: str
    version: int | None = None
    position: int | None = None
    positions: dict[str, int] = field(default_factory=dict)  # of the posts added, in order

    def catch_up(self, view: View) -> bool:
        """Add the tagged posts learnt since. False if the index must be made anew."""
        state = view.state
        if self.version == state.version:
            return True
        self.version = None
        if self.text_settings != state.text_settings:
            return False
        while page := view.select(Selection(after=self.position)):
            # A replaced post takes a new position.
            if not self._remove([each.post.id for each in page if each.post.id in self.positions]):
                return False
            tagged = [record for record in page if record.terms]
            self.index.add([record.post for record in tagged])
            self.positions |= {record.post.id: record.position for record in tagged}
            self.position = page[-1].position
            if len(page) < Selection.limit:
                break
        gone = len(self.positions) - state.tagged
        if gone and isinstance(self.index, EditableIndex):
            self._remove([*_gone(view, [*self.positions.items()], gone, 0)])
        if len(self.positions) == state.tagged:
            self.version = state.version
        return self.version is not None

    def _remove(self, ids: Sequence[str]) -> bool:
        if not isinstance(self.index, EditableIndex):
            return not ids
        self.index.take_out(ids)
        for post_id in ids:
            del self.positions[post_id]
        return True


def _gone(
    view: View, posts: Sequence[tuple[str, int]], number: int, stored_later: int
) -> Iterator[str]:
    """Finds the ids of so many forgotten posts among these, by counting the rest in halves."""
    if number and len(posts) <= max(_FEW_POSTS, number * _FEW_POSTS // 8):
        for some in batches([post_id for post_id, _ in posts], Selection.limit):
            yield from {*some}.difference(view.records(some))
    elif number > 0:
        early, late = posts[: len(posts) // 2], posts[len(posts) // 2 :]
        stored = view.count(Selection(tagged=True, after=early[-1][1]))
        gone_late = len(late) - (stored - stored_later)
        yield from _gone(view, early, number - gone_late, stored)
        yield from _gone(view, late, gone_late, stored_later)


class Mirror(Generic[IndexT]):
    """The index holds words, so it is never stored.

    One that cannot take a post out is made anew once a tagged post has gone.
    """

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
