"""Prints what an import did."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tagrec.cli._shared import plural, printable

if TYPE_CHECKING:
    from tagrec.collection.imports.report import Change, Imported

_SHOWN = 20

bring_back_option = click.option(
    "--bring-back", is_flag=True, help="Also learn the posts in it that you have forgotten."
)


def show_details(imported: "Imported") -> None:
    """All but the summary, on standard error."""
    lines = []
    for name, reading in imported.readings:
        problems = [*reading.warnings, *(f"skipped {skipped}" for skipped in reading.skipped)]
        lines += [f"{name}: {problem}" for problem in [*reading.choices(), *_first(problems)]]
    lines += _named("Changed the {} of", imported.changed)
    lines += _named("Kept your own {} of", imported.conflicts)
    lines += _named("Forgot", imported.removed)
    if imported.kept_out:
        lines.append(
            f"Left out {plural(imported.kept_out, 'post')} that you have forgotten."
            " --bring-back learns them again."
        )
    if imported.changed or imported.removed:
        lines.append("`tagrec learn --undo` takes this back.")
    for line in lines:
        click.echo(printable(line), err=True)


def _named(verb: str, changes: Sequence["Change"]) -> list[str]:
    return _first([f"{verb.format(', '.join(c.fields))} {c.title[:70]}  [{c.id}]" for c in changes])


def _first(lines: list[str]) -> list[str]:
    more = len(lines) - _SHOWN
    return [*lines[:_SHOWN], f"and {more:,} more"] if more > 0 else lines
