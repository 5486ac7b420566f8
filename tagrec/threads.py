"""Shares work among the cores. Kernels, NumPy and SQLite all let go of the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Any, TypeVar, cast

T = TypeVar("T")
Item = TypeVar("Item")

# About a third of the work holds the GIL, so more threads would only wait for it.
_MOST_THREADS = 4


def in_threads(work: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
    """The results, in order."""
    threads = min(len(items), _MOST_THREADS, os.cpu_count() or 1) if len(items) > 1 else 1
    if threads == 1:
        return [*map(work, items)]
    with ThreadPoolExecutor(threads) as pool:
        return [*pool.map(work, items)]


def one_at_a_time(shared: T) -> T:
    """A stand-in for an object, whose methods any thread may call."""
    return cast(T, _Guarded(shared))


class _Guarded:
    def __init__(self, shared: Any) -> None:
        self._shared, self._lock = shared, Lock()

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._shared, name)

        def guarded(*arguments: Any) -> Any:
            with self._lock:
                return found(*arguments)

        return guarded if callable(found) else found
