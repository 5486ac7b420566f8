"""JSON Lines: tagrec's own format, with one post on each line and its `id` kept as it is."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

import orjson

from tagrec.errors import InputError
from tagrec.formats import _json
from tagrec.formats._field_names import record_row, warn_of_missing_tags
from tagrec.formats._place import IdScope
from tagrec.formats._reading import POST_FIELDS, Row, Skipped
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
    columns_of = _json.column_finder(source)
    renamed = bool(source.options.columns)
    foreign: set[str] | None = None
    for number, line in enumerate(source.lines(), 1):
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            if line.isspace():
                continue
            try:
                record = _json.parse(line.strip())
            except InputError as error:
                yield Skipped(number, str(error))
                continue
        if not isinstance(record, dict):
            yield Skipped(number, 'A post must be an object, like {"title": "..."}.')
        elif record.keys() <= _OWN_KEYS and not renamed and type(record.get("tags", [])) is list:
            record["id_scope"] = IdScope.COLLECTION
            yield Row(number, record)
        else:
            columns = columns_of(tuple(record))
            foreign = columns.keys() | (foreign or ())
            row = record_row(number, record, columns, source)
            row.fields["id_scope"] = IdScope.FILE
            if columns.get("id") == ["id"] and isinstance(record["id"], str):
                row.fields.update(id=record["id"], id_scope=IdScope.COLLECTION)
            yield row
    if foreign is not None:
        warn_of_missing_tags(foreign, source)


EDITOR = _json.EDITOR
