"""Dictionaries that remember a function's answers. A lookup costs less than functools.cache."""

from collections.abc import Callable, Hashable, Sequence
from itertools import filterfalse
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")

_MOST_ANSWERS = 400_000


class Memo(dict[Key, T]):
    def __init__(self, function: Callable[[Key], T], most: int = _MOST_ANSWERS) -> None:
        self._function, self._most = function, most

    def __missing__(self, key: Key) -> T:
        self._make_room()
        value = self[key] = self._function(key)
        return value

    def _make_room(self) -> None:
        if len(self) >= self._most:
            self.clear()


class BatchMemo(Memo[Key, T]):
    """For a function that takes a list of keys, and is much faster on many than on one."""

    def __init__(self, function: Callable[[list[Key]], list[T]], most: int = _MOST_ANSWERS) -> None:
        super().__init__(lambda key: function([key])[0], most)
        self._of_many = function

    def many(self, keys: Sequence[Key]) -> list[T]:
        self._make_room()
        if unseen := [*dict.fromkeys(filterfalse(self.__contains__, keys))]:
            self.update(zip(unseen, self._of_many(unseen), strict=True))
        return [*map(self.__getitem__, keys)]
