"""The options of every verb that reads a file."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tagrec import formats
from tagrec.formats import POST_FIELDS

_SEPARATOR_NAMES = {"space": " ", "tab": "\t", "comma": ",", "semicolon": ";"}


def _columns(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        field, _, name = pair.partition("=")
        if field.strip().lower() not in POST_FIELDS or not name.strip():
            raise click.BadParameter(f"write FIELD=NAME, with one of {', '.join(POST_FIELDS)}.")
        columns[field.strip().lower()] = name
    return columns


def _encoding(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise click.BadParameter("name one such as cp1252, utf-16 or shift_jis.") from None
    return name


_OPTIONS: dict[str, dict[str, Any]] = {
    "format": {
        "type": click.Choice(formats.names(), case_sensitive=False),
        "metavar": "NAME",
        "help": f"The file's format, if it is not recognised: {', '.join(formats.names())}.",
    },
    "folders_as_tags": {"is_flag": True, "help": "Also take the names of folders as tags."},
    "tag_separator": {
        "metavar": "TEXT",
        "callback": lambda ctx, param, text: _SEPARATOR_NAMES.get(text, text) or None,
        "help": "What stands between tags, such as ';' or space.",
    },
    "columns": {
        "multiple": True,
        "metavar": "FIELD=NAME",
        "callback": _columns,
        "help": "The column or key that holds a field, as in tags=Topics. Repeatable.",
    },
    "date_order": {
        "type": click.Choice(["dmy", "mdy"], case_sensitive=False),
        "help": "Whether 01/02/2024 has the day or the month first.",
    },
    "encoding": {
        "metavar": "NAME",
        "callback": _encoding,
        "help": "The encoding of a file that is not Unicode, such as cp1252.",
    },
    "vocabulary": {
        "type": click.Path(exists=True, dir_okay=False, path_type=Path),
        "help": "An Annif vocabulary (TSV), to take labels as tags in place of URIs.",
    },
}


def read_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the reading options to a command, which gets them as one argument, `options`."""

    @functools.wraps(command)
    def with_options(*args: Any, **kwargs: Any) -> Any:
        options = formats.ReadOptions(**{name: kwargs.pop(name) for name in _OPTIONS})
        return command(*args, options=options, **kwargs)

    for name, settings in reversed(_OPTIONS.items()):
        flag = "--column" if name == "columns" else f"--{name.replace('_', '-')}"
        click.option(flag, name, **settings)(with_options)
    return with_options
