"""The formats. To add one, write a module that fits `Reader` and name it here."""

import importlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol, cast

from tagrec.errors import InputError
from tagrec.formats._reading import Row, Skipped

if TYPE_CHECKING:
    from tagrec.formats._slots import Editor
    from tagrec.formats._source import Source

# Asked in this order, so a particular format stands before the general one that it resembles.
_NAMES = (
    "spreadsheet",
    "markdown",
    "annif-text",
    "annif-json",
    "karakeep",
    "chrome",
    "firefox",
    "linkwarden",
    "wallabag",
    "github",
    "pinboard-json",
    "jsonl",
    "json",
    "pinboard-xml",
    "stackexchange",
    "social-tagging",
    "feed",
    "evernote",
    "endnote",
    "netscape",
    "pocket-html",
    "bibtex",
    "nbib",
    "wos",
    "ris",
    "fasttext",
    "annif",
    "movielens",
    "ecml",
    "zotero",
    "pocket",
    "raindrop",
    "csv",
)


class Reader(Protocol):
    """A reader imports its parser inside `read`, so that being asked costs nothing."""

    def recognises(self, source: "Source") -> bool: ...

    def read(self, source: "Source") -> Iterable[Row | Skipped]: ...


def names() -> list[str]:
    """The formats that can be read."""
    return sorted(_NAMES)


def reader(name: str) -> Reader:
    if name not in _NAMES:
        raise InputError(f"There is no format {name!r}. Choose from {', '.join(names())}.")
    return cast(Reader, importlib.import_module(f"{__package__}.{name.replace('-', '_')}"))


def format_of(source: "Source") -> str | None:
    return source.options.format or next((n for n in _NAMES if reader(n).recognises(source)), None)


def editor(name: str) -> "Editor | None":
    """What finds the places for tags in a file that was read as this format, if any can be."""
    return getattr(reader(name), "EDITOR", None) if name in _NAMES else None
