"""Refuses arguments and variables that are not UTF-8, but for the names of files that exist.

Python passes such bytes on as lone surrogates, which fail wherever text is stored or sent.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import click

_SURROGATE = re.compile("[\ud800-\udfff]")
_OPTION_NAME = re.compile(r"^--[\w-]+=")
_OUR_VARIABLES = ("TAGREC_", "NEO4J_", "LINKDING_", "PAPERLESS_")
_LONGEST_SHOWN = 80


def check(arguments: Iterable[str], *, allow_files: bool = True) -> None:
    # A variable's value may be a secret, so only its name is shown.
    named = {name: value for name, value in os.environ.items() if name.startswith(_OUR_VARIABLES)}
    for argument in filter(_SURROGATE.search, arguments):
        shown = _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", argument[:_LONGEST_SHOWN])
        named[f"The argument {shown!r}"] = _OPTION_NAME.sub("", argument)
    for name, value in named.items():
        if _SURROGATE.search(value) and not (allow_files and _is_in_a_path(value)):
            raise click.ClickException(
                f"{click.format_filename(name)} is not valid UTF-8."
                " Convert it, or set your terminal to UTF-8."
            )


def _is_in_a_path(value: str) -> bool:
    """Whether it is a path that exists as far as its last name that is not UTF-8."""
    path = Path(value)
    while not _SURROGATE.search(path.name) and path.name:
        path = path.parent
    return os.access(path, os.F_OK)
