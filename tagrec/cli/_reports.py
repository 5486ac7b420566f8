"""The options of `evaluate` and `study`, and the printing and saving of their reports."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import orjson

from tagrec.cli._read_options import read_options
from tagrec.cli._shared import (
    demo_option,
    echo_json,
    json_option,
    printable,
    store_option,
)
from tagrec.errors import InputError

if TYPE_CHECKING:
    from tagrec.evaluation.report import Report, Table

_SUFFIXES = (".html", ".json", ".csv")

_csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
_output_option = click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also save the results as .html (with plots), .json or .csv. Repeatable.",
)


def report_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The files or store to read, and the kinds of output."""
    files = click.argument("files", nargs=-1, metavar="[FILE...]")
    for add in (read_options, store_option, demo_option, _csv_option, json_option, _output_option):
        command = add(command)
    return files(command)


def method_option(help_text: str) -> Any:
    return click.option("-m", "--method", "methods", multiple=True, metavar="NAME", help=help_text)


@dataclass(frozen=True)
class Output:
    as_json: bool
    as_csv: bool
    paths: Sequence[Path]

    def check(self, inputs: Sequence[str | None]) -> None:
        """Refuse now what would otherwise fail after the work is done."""
        if self.as_json and self.as_csv:
            raise click.UsageError("Print either --json or --csv; -o can save the other.")
        for path in self.paths:
            check_destination(path, inputs)
            if path.suffix.lower() not in _SUFFIXES:
                raise InputError(f"Cannot tell what to save as {path}. Use .html, .json or .csv.")
            if path.suffix.lower() == ".html":
                from tagrec.evaluation.report_html import check_plotting

                check_plotting()

    def send(self, report: "Report") -> None:
        """A closed pipe does not cost the files, nor a full disk what is printed."""
        try:
            for path in self.paths:
                save(path, _contents(report, path.suffix.lower()))
        finally:
            if self.as_json:
                echo_json(report.to_json())
            elif self.as_csv:
                sys.stdout.buffer.write(report.to_csv().encode())
            else:
                _print(report)


def check_destination(path: Path, inputs: Sequence[str | None]) -> None:
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Make it, or save somewhere else.")
    sources = filter(Path.exists, (Path(name).expanduser() for name in inputs if name))
    if path.exists() and any(map(path.samefile, sources)):
        raise InputError(f"{path} is being read, so it cannot be saved over. Use another name.")


def save(path: Path, text: str) -> None:
    try:
        path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"Cannot save {path}: {error.strerror}. Save somewhere else.") from error
    click.echo(printable(f"Saved {path}"), err=True)


def _contents(report: "Report", suffix: str) -> str:
    if suffix == ".json":
        return orjson.dumps(report.to_json(), option=orjson.OPT_INDENT_2).decode()
    if suffix == ".csv":
        return f"\ufeff{report.to_csv()}"  # The mark tells Excel that it is UTF-8.
    from tagrec.evaluation.report_html import to_html

    return to_html(report)


def _print(report: "Report") -> None:
    from rich.console import Console

    # In a pipe nothing is wrapped, so that a line of a table stays one line.
    width = None if sys.stdout.isatty() else 1000
    console = Console(markup=False, highlight=False, emoji=False, width=width)
    for sentence in report.summary:
        console.print(printable(sentence))
    for table in report.tables:
        if not table.detail:
            console.print(f"\n{table.title}", style="bold")
            console.print(_grid(table))
            if table.note:
                console.print(table.note, style="dim")


def _grid(table: "Table") -> Any:
    from rich import box
    from rich.table import Table as Grid
    from rich.text import Text

    grid = Grid(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 0, 0, 1),
        pad_edge=False,
        header_style="none",
    )
    for column in table.columns:
        grid.add_column(column.label, justify="right" if grid.columns else "left", overflow="fold")
    # Only the leading figure has room for its interval.
    first, leading, *others = table.columns
    for row in table.rows:
        interval = leading.show_interval(row)
        headline = Text.assemble(leading.show(row), (interval and f" ({interval})", "dim"))
        grid.add_row(printable(first.show(row)), headline, *(c.show(row) for c in others))
    return grid
