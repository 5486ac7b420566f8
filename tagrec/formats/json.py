"""Any JSON list of objects with recognisable keys, such as Delicious's last export."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from tagrec.errors import InputError
from tagrec.formats import _json
from tagrec.formats._collect import drained, gathered
from tagrec.formats._field_names import find_columns, has_content
from tagrec.formats._json_stream import JsonStream
from tagrec.formats._place import IdScope
from tagrec.formats._reading import Row, Skipped, skip
from tagrec.formats._records import Record, Records, has_own_names, scope_id
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import any_separator, split_rows

_LIST_KEYS = ("posts", "bookmarks", "items", "results", "documents", "entries", "links", "data")
_FOLDER_KEYS = {*_LIST_KEYS, "children", "folders", "tabs", "cards", "articles"}
_NO_CONTENT = "It has no title, text or URL. Name a key: --column title=KEY."


def recognises(source: Source) -> bool:
    named = source.name.lower().endswith(".json")
    return named or bool(re.match(r'\s*(\[\s*[{\]]|\{\s*["}])', source.head))


def read(source: Source) -> Iterable[Row | Skipped]:
    return split_rows(_rows(source), source, any_separator)


def _rows(source: Source) -> Iterator[Row | Skipped]:
    records, stream = Records(source), JsonStream(source.characters())
    if stream.peek() == "{":
        found: Iterable[Record | Skipped] = drained(_wrapped(stream, records, source))
    else:
        found = _records(_json.listed(stream), records, source)
    for record in records.sampled(found):
        if isinstance(record, Skipped):
            yield record
            continue
        row = records.row(record)
        row.fields["id_scope"] = IdScope.COLLECTION
        yield row if has_own_names(records.columns(record)) else scope_id(row, source)
    stream.end()
    if source.columns:
        records.check_columns()


def _records(values: Iterable[Any], records: Records, source: Source) -> Iterator[Record | Skipped]:
    for item in _json.objects(values):
        if isinstance(item, Skipped):
            yield item
            continue
        _refuse_folder(*item, source)
        record = records.record(*item)
        yield record if records.may_be_post(record) else skip(record.place, _NO_CONTENT)


def _wrapped(stream: JsonStream, records: Records, source: Source) -> list[Record | Skipped]:
    """The list of posts that an object wraps, or the object itself if it is one post."""
    own: dict[str, Any] = {}
    lists: dict[str, list[Record | Skipped]] = {}
    for key in stream.keys():  # noqa: SIM118
        fields = find_columns([key], source.options.columns)
        if stream.peek() == "[" and "tags" not in fields:
            values = _json.listed(stream)
            first = [*islice(values, 1)]
            if key in _LIST_KEYS or any(has_content(_columns(v, source)) for v in first):
                lists[key] = gathered(_records(chain(first, values), records, source))
            for _ in values:
                pass
        elif fields:
            own[key] = stream.value()
        else:
            stream.skip()
    keys = [key for key in _LIST_KEYS if key in lists]
    if not keys and not {"tags", "title"} <= own.keys():
        keys = [*lists]
    if len(keys) > 1 and keys[0] not in _LIST_KEYS:
        raise InputError(f"The JSON holds lists under both {keys[0]!r} and {keys[1]!r}. Keep one.")
    return lists[keys[0]] if keys else [*_records([own], records, source)]


def _refuse_folder(place: str, item: dict[str, Any], source: Source) -> None:
    for key, value in item.items():
        if not (isinstance(value, list) and value and isinstance(value[0], dict)):
            continue
        inner = _columns(value[0], source)
        if not (has_content(inner) and (key in _FOLDER_KEYS or "tags" in inner)):
            continue
        outer = _columns(item, source)
        if not any(item[n] for f in ("tags", "url") for n in outer.get(f, ()) if n != key):
            raise InputError(
                f"{place}: This is a folder, with more items under {key!r}. "
                "Export bookmark HTML or CSV, or make one flat list of the posts."
            )


def _columns(value: Any, source: Source) -> dict[str, list[str]]:
    return find_columns(value, source.options.columns) if isinstance(value, dict) else {}


EDITOR = _json.EDITOR
