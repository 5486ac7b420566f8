"""The methods by name. Each one's module is imported only when it is used."""

import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tagrec.errors import NotFoundError
from tagrec.methods import spec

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
    "lipczak-content": (
        "lipczak.LipczakContent",
        "Lipczak's title, title-to-tag and tag-to-tag. Switches: title-to-title, popularity.",
    ),
    "harenslak": ("lipczak.Harenslak", "lipczak-content with both of Harenslak's switches on."),
}
_MOST_FITS = 24


def describe() -> list[dict[str, str]]:
    return [{"name": name, "summary": summary} for name, (_, summary) in _METHODS.items()]


def create(choice: str) -> "Method":
    """The method that a string such as `ntfidf:alpha=0.4` chooses. See spec.py."""
    name, rest = spec.split(choice)
    if name not in _METHODS:
        raise NotFoundError(f"There is no method {name!r}. `tagrec methods` lists them.")
    module, _, class_name = _METHODS[name][0].rpartition(".")
    factory = getattr(importlib.import_module(f"{__name__}.{module}"), class_name)
    options = spec.read_options(name, rest, getattr(factory, "OPTIONS", {}))
    method: Method = factory(**{key.replace("-", "_"): value for key, value in options.items()})
    method.name = spec.write_options(name, options)
    return method


def surplus_fits(settings: Mapping[str, Any], arriving: str) -> list[str]:
    """The settings to remove as a fit is stored, as options and members give endless names.

    Those fitted on the fewest posts go first. A method's bare name always keeps its fit.
    """
    kept = {f"fitted:{name}" for name in (*_METHODS, arriving)}
    others = [key for key in settings if key.startswith("fitted:") and key not in kept]
    return sorted(others, key=lambda key: (-settings[key]["posts"], key))[_MOST_FITS - 1 :]
