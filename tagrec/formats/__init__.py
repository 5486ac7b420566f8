"""Read posts from the files that people have. docs/formats.md lists the formats."""

import sys
from pathlib import Path
from typing import IO

from tagrec.errors import InputError
from tagrec.formats._containers import read_file, read_folder
from tagrec.formats._reading import POST_FIELDS, Reading, ReadOptions, Skipped
from tagrec.formats._registry import names

__all__ = ["POST_FIELDS", "ReadOptions", "Reading", "Skipped", "names", "read", "read_stream"]

_DEFAULTS = ReadOptions()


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
