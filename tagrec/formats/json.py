"""Any JSON list of objects with recognisable keys, such as Delicious's last export."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from tagrec.errors import InputError
from tagrec.formats import _json
from tagrec.formats._field_names import (
    check_chosen,
    has_content,
    record_row,
    scope_id,
    warn_of_missing_tags,
)
from tagrec.formats._place import IdScope
from tagrec.formats._reading import POST_FIELDS, Row, Skipped, skip
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import any_separator, split_rows

_LIST_KEYS = ("posts", "bookmarks", "items", "results", "documents", "entries", "links", "data")


def recognises(source: Source) -> bool:
    named = source.name.lower().endswith(".json")
    return named or bool(re.match(r'\s*(\[\s*[{\]]|\{\s*["}])', source.head))


def read(source: Source) -> Iterable[Row | Skipped]:
    return split_rows(_rows(source), source, any_separator)


def _rows(source: Source) -> Iterator[Row | Skipped]:
    columns_of = _json.column_finder(source)
    records = _records(_json.parse(source.text()))
    found: set[str] = set()
    for item in _json.objects(records):
        if isinstance(item, Skipped):
            yield item
            continue
        place, record = item
        columns = columns_of(tuple(record))
        found.update(columns)
        if not has_content(columns):
            yield skip(place, "It has no title, text or URL. Name a key: --column title=KEY.")
            continue
        row = record_row(place, record, columns, source)
        # With tagrec's own names for its fields, this is tagrec's own JSON.
        own = all(key in POST_FIELDS for keys in columns.values() for key in keys)
        row.fields["id_scope"] = IdScope.COLLECTION
        yield row if own else scope_id(row, source)
    if records:
        check_chosen(found, source)
        warn_of_missing_tags(found, source)


def _records(document: Any) -> list[Any]:
    """The list itself, the list that an object wraps, or an object that is one post."""
    if not isinstance(document, dict):
        return _json.items(document)
    if "tags" in document and "title" in document and not document.keys() & _LIST_KEYS:
        return [document]
    lists = {
        key: value
        for key, value in document.items()
        if isinstance(value, list) and all(isinstance(item, dict) for item in value[:1])
    }
    keys = [key for key in _LIST_KEYS if key in lists] or [key for key in lists if lists[key]]
    if len(keys) > 1 and keys[0] not in _LIST_KEYS:
        raise InputError(f"The JSON holds lists under both {keys[0]!r} and {keys[1]!r}. Keep one.")
    return lists[keys[0]] if keys else [document]


EDITOR = _json.EDITOR
