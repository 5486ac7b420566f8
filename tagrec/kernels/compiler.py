"""Compiles a kernel with Numba into machine code that needs nothing but the C library."""

from collections.abc import Iterator
from functools import cache
from itertools import count
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.extending import register_jitable

from tagrec.kernels.cache import ENTRY, reached_from, this_machine

# Without Numba's runtime there is no counting of references, and no way to make an array.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": True}
_SIGNATURE = numba.int64(*map(numba.types.CPointer, (numba.types.voidptr, numba.int64)))


def machine_code(function: FunctionType, types: tuple[Any, ...]) -> bytes:
    for value in reached_from(function).values():
        if isinstance(value, FunctionType):
            _register(value)
    scope = {"function": function, "carray": numba.carray, "np": np}
    arguments = _rebuilt(types, count(), scope)
    result = "" if function.__annotations__["return"] is int else ", 0"
    entry = eval(f"lambda addresses, numbers: (function({arguments}){result},)[-1]", scope)
    compiled = numba.cfunc(_SIGNATURE)(entry)

    # Once all else is private, LLVM can drop the code that would report errors through Python.
    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.get_function(compiled.native_name).name = ENTRY
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != ENTRY:
            value.linkage = "internal"
    machine = this_machine()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    for value in module.functions:
        if value.is_declaration and value.name.startswith(("numba_", "NRT_", "Py")):
            raise TypeError(f"The kernel {function.__name__} needs {value.name} to run.")
    code: bytes = machine.emit_object(module)
    return code


@cache
def _register(function: FunctionType) -> None:
    register_jitable(**_OPTIONS)(function)


def _rebuilt(types: tuple[Any, ...], places: Iterator[int], scope: dict[str, Any]) -> str:
    """Source that makes arguments of these types from the numbers that `Kernel` lists."""
    arguments = []
    for each in types:
        match each:
            case (np.dtype() as dtype, dimensions):
                address = f"addresses[{next(places)}]"
                shape = "".join(f"numbers[{next(places)}], " for _ in range(dimensions))
                arguments.append(f"carray({address}, ({shape}), np.{dtype.name})")
            case (named_tuple, fields):
                scope[name := f"tuple_{len(scope)}"] = named_tuple
                arguments.append(f"{name}({_rebuilt(fields, places, scope)})")
            case _:
                arguments.append(f"numbers[{next(places)}]")
    return ", ".join(arguments)
