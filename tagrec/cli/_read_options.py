"""The options of every verb that reads a file."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tagrec import formats

_OPTIONS: dict[str, dict[str, Any]] = {
    "format": {
        "type": click.Choice(formats.names(), case_sensitive=False),
        "metavar": "NAME",
        "help": f"The file's format, if it is not recognised: {', '.join(formats.names())}.",
    },
    "folders_as_tags": {"is_flag": True, "help": "Also take the names of folders as tags."},
    "tag_separator": {
        "metavar": "TEXT",
        "help": "What stands between tags, such as ';' or space.",
    },
    "columns": {
        "multiple": True,
        "metavar": "FIELD=NAME",
        "callback": lambda ctx, param, pairs: formats.columns_from(pairs),
        "help": "The column or key that holds a field, as in tags=Topics. Repeatable.",
    },
    "date_order": {
        "type": click.Choice(["dmy", "mdy"], case_sensitive=False),
        "help": "Whether 01/02/2024 has the day or the month first.",
    },
    "encoding": {
        "metavar": "NAME",
        "help": "The encoding of a file that is not Unicode, such as cp1252.",
    },
    "vocabulary": {
        "type": click.Path(exists=True, dir_okay=False, path_type=Path),
        "help": "Take this vocabulary's labels as tags in place of URIs.",
    },
}


READ_OPTIONS = (*_OPTIONS,)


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
