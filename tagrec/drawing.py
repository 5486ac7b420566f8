"""Explained suggestions as HTML for a notebook: the paths that led to each tag, and its reasons.

It has no script and loads nothing, and it takes the notebook's own colour of text.
"""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

Json = Mapping[str, Any]

_REASONS = 5
_ROW, _COLUMN, _BOX_WIDTH, _BOX_HEIGHT = 34, 250, 160, 24
_LONGEST_NAME = 20
_ACCENT = "#3b82c4"
# Or a title with two dollar signs would be set as a formula.
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


def html(suggestions: Sequence[Json]) -> str | None:
    """Of suggestions as JSON. None if they have no reasons, so that a notebook prints them."""
    if not any(each.get("reasons") for each in suggestions):
        return None
    return f'<div class="{_NO_FORMULAS}">{"".join(map(_card, suggestions))}</div>'


def _card(suggestion: Json) -> str:
    name = suggestion.get("label") or suggestion["tag"]
    reasons = suggestion.get("reasons", [])[:_REASONS]
    lines = [reason["text"] for reason in reasons]
    if titles := [post["title"] or post["url"] for post in suggestion.get("examples", ())]:
        lines.append(f"As in: {'; '.join(filter(None, titles))}")
    return (
        f"<p><b>{escape(name)}</b> {suggestion['score']:.2f}{' (new)' * ('new' in suggestion)}</p>"
        f"{_picture(name, [reason for reason in reasons if reason['path']])}"
        f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"
    )


def _picture(tag: str, reasons: Sequence[Json]) -> str:
    """A row for each path. They meet at the tag, and a stronger reason has a thicker line."""
    if not reasons:
        return ""
    last, middle = max(len(reason["path"]) for reason in reasons), (len(reasons) - 1) / 2
    strongest = max(reason["strength"] for reason in reasons)
    shapes = [_box(last, middle, tag, is_tag=True)]
    for row, reason in enumerate(reasons):
        width = 1 + 4 * max(reason["strength"], 0) / strongest if strongest > 0 else 1
        for column, step in enumerate(reason["path"], last - len(reason["path"])):
            end = middle if column + 1 == last else row
            shapes += [_box(column, row, step["source"]), _line(column, row, end, step, width)]
    size = f'width="{last * _COLUMN + _BOX_WIDTH + 2}" height="{len(reasons) * _ROW + 6}"'
    label = escape(f"The paths to {tag}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" aria-label="{label}"'
        f' font-family="sans-serif" font-size="13" fill="currentColor">{"".join(shapes)}</svg>'
    )


def _box(column: int, row: float, name: str, is_tag: bool = False) -> str:
    x, y = column * _COLUMN + 1, _height_of(row)
    shown = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
    return (
        f'<g><title>{escape(name)}</title><rect x="{x}" y="{y - _BOX_HEIGHT / 2}" rx="12"'
        f' width="{_BOX_WIDTH}" height="{_BOX_HEIGHT}" stroke="{_ACCENT}" fill="{_ACCENT}"'
        f' fill-opacity="{0.35 if is_tag else 0.08}"/><text x="{x + _BOX_WIDTH / 2}" y="{y + 4}"'
        f' text-anchor="middle">{escape(shown)}</text></g>'
    )


def _line(column: int, row: int, end_row: float, step: Json, width: float) -> str:
    x, y = column * _COLUMN + 1 + _BOX_WIDTH, _height_of(row)
    end_x, end_y, bend = (column + 1) * _COLUMN + 1, _height_of(end_row), x + 65
    share = f"{step['weight']:,} of {step['count']:,}" if step["count"] else ""
    return (
        f'<path d="M{x} {y}H{bend - 20}C{bend} {y} {bend} {end_y} {end_x} {end_y}" fill="none"'
        f' stroke="{_ACCENT}" stroke-width="{width:.1f}"/>'
        f'<text x="{x + 4}" y="{y - 6}" font-size="10">{share}</text>'
    )


def _height_of(row: float) -> float:
    return (row + 0.5) * _ROW + 3
