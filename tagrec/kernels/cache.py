"""Keeps each kernel's machine code in a file, and loads it."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumType
from functools import cache
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from xxhash import xxh3_64, xxh3_64_digest

ENTRY = "kernel"
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p, ctypes.c_char_p)
_CHECKSUM_BYTES = 8
_COMPILED_IN = FunctionType | EnumType | int | float | tuple | np.generic | np.ndarray

_loading = Lock()
_engines: list[llvm.ExecutionEngine] = []  # Each owns the memory that its code runs from.


def entry_point(function: Any, types: tuple[Any, ...]) -> Callable[[bytes, bytes], int]:
    """The function as machine code for arguments of these types."""
    name = f"{function.__module__}.{function.__name__}.{_fingerprint(function, types)}.kernel"
    with _loading:
        code = _read(name)
        if not code:
            from tagrec.kernels.compiler import machine_code

            code = machine_code(function, types)
            _write(name, code)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), this_machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        _engines.append(engine)
        return _SIGNATURE(engine.get_function_address(ENTRY))


def this_machine() -> llvm.TargetMachine:
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(*_processor(), opt=3, jit=True)


def reached_from(function: FunctionType) -> dict[str, Any]:
    """The function, and the functions and constants that it uses, at any depth."""
    reached: dict[str, Any] = {f"{function.__module__}.{function.__name__}": function}
    for caller in (callers := [function]):
        for name in caller.__code__.co_names:
            value, key = caller.__globals__.get(name), f"{caller.__module__}.{name}"
            if key not in reached and isinstance(value, _COMPILED_IN):
                reached[key] = value
                if isinstance(value, FunctionType):
                    callers.append(value)
    return reached


@cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _fingerprint(function: FunctionType, types: tuple[Any, ...]) -> str:
    """Of all that the machine code depends on, so a changed kernel is never run stale."""
    digest = xxh3_64(Path(__file__).with_name("compiler.py").read_bytes())
    parts = [
        sys.version,
        llvm.llvm_version_info,
        _processor(),
        types,
        *reached_from(function).items(),
    ]
    digest.update(repr(_described(parts)).encode())
    return digest.hexdigest()


def _described(value: Any) -> Any:
    match value:
        case FunctionType(__code__=code):
            return code.co_code, code.co_consts, code.co_names
        case EnumType():
            return [*value]
        case type():
            return getattr(value, "_fields", value)
        case np.ndarray():
            return value.dtype, value.shape, value.tobytes()
        case list() | tuple():
            return [*map(_described, value)]
    return value


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
    else:
        yield Path(__file__).with_name("__pycache__")
    from platformdirs import user_cache_path

    yield user_cache_path("tagrec")


def _read(name: str) -> bytes | None:
    """A file that is damaged, or that another process is still writing, fails its checksum."""
    for folder in _folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if xxh3_64_digest(code := stored[_CHECKSUM_BYTES:]) == stored[:_CHECKSUM_BYTES]:
                return code
    return None


def _write(name: str, code: bytes) -> None:
    """With nowhere to write, each process compiles for itself."""
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(xxh3_64_digest(code) + code)
            return
