"""The methods by name. Each one's module is imported only when it is used."""

import importlib
from typing import TYPE_CHECKING

from tagrec.errors import NotFoundError

if TYPE_CHECKING:
    from tagrec.methods.base import Method

DEFAULT = "quick"

# name: (module.Class, summary)
_METHODS = {
    "ranker": (
        "ranker.Ranker",
        "The default: every path through the graph, ranked and calibrated.",
    ),
    "quick": ("quick.Quick", "Word and name edges merged by SumProb, for the most posts a second."),
}


def describe() -> list[dict[str, str]]:
    return [{"name": name, "summary": summary} for name, (_, summary) in _METHODS.items()]


def create(name: str) -> "Method":
    if name not in _METHODS:
        raise NotFoundError(f"There is no method {name!r}. `tagrec methods` lists them.")
    module, _, class_name = _METHODS[name][0].rpartition(".")
    method: Method = getattr(importlib.import_module(f"{__name__}.{module}"), class_name)()
    method.name = name
    return method
