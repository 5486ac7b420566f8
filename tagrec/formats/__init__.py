"""Read posts from the files that people have, and write them. docs/formats.md lists the formats."""

import importlib
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, TYPE_CHECKING

from tagrec.errors import InputError
from tagrec.formats._listing import list_folder
from tagrec.formats._place import IdScope, Place
from tagrec.formats._reading import (
    POST_FIELDS,
    Reading,
    ReadOptions,
    Skipped,
    columns_from,
    doi_url,
    text_fields,
)
from tagrec.formats._registry import names
from tagrec.post import Post

if TYPE_CHECKING:
    from tagrec.formats._containers import NoteFolder, read_among
    from tagrec.formats._editable import EditableFile, Splice
    from tagrec.formats._encoding import decoded
    from tagrec.formats._front_matter import front_matter
    from tagrec.formats._html import plain_if_html
    from tagrec.formats._notes import is_note
    from tagrec.formats._refiling import BookmarkFolders, Move
    from tagrec.formats._renaming import with_renamed_tags
    from tagrec.formats._vault import Spellings

__all__ = [
    "POST_FIELDS",
    "BookmarkFolders",
    "EditableFile",
    "IdScope",
    "Move",
    "NoteFolder",
    "Place",
    "ReadOptions",
    "Reading",
    "Skipped",
    "Spellings",
    "Splice",
    "columns_from",
    "decoded",
    "doi_url",
    "front_matter",
    "is_note",
    "list_folder",
    "names",
    "plain_if_html",
    "read",
    "read_among",
    "read_stream",
    "text_fields",
    "with_renamed_tags",
    "write",
]

# Every command imports this package, and most read no file.
_IMPORTED_ON_USE = {
    "BookmarkFolders": "_refiling",
    "EditableFile": "_editable",
    "NoteFolder": "_containers",
    "Move": "_refiling",
    "Spellings": "_vault",
    "Splice": "_editable",
    "decoded": "_encoding",
    "front_matter": "_front_matter",
    "is_note": "_notes",
    "plain_if_html": "_html",
    "read_among": "_containers",
    "with_renamed_tags": "_renaming",
}
_DEFAULTS = ReadOptions()
_WRITERS = {"jsonl": "jsonl", "csv": "csv", "netscape": "_netscape_writer"}


def __getattr__(name: str) -> object:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_IMPORTED_ON_USE[name]}"), name)


def read(path: str | Path, options: ReadOptions = _DEFAULTS) -> Reading:
    """Read a file, a folder, a .gz, a ZIP, or `-` for standard input."""
    from tagrec.formats._containers import read_file, read_folder

    if path == "-":
        return read_stream(sys.stdin.buffer, "stdin", options)
    try:
        if Path(path).is_dir():
            return read_folder(Path(path), options)
        with Path(path).open("rb") as file:
            return read_file(file, Path(path).name, options, Path(path).parent)
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename or path}: {error.strerror or error}. Check the path."
        ) from error


def read_stream(file: IO[bytes], name: str, options: ReadOptions = _DEFAULTS) -> Reading:
    """Read an upload. Neither its name nor its content ever opens a local file."""
    from tagrec.formats._containers import read_file

    return read_file(file, name, options, folder=None)


def write(posts: Iterable[Post], file: IO[str], name: str = "jsonl") -> list[str]:
    """Write posts to a UTF-8 file opened with newline="". Says what the format could not keep."""
    if name not in _WRITERS:
        raise InputError(f"Posts cannot be written as {name!r}. Choose from {', '.join(_WRITERS)}.")
    losses: list[str] = importlib.import_module(f"{__name__}.{_WRITERS[name]}").write(posts, file)
    return losses
