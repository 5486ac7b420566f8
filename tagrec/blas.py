"""Holds BLAS to one thread. On small matrices its threads mostly spin, and starve other work."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

from tagrec import forks


class _Limit:
    """It is the whole process's, so the first to come sets it and the last to leave lifts it."""

    def __init__(self) -> None:
        self._holders, self._lock, self._undo = 0, forks.Lock(), ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                libraries = _libraries("scipy.linalg" in sys.modules)
                self._undo.enter_context(libraries.limit(limits=1, user_api="blas"))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._undo.close()


one_thread = _Limit()


@cache
def _libraries(_has_scipy: bool) -> ThreadpoolController:
    """Finding them takes milliseconds. SciPy brings a BLAS of its own."""
    return ThreadpoolController()
