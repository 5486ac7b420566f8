"""What an evaluation or a study found, as tables that every kind of output is made from."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tagrec.evaluation.metrics import Estimate
from tagrec.formats.csv import guarded

Row = Mapping[str, Any]


class Column(NamedTuple):
    key: str
    label: str
    style: str = ".3f"  # how its numbers are formatted

    def show(self, row: Row) -> str:
        """The cell as people read it, without any interval."""
        cell = row.get(self.key)
        if cell is None or isinstance(cell, str):
            return "–" if cell is None else cell
        return format(cell.value if isinstance(cell, Estimate) else cell, self.style)

    def show_interval(self, row: Row) -> str:
        if not isinstance(cell := row.get(self.key), Estimate):
            return ""
        return f"{cell.low:{self.style}}–{cell.high:{self.style}}"


class Plot(NamedTuple):
    """Draws some columns, by default all, against the first."""

    kind: Literal["bars", "lines", "heat"]
    label: str
    keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """Its first column names the row."""

    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    note: str = ""
    plot: Plot | None = None
    detail: bool = False  # too much for a terminal


@dataclass(frozen=True)
class Report:
    title: str
    summary: Sequence[str]
    tables: Sequence[Table]
    facts: Row = field(default_factory=dict)  # for JSON, where they win over a table of their name

    def to_json(self) -> dict[str, Any]:
        tables = {table.name: [*map(_json_row, table.rows)] for table in self.tables}
        return {"summary": [*self.summary], **tables, **self.facts}

    def to_csv(self) -> str:
        """One line for each cell, so that tables of any shape share one header."""
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["table", "row", "column", "value", "low", "high"])
        for table in self.tables:
            first, *others = table.columns
            for row in table.rows:
                for column in others:
                    cell = row.get(column.key)
                    figures = cell if isinstance(cell, Estimate) else (cell, None, None)
                    line = (table.name, row[first.key], column.key, *figures)
                    writer.writerow(map(_guarded, line))
        return text.getvalue()


def _json_row(row: Row) -> dict[str, Any]:
    return {
        key: cell._asdict() if isinstance(cell, Estimate) else cell for key, cell in row.items()
    }


def _guarded(cell: object) -> object:
    return guarded(cell) if isinstance(cell, str) else cell
