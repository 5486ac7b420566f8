"""Zotero's CSV export. Its automatic tags come from publishers, so only manual ones are read."""

from collections.abc import Iterable

from tagrec.formats import _table
from tagrec.formats._reading import Row, Skipped
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import split_rows


def recognises(source: Source) -> bool:
    return _table.has_columns(source, "manualtags")


def read(source: Source) -> Iterable[Row | Skipped]:
    rows = _table.rows(source, id="key", tags="manualtags", text="abstractnote")
    return split_rows(_table.with_prefixed_ids(rows, "zotero"), source, lambda texts: ";")


EDITOR = _table.EDITOR._replace(
    caution="Zotero cannot import CSV, so these tags will not reach your library. "
    "`tagrec apply zotero` writes to it."
)
