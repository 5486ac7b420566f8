"""Read posts from the files that people have, and write them. docs/formats.md lists the formats."""

import importlib
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from tagrec.errors import InputError
from tagrec.formats._containers import read_among, read_file, read_folder
from tagrec.formats._editable import EditableFile, Splice
from tagrec.formats._encoding import decoded
from tagrec.formats._front_matter import front_matter
from tagrec.formats._listing import list_folder
from tagrec.formats._notes import folder_name, is_note, note_id
from tagrec.formats._place import IdScope, Place
from tagrec.formats._reading import (
    POST_FIELDS,
    Reading,
    ReadOptions,
    Skipped,
    columns_from,
    text_fields,
)
from tagrec.formats._refiling import BookmarkFolders, Move
from tagrec.formats._registry import names
from tagrec.formats._renaming import with_renamed_tags
from tagrec.formats._vault import Spellings
from tagrec.post import Post

__all__ = [
    "POST_FIELDS",
    "BookmarkFolders",
    "EditableFile",
    "IdScope",
    "Move",
    "Place",
    "ReadOptions",
    "Reading",
    "Skipped",
    "Spellings",
    "Splice",
    "columns_from",
    "decoded",
    "folder_name",
    "front_matter",
    "is_note",
    "list_folder",
    "names",
    "note_id",
    "read",
    "read_among",
    "read_stream",
    "text_fields",
    "with_renamed_tags",
    "write",
]

_DEFAULTS = ReadOptions()
_WRITERS = {"jsonl": "jsonl", "csv": "csv", "netscape": "_netscape_writer"}


def read(path: str | Path, options: ReadOptions = _DEFAULTS) -> Reading:
    """Read a file, a folder, a .gz, a ZIP, or `-` for standard input."""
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
    return read_file(file, name, options, folder=None)


def write(posts: Iterable[Post], file: IO[str], name: str = "jsonl") -> list[str]:
    """Write posts to a UTF-8 file opened with newline="". Says what the format could not keep."""
    if name not in _WRITERS:
        raise InputError(f"Posts cannot be written as {name!r}. Choose from {', '.join(_WRITERS)}.")
    losses: list[str] = importlib.import_module(f"{__name__}.{_WRITERS[name]}").write(posts, file)
    return losses
