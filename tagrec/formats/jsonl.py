"""JSON Lines: tagrec's own format, with one post on each line and its `id` kept as it is."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

import orjson

from tagrec.errors import InputError
from tagrec.formats import _json
from tagrec.formats._place import IdScope
from tagrec.formats._reading import POST_FIELDS, Row, Skipped
from tagrec.formats._records import Record, Records
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import any_separator, split_rows
from tagrec.post import Post

_OWN_KEYS = frozenset(POST_FIELDS)
_OBJECT_AFTER_OBJECT = re.compile(r"\}[ \t]*\n\s*\{")
_STARTS_WITH_POST_FIELD = re.compile(rf'\{{\s*(\}}|"({"|".join(POST_FIELDS)})")')


def recognises(source: Source) -> bool:
    line = source.first_line
    if re.search(r"\.(jsonl|ndjson)(\.gz)?$", source.name, re.I):
        return not line.startswith("[")
    if not line.startswith("{"):
        return False
    if line != source.head.strip():
        return line.endswith("}") or bool(_OBJECT_AFTER_OBJECT.search(source.head))
    # A lone line may as well be a whole JSON document that wraps a list of posts.
    return bool(_STARTS_WITH_POST_FIELD.match(line)) and not re.search(r"\[\s*\{", line)


def read(source: Source) -> Iterable[Row | Skipped]:
    return split_rows(_rows(source), source, any_separator)


def write(posts: Iterable[Post], file: IO[str]) -> list[str]:
    for post in posts:
        file.write(orjson.dumps(post.to_json(), option=orjson.OPT_APPEND_NEWLINE).decode())
    return []


def _rows(source: Source) -> Iterator[Row | Skipped]:
    records = Records(source)
    items = _items(source, records)
    for first in items:
        if isinstance(first, Record):
            break
        yield first
    else:
        return
    for item in records.sampled(chain([first], items)):
        if not isinstance(item, Record):
            yield item
            continue
        row = records.row(item)
        row.fields["id_scope"] = IdScope.FILE
        if records.columns(item).get("id") == ["id"] and isinstance(item.values["id"], str):
            row.fields.update(id=item.values["id"], id_scope=IdScope.COLLECTION)
        yield row
    records.check_columns()


def _items(source: Source, records: Records) -> Iterator[Row | Record | Skipped]:
    """A row for each of tagrec's own lines, and a record for each with other keys."""
    renamed = bool(source.options.columns)
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            try:
                value = _json.parse(line.strip())
            except InputError as error:
                yield Skipped(number, str(error))
                continue
        if not isinstance(value, dict):
            yield Skipped(number, 'A post must be an object, like {"title": "..."}.')
        elif value.keys() <= _OWN_KEYS and not renamed and type(value.get("tags", [])) is list:
            value["id_scope"] = IdScope.COLLECTION
            yield Row(number, value)
        else:
            yield records.record(number, value)


EDITOR = _json.EDITOR
