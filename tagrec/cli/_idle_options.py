"""Refuses options that would have no effect."""

from collections.abc import Collection

import click
from click.core import ParameterSource


def refuse(names: Collection[str], why: str) -> None:
    """If one of these parameters was typed, say that it `why`. A variable may stay set."""
    context = click.get_current_context()
    for option in context.command.params:
        is_typed = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if is_typed and option.name in names:
            raise click.UsageError(f"{max(option.opts, key=len)} {why}.")
