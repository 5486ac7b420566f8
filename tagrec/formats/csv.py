"""Any CSV or TSV with recognisable columns, and the CSV that tagrec writes."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import IO

import orjson

from tagrec.formats import _table
from tagrec.formats._field_names import plain
from tagrec.formats._place import IdScope
from tagrec.formats._reading import POST_FIELDS, Row, Skipped
from tagrec.formats._records import from_cell, scope_id
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import any_separator, self_delimited, split_rows
from tagrec.post import Post

# A cell that a spreadsheet would take for a formula gets an apostrophe in front. So does one
# that only looks guarded, which lets the reader take exactly one apostrophe off.
_FORMULA = rf"'*(?:[\t\r\n]|\s*[{re.escape(_table.FORMULA_MARKS)}])"
_NEEDS_GUARD = re.compile(_FORMULA)
_GUARDED = re.compile(f"'{_FORMULA}")
# The exports of 0.2.0 have no column of clues.
_OWN_COLUMNS = {*POST_FIELDS} - {"clues"}
_PLAIN_TAG = re.compile(r"[^,;|\[<#][^,;|]*")


def recognises(source: Source) -> bool:
    if re.search(r"\.[ct]sv(\.gz)?$", source.name, re.I):
        return True
    # Elsewhere, a line that says "Notes" in the middle of some text is no header.
    header = _table.header(source)
    return header is not None and (len(header.names) > 1 or header.line == 1)


def read(source: Source) -> Iterable[Row | Skipped]:
    header = _table.header(source)
    if header and set(map(plain, header.names)) >= _OWN_COLUMNS and not source.options.columns:
        rows = _own_rows(source)
    else:
        rows = (scope_id(r, source) if isinstance(r, Row) else r for r in _table.rows(source))
    return split_rows(rows, source, any_separator)


def write(posts: Iterable[Post], file: IO[str]) -> list[str]:
    # Without a byte order mark, Excel reads UTF-8 as the local code page.
    file.write("\ufeff")
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(POST_FIELDS)
    for post in posts:
        fields = post.to_json() | {"tags": _tags_cell(post.tags)}
        fields["clues"] = orjson.dumps(fields["clues"]).decode() if post.clues else ""
        cells = (fields.get(name, "") for name in POST_FIELDS)
        writer.writerow(map(guarded, cells))
    return []


def guarded(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{cell}" if _NEEDS_GUARD.match(cell) else cell


def _tags_cell(tags: tuple[str, ...]) -> str:
    """Tags between commas, or a JSON list where those could be read back in another way."""
    lone_phrase = len(tags) == 1 and " " in tags[0]
    if lone_phrase or not all(map(_PLAIN_TAG.fullmatch, tags)):
        return orjson.dumps(tags).decode()
    return ", ".join(tags)


def _own_rows(source: Source) -> Iterator[Row | Skipped]:
    """With all of tagrec's columns, ids and texts are kept to the letter."""
    for record in _table.records(
        source, lambda names: (n for n in names if plain(n) in POST_FIELDS)
    ):
        if isinstance(record, Skipped):
            yield record
            continue
        line, cells = record
        fields = {plain(n): c[1:] if _GUARDED.match(c) else c for n, c in reversed(cells.items())}
        written = fields.get("tags", "").strip()
        listed = self_delimited(written)
        tags = written or None if listed is None else listed
        clues = from_cell(fields.get("clues"))
        yield Row(line, {**fields, "tags": tags, "clues": clues, "id_scope": IdScope.COLLECTION})


EDITOR = _table.EDITOR
