"""Raindrop.io's CSV export."""

from collections.abc import Iterable

from tagrec.formats import _table
from tagrec.formats._reading import Row, Skipped
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import split_rows


def recognises(source: Source) -> bool:
    """The export of one collection has no column of folders."""
    return _table.has_columns(source, "url", "tags", "created", "cover") and any(
        _table.has_columns(source, name) for name in ("folder", "excerpt")
    )


def read(source: Source) -> Iterable[Row | Skipped]:
    rows = _table.with_prefixed_ids(_table.rows(source), "raindrop")
    return split_rows(rows, source, lambda texts: ",")


EDITOR = _table.EDITOR
