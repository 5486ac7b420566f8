"""Shares work among the cores. Kernels, NumPy and SQLite all let go of the GIL."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent import futures
from threading import Lock, main_thread
from typing import Any, TypeVar, cast

from tagrec.batching import batches

T = TypeVar("T")
Item = TypeVar("Item")

# About a third of the work holds the GIL, so more threads would only wait for it.
_MOST_THREADS = 4


def in_threads(work: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
    """The results, in order."""
    if len(items) < 2 or _threads() == 1:
        return [*map(work, items)]
    with futures.ThreadPoolExecutor(_threads()) as pool:
        return [*pool.map(work, items)]


def shares(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """Pieces of at most so many, which keep every thread equally busy. Few items stay whole."""
    if 2 * len(items) <= most:
        return [items]
    rounds = math.ceil(len(items) / most / _threads())
    return [*batches(items, math.ceil(len(items) / rounds / _threads()))]


def with_chore(work: Callable[[], T], chore: Callable[[], object]) -> T:
    """Do both at once. The work stays in this thread, where Ctrl-C can stop it."""
    if _threads() == 1:
        chore()
        return work()
    with futures.ThreadPoolExecutor(1) as pool:
        done, result = pool.submit(chore), work()
    done.result()
    return result


def one_at_a_time(shared: T) -> T:
    """A stand-in for an object, whose methods any thread may call."""
    return cast(T, _Guarded(shared))


def _threads() -> int:
    # Once the main thread has ended, a pool takes no more work.
    return min(_MOST_THREADS, os.cpu_count() or 1) if main_thread().is_alive() else 1


class _Guarded:
    def __init__(self, shared: Any) -> None:
        self._shared, self._lock = shared, Lock()

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._shared, name)

        def guarded(*arguments: Any) -> Any:
            with self._lock:
                return found(*arguments)

        return guarded if callable(found) else found
