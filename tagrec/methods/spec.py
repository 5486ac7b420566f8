"""The one string that chooses a method, its options and the members of a fusion.

    lipczak:title-to-title,popularity
    combsum:harenslak+ntfidf:alpha=0.4
    linear:0.7*harenslak+0.3*tfidf

It may come from any HTTP client, so a value is a bounded number or one of a few words: never a
path or an address.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tagrec.errors import InputError, LimitError

LONGEST = 200
MOST_MEMBERS = 6

_NUMBER = re.compile(r"[0-9]{1,6}(\.[0-9]{0,6})?|\.[0-9]{1,6}")


@dataclass(frozen=True)
class Switch:
    """On when it is named."""

    def read(self, name: str, text: str) -> bool:
        if text:
            raise InputError(f"{name} takes no value: name it to switch it on.")
        return True


@dataclass(frozen=True)
class Number:
    lowest: float
    highest: float
    whole: bool = False

    def read(self, name: str, text: str) -> float:
        if _NUMBER.fullmatch(text) and self.lowest <= (value := float(text)) <= self.highest:
            if value.is_integer():
                return int(value)
            if not self.whole:
                return value
        kind = "a whole number" if self.whole else "a number"
        raise InputError(f"{name} must be {kind} from {self.lowest} to {self.highest}.")


@dataclass(frozen=True)
class Choice:
    words: tuple[str, ...]

    def read(self, name: str, text: str) -> str:
        if text not in self.words:
            raise InputError(f"{name} must be one of: {', '.join(self.words)}.")
        return text


Option = Switch | Number | Choice


def split(spec: str) -> tuple[str, str]:
    """The method's name, and what follows its colon."""
    if len(spec) > LONGEST:
        raise LimitError(f"A method and its options may have {LONGEST} characters.")
    name, _, rest = re.sub(r"\s*([:,=*+])\s*", r"\1", spec.strip().lower()).partition(":")
    return name, rest


def read_options(method: str, text: str, known: Mapping[str, Option]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for item in text.split(",") if text else ():
        name, _, value = item.partition("=")
        if name not in known:
            offer = f"It takes: {', '.join(known)}." if known else "It takes none."
            raise InputError(f"{method} has no option {name!r}. {offer}")
        if name in options:
            raise InputError(f"{method} is given {name} twice. Give it once.")
        options[name] = known[name].read(name, value)
    return options


def write_options(method: str, options: Mapping[str, Any]) -> str:
    """One spelling for each choice of options, so that each is fitted once."""
    items = (name if v is True else f"{name}={_written(v)}" for name, v in options.items())
    return f"{method}:{','.join(sorted(items))}".rstrip(":")


def read_members(method: str, text: str) -> list[tuple[float | None, str]]:
    """Each member's weight, if it has one, and its own string."""
    # In a URL's query, + arrives as a space.
    items = re.split(r"\+|\s+", text)
    if not 2 <= len(items) <= MOST_MEMBERS or not all(items):
        raise InputError(
            f"{method} fuses 2 to {MOST_MEMBERS} methods, as in {method}:tfidf+popular."
        )
    return [
        (Number(0, 1).read("A weight", weight) if star else None, member)
        for weight, star, member in (item.rpartition("*") for item in items)
    ]


def write_members(method: str, members: Iterable[tuple[float | None, str]]) -> str:
    items = (name if weight is None else f"{_written(weight)}*{name}" for weight, name in members)
    return f"{method}:{'+'.join(items)}"


def _written(value: object) -> str:
    """Python would write a small number with an exponent, which is not read back."""
    return f"{value:f}".rstrip("0") if isinstance(value, float) else str(value)
