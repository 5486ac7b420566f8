"""Loops over arrays that Numba compiles once, and that then run without Numba or the GIL.

Numba's own cache needs Numba in every process, which costs half a second and 70 MB. So a kernel
is compiled as a C function, and its machine code is kept and loaded by llvmlite alone.

A kernel takes whole numbers, arrays and named tuples of them, and returns a whole
number or nothing. It may call plain functions. It cannot make an array or raise an error, and it
checks no bounds: tests run `Kernel.function` as ordinary Python for that.
"""

import struct
from collections.abc import Callable, Sequence
from ctypes import addressof, c_char
from typing import Any, Generic, ParamSpec

import numpy as np

from tagrec.kernels.cache import entry_point

P = ParamSpec("P")

# This refuses an array that is read-only or has gaps, and is thrice as fast as `array.ctypes`.
_start_of: Callable[[Any], Any] = (c_char * 0).from_buffer


class Kernel(Generic[P]):
    def __init__(self, function: Callable[P, int | None]) -> None:
        self.function = function
        self._by_types: dict[tuple[Any, ...], Callable[[bytes, bytes], int]] = {}

    def __call__(self, *arguments: P.args, **_: P.kwargs) -> int:
        numbers: list[int] = []
        types = _flatten(arguments, numbers)
        if not (run := self._by_types.get(types)):
            run = self._by_types[types] = entry_point(self.function, types)
        packed = struct.pack(f"{len(numbers)}q", *numbers)
        return run(packed, packed)


def _flatten(values: Sequence[Any], numbers: list[int]) -> tuple[Any, ...]:
    """List each number, and each array's address and shape. Gives the values' types."""
    types: list[Any] = []
    for value in values:
        if isinstance(value, np.ndarray):
            numbers.append(addressof(_start_of(value)))
            numbers += value.shape
            types.append((value.dtype, value.ndim))
        elif isinstance(value, tuple):
            types.append((type(value), _flatten(value, numbers)))
        else:
            numbers.append(value)
            types.append(int)
    return tuple(types)
