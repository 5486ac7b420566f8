"""Loads nltk's stemmers and tokeniser without the rest of nltk.

Any import from nltk runs all of it: 0.15 s and 20 MB, or over a second where SciPy is installed.
These are private copies of the few modules needed, so a program's own `import nltk` is unaffected.
"""

import builtins
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import SimpleNamespace
from typing import Any

# Those modules import these too, for functions that tagrec has no call to use.
_PUT_OFF = ("nltk.corpus", "nltk.internals", "xml.sax.saxutils")


@cache
def part(name: str) -> Any:
    """A module such as `nltk.stem.snowball`. A package is left empty, with its `__init__` unrun."""
    package = name.rpartition(".")[0]
    spec = PathFinder.find_spec(name, part(package).__path__) if package else find_spec(name)
    if not spec or not spec.loader:
        raise ModuleNotFoundError(name)
    module = module_from_spec(spec)
    if not spec.submodule_search_locations:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        spec.loader.exec_module(module)
    return module


def _import(name: str, scope: Any, _: Any, wanted: Sequence[str] | None, level: int) -> Any:
    if wanted and name in _PUT_OFF:
        return SimpleNamespace(**{each: partial(_call, name, each) for each in wanted})
    if not wanted or name.partition(".")[0] != "nltk":
        return __import__(name, scope, None, wanted or (), level)
    if not hasattr(part(name), "__path__"):
        return part(name)
    try:
        return SimpleNamespace(**{each: part(f"{name}.{each}") for each in wanted})
    except ModuleNotFoundError:  # It is the package's `__init__` that defines it.
        return import_module(name)


def _call(module: str, function: str, *arguments: Any, **options: Any) -> Any:
    return getattr(import_module(module), function)(*arguments, **options)
