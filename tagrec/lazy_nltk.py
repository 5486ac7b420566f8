"""Imports nltk when words are first needed, since that takes half of a short command's time."""

import sys
from functools import cache
from typing import Any

from tagrec.bulk import collector_paused

_hidden: list[str] = []


def go_without_scipy() -> None:
    """For a process that is tagrec's alone.

    Where SciPy and scikit-learn are installed, nltk spends a second on them that we do not need.
    """
    _hidden[:] = "scipy", "sklearn"


@cache
@collector_paused()
def nltk() -> Any:
    hidden = [name for name in _hidden if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import nltk
    finally:
        for name in hidden:
            sys.modules.pop(name, None)
    return nltk
