"""Loops over arrays, which run as plain Python on small work and compiled by Numba on large.

Loading Numba takes longer than a whole short command, and compiling far longer. So a process runs
plain Python until one call is large or its small calls have added up, and compiled code from then.

A kernel's first argument is the measure of its work: an array, or a tuple that starts with one.
It may call plain functions, but not other kernels. It must give the same answer both ways, so no
number may overflow. Widen a narrow one with `int()` first: Numba does that by itself, NumPy not.
"""

import logging
import os
import pickle
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import EnumType
from functools import cache
from threading import Lock, Thread, main_thread
from types import CodeType, FunctionType, ModuleType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
from xxhash import xxh3_64_hexdigest

P = ParamSpec("P")
T = TypeVar("T")

_LARGE_WORK = 30_000  # items in a kernel's first argument
_PLAIN_SECONDS, _PLAIN_SECONDS_IN_A_SERVER = 2.0, 10.0
# Without fastmath, so that rounding is the same as in plain Python.
_OPTIONS: dict[str, Any] = {"error_model": "numpy"}


@dataclass
class _Process:
    plain_seconds_left: float = _PLAIN_SECONDS
    compiles_in_background: bool = False


_process = _Process()
_compiling = Lock()
if hasattr(os, "register_at_fork"):
    # A child forked in mid-compilation would inherit Numba's locks, held for ever.
    os.register_at_fork(
        before=_compiling.acquire,
        after_in_parent=_compiling.release,
        after_in_child=_compiling.release,
    )


def use_compiled(*, background: bool = False) -> None:
    """Compile each kernel at its next use, however small the work.

    With `background`, a thread does that while small work goes on in plain Python. Calls still
    wait in the end if the process is kept busy, since they would starve that thread of the GIL.
    """
    _process.compiles_in_background = background
    _process.plain_seconds_left = _PLAIN_SECONDS_IN_A_SERVER if background else 0


class Kernel(Generic[P, T]):
    def __init__(self, function: Callable[P, T]) -> None:
        self.function = function
        self._compiled: Callable[..., T] | None = None
        self._compiler: Thread | None = None

    def __call__(self, *arguments: P.args, **_: P.kwargs) -> T:
        if self._compiled:
            return self._compiled(*arguments)
        is_large = _size_of(arguments) >= _LARGE_WORK
        if is_large and not _process.compiles_in_background:
            _process.plain_seconds_left = 0
        if is_large or _process.plain_seconds_left <= 0:
            return self._compile(arguments)(*arguments)
        if _process.compiles_in_background and main_thread().is_alive():
            self._start_compiling(arguments)
        return self.run_plain(*arguments)

    def run_plain(self, *arguments: Any) -> T:
        function: Callable[..., Any] = self.function
        start = time.thread_time()
        result: Any = function(*arguments)
        _process.plain_seconds_left -= time.thread_time() - start
        return result.item() if isinstance(result, np.generic) else result

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[..., T]:
        with _compiling:
            self._compiled = self._compiled or _compiled(self.function, arguments)
            return self._compiled

    def _start_compiling(self, arguments: tuple[Any, ...]) -> None:
        if not (self._compiler and self._compiler.is_alive()):
            # Not a daemon: a process that ends while LLVM is at work may crash.
            self._compiler = thread = Thread(
                target=self._compile_ahead, args=[arguments], daemon=False
            )
            thread.start()

    def _compile_ahead(self, arguments: tuple[Any, ...]) -> None:
        with _compiling:
            if main_thread().is_alive():  # Or a process that is ending would wait for them all.
                self._compiled = self._compiled or _compiled(self.function, arguments)


def _size_of(work: Any) -> int:
    return _size_of(work[0]) if isinstance(work, tuple) else np.size(work)


def _compiled(function: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    import numba

    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return Kernel(function).run_plain
    reached = _reached_from(function)
    for helper in reached[1:]:
        if isinstance(helper, FunctionType):
            _register(helper)
    # Numba files its cache by name, and looks for changes in the kernel's own file alone.
    made_of = _described([*reached, _OPTIONS, os.environ.get("NUMBA_BOUNDSCHECK")])
    function.__qualname__ = f"{function.__name__}_{xxh3_64_hexdigest(repr(made_of).encode())}"
    types = tuple(map(numba.typeof, arguments))
    try:
        compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
        try:
            compiled.compile(types)
        except (pickle.UnpicklingError, EOFError):
            compiled.recompile()  # Empties a cache that was cut short.
            compiled.compile(types)
    except (RuntimeError, OSError) as error:  # There is nowhere to write, or no room.
        logging.getLogger(__name__).info("Compiling without a cache: %s", error)
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
        compiled.compile(types)
    return compiled


@cache
def _register(helper: FunctionType) -> None:
    from numba.extending import register_jitable

    # Once a helper is inlined, Numba can drop its counting of references to arrays.
    register_jitable(forceinline=True, **_OPTIONS)(helper)


def _reached_from(kernel: FunctionType) -> list[Any]:
    """The kernel, then the functions and constants that it uses, at any depth."""
    reached: list[Any] = [kernel]
    for caller in reached:
        if isinstance(caller, FunctionType):
            for value in _used_by(caller.__code__, caller.__globals__):
                if not isinstance(value, FunctionType) or all(value is not r for r in reached):
                    reached.append(value)
    return reached


def _used_by(code: CodeType, scope: dict[str, Any]) -> Iterator[Any]:
    for value in (scope[name] for name in code.co_names if name in scope):
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__.startswith(f"{__package__}."):
            yield from (vars(value)[name] for name in code.co_names if name in vars(value))
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _used_by(inner, scope)


def _described(value: Any) -> Any:
    """All of a value that compiled code depends on, in a form that is the same in every process."""
    match value:
        case FunctionType():
            return _described([value.__code__, value.__defaults__, value.__annotations__])
        case CodeType():
            return value.co_code, value.co_names, value.co_varnames, _described(value.co_consts)
        case EnumType():
            return [*value]
        case type() if issubclass(value, tuple):
            return value, _described(getattr(value, "__annotations__", None))
        case np.ndarray():
            return value.dtype, value.shape, value.tobytes()
        case dict():
            return _described([*value.items()])
        case list() | tuple():
            return getattr(value, "_fields", None), [*map(_described, value)]
        case int() | float() | str() | frozenset() | np.generic() | None:
            return value
    # Such as a library's function, or an object that only shares its name with an attribute.
    return getattr(value, "__name__", type(value))
