"""Pocket's CSV export, which comes as a ZIP of parts."""

from collections.abc import Iterable

from tagrec.formats import _table
from tagrec.formats._reading import Row, Skipped
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import split_rows


def recognises(source: Source) -> bool:
    return _table.has_columns(source, "url", "timeadded", "tags", "status")


def read(source: Source) -> Iterable[Row | Skipped]:
    return split_rows(_table.rows(source, id="no id"), source, lambda texts: "|")


EDITOR = _table.EDITOR
