"""Tells tags that differ only by punctuation, accents or an English plural."""

import re
import unicodedata
from functools import lru_cache

from tagrec.post import fold

# The dot of `.net` and the signs of `c++` and `c#` count, as does a mark between digits.
_SEPARATOR = re.compile(r"(?<=\D)[-_ ./:]+|(?<=.)[-_ ./:]+(?!\d)|[,;\"']")
_ACCENT = re.compile("[\u0300-\u036f]")


def plain_name(name: str) -> str:
    folded = fold(name)
    return _SEPARATOR.sub("", _ACCENT.sub("", unicodedata.normalize("NFD", folded))) or folded


def singulars(name: str) -> list[str]:
    if len(name) < 4:  # `cs` and `css`, or `new` and `news`, are not one word
        return []
    return [name, re.sub("ies$", "y", name), re.sub("(?<=[^s])s$", "", name)]


@lru_cache(maxsize=20_000)
def forms_of(tag: str) -> frozenset[str]:
    """Two tags that have one of these in common are variants of each other."""
    name = plain_name(tag)
    return frozenset(singulars(name) or [name])
