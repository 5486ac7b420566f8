"""A table's plot, as SVG."""

import io
from collections.abc import Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tagrec.evaluation.metrics import Estimate
from tagrec.evaluation.report import Column, Plot, Table

_COLOURS = ["#3d8be0", "#e07b00", "#1a9367", "#c2438f", "#7655c9", "#1f3a5f", "#a08a00", "#6b7280"]
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tagrec",
    "text.parse_math": False,
    "font.size": 10,
    "text.color": "#1f2937",
    "axes.edgecolor": "#9ca3af",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(linestyle=["-", "--", ":", "-."]) * cycler(color=_COLOURS),
    "grid.color": "#e5e7eb",
    "legend.frameon": False,
}


def draw(table: Table, plot: Plot) -> bytes:
    series = [column for column in table.columns[1:] if column.key in plot.keys or not plot.keys]
    with mpl.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(layout="constrained")
        painter = {"bars": _bars, "lines": _lines, "heat": _heat}[plot.kind]
        figure.set_size_inches(9, painter(figure.subplots(), table, series, plot.label))
        if plot.kind != "heat" and len(series) > 1:
            figure.legend(loc="outside right upper")
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()


def _bars(axes: Axes, table: Table, series: Sequence[Column], label: str) -> float:
    """Each painter returns the height that it needs, in inches."""
    places, thickness = np.arange(len(table.rows)), 0.76 / len(series)
    for number, column in enumerate(series):
        value, low, high = _figures(table, column)
        errors = np.abs([value - low, high - value]) if (low < high).any() else None
        shift = (number - (len(series) - 1) / 2) * thickness
        axes.barh(places + shift, value, thickness, xerr=errors, label=column.label, ecolor="#111")
    axes.set_yticks(places, [*map(table.columns[0].show, table.rows)])
    axes.set(xlabel=label, xlim=(0, None), ylim=(len(places) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    if series[0].style.endswith("%"):
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return 0.8 + len(places) * (0.16 + 0.12 * len(series))


def _lines(axes: Axes, table: Table, series: Sequence[Column], label: str) -> float:
    steps = [row[table.columns[0].key] for row in table.rows]
    for column in series:
        axes.plot(steps, _figures(table, column)[0], marker="o", markersize=3, label=column.label)
    axes.set(xlabel=table.columns[0].label, ylabel=label, ylim=(0, None))
    axes.grid(axis="y")
    if isinstance(steps[0], int):
        axes.xaxis.set_major_locator(MaxNLocator(20, integer=True))
        axes.set_xlim(steps[0] - 0.5, steps[-1] + 0.5)
    if series[0].style.endswith("%"):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return max(3.4, 0.23 * len(series))


def _heat(axes: Axes, table: Table, series: Sequence[Column], label: str) -> float:
    grid = np.transpose([_figures(table, column)[0] for column in series])
    cells = axes.pcolormesh(grid, cmap="Blues", edgecolors="white")
    axes.set_xticks(np.arange(len(series)) + 0.5, [column.label for column in series])
    axes.set_yticks(np.arange(len(grid)) + 0.5, [*map(table.columns[0].show, table.rows)])
    axes.set(xlabel=label, ylabel=table.columns[0].label, ylim=(len(grid), 0))
    axes.figure.colorbar(cells)
    return 1 + 0.4 * len(grid)


def _figures(table: Table, column: Column) -> np.ndarray:
    """The column's values, lows and highs. An empty cell is not a number."""
    cells = (row.get(column.key) for row in table.rows)
    return np.array([cell if isinstance(cell, Estimate) else [cell] * 3 for cell in cells], float).T
