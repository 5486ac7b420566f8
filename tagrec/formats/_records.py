"""Make rows of records: the rows of a table or the objects of a JSON file, by their columns."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import orjson

from tagrec.errors import InputError
from tagrec.formats import _html
from tagrec.formats._clue_names import clue_columns
from tagrec.formats._collect import drained
from tagrec.formats._field_names import SIGNS, STAND_INS, Columns, candidates, find_columns, plain
from tagrec.formats._place import IdScope
from tagrec.formats._reading import POST_FIELDS, Row, doi_url, paragraphs, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import own_tags, self_delimited, split

# So many records settle which column holds each field.
SAMPLE = 10_000
# The most columns that a reading names for one field.
_NAMED = 20

# What a spreadsheet or pandas makes of the id 12.
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_NO_VALUE = re.compile(r"(?i)\s*(|\[\s*\]|-|n/?a|nan|null|none)\s*")
_NUMBER_OR_FLAG = re.compile(r"(?i)\s*(-?[\d.]+|true|false|yes|no)\s*")
_INSTAPAPER_FOLDERS = ("Unread", "Archive", "Starred")


class Record(NamedTuple):
    place: int | str
    # Only those that may become part of a post, out of all the `names` that the record had.
    values: dict[str, Any]
    names: tuple[str, ...]


class Records:
    """The records of one file. `fixed` gives the columns of fields that its format fixes."""

    def __init__(self, source: Source, fixed: Mapping[str, str] | None = None) -> None:
        self._source = source
        self._chosen = {**(fixed or {}), **source.options.columns}
        self._filled: Counter[str] = Counter()
        # The objects of one file mostly have the same keys.
        self._fields_of = lru_cache(1_024)(self._find_fields)
        self._columns_of = lru_cache(1_024)(self._find_columns)
        self._clues_of = lru_cache(1_024)(self._find_clues)
        self._seen: set[str] = set()

    def telling(self, names: list[str]) -> list[str]:
        """Those of a header's names that have any bearing on its posts."""
        _, fields = self._fields_of(tuple(names))
        return [name for name in dict.fromkeys(names) if name in fields or plain(name) in SIGNS]

    def record(self, place: int | str, values: Mapping[str, Any]) -> Record:
        names, fields = self._fields_of(tuple(values))
        return Record(place, {name: values[name] for name in fields}, names)

    def may_be_post(self, record: Record) -> bool:
        return not {"title", "text", "url"}.isdisjoint(self._fields_of(record.names)[1].values())

    def sampled(self, items: Iterable[Any]) -> Iterator[Any]:
        """The same items, once the first records among them have shown what each column holds."""
        items = iter(items)
        sample = list(islice(items, SAMPLE))
        for item in sample:
            if isinstance(item, Record):
                _, fields = self._fields_of(item.names)
                self._filled.update(n for n in fields if _fits(fields[n], item.values[n]))
        return chain(drained(sample), items)

    def columns(self, record: Record) -> Columns:
        return self._columns_of(record.names)

    def row(self, record: Record) -> Row:
        """Tags written as one text stay so."""
        columns, values = self.columns(record), record.values
        fields = {field: _value(values[names[0]]) for field, names in columns.items()}
        if len(columns.get("text", ())) > 1:
            fields["text"] = paragraphs(*(values[name] for name in columns["text"]))
        # Pinboard writes false for a missing title, and a spreadsheet makes a number of "3.14".
        for name in ("title", "text"):
            if isinstance(value := fields.get(name), bool | float):
                fields[name] = "" if isinstance(value, bool) else str(value)
        if isinstance(fields.get("text"), str) and not has_own_names(columns):
            fields["text"] = _html.plain_if_html(fields["text"])
        if isinstance(user := fields.get("user"), dict):
            fields["user"] = user.get("login") or user.get("username") or user.get("name")
        for name in fields.keys() & {"id", "user", "resource"}:
            if whole := _WHOLE_NUMBER.fullmatch(str(fields[name])):
                fields[name] = whole[1]
        if "url" in fields and plain(columns["url"][0]) != "url":
            fields["url"] = _address(fields["url"])
            fields["url_stands_in"] = plain(columns["url"][0]) in STAND_INS
        fields["tags"] = self._tags(fields.get("tags"))
        fields["folders"] = _folders(fields.get("folders"), values)
        clues = self._clues_of(record.names).items()
        fields["evidence"] = [(clue, _clue_values(values[name], clue)) for name, clue in clues]
        fields["clues"] = own if isinstance(own := from_cell(fields.get("clues")), dict) else None
        return tidy_row(record.place, **fields)

    def check_columns(self) -> None:
        """Once all is read: refuse a --column that named nothing, and say if no tags were found."""
        taken, options = self._source.columns, self._source.options
        for field, name in options.named_columns():
            if plain(name) not in self._seen if field == "clues" else field not in taken:
                raise InputError(f"No column is named {name!r}. Check --column {field}={name}.")
        if "tags" not in taken and not options.folders_as_tags:
            self._source.warnings.append(
                "No column holds tags. If one does, add --column tags=NAME."
            )

    def _find_fields(self, names: tuple[str, ...]) -> tuple[tuple[str, ...], dict[str, str]]:
        """The names, for records to share, and the field that each known one may hold."""
        found = candidates(names, self._chosen)
        fields = {name: field for field, groups in found.items() for name in chain(*groups)}
        return names, dict.fromkeys(clue_columns(names, self._source.options), "evidence") | fields

    def _find_columns(self, names: tuple[str, ...]) -> Columns:
        columns = find_columns(names, self._chosen, self._filled)
        for field, taken in columns.items():
            is_clue = field == "folders" and not self._source.options.folders_as_tags
            self._report("clues" if is_clue else field, taken)
        return columns

    def _find_clues(self, names: tuple[str, ...]) -> dict[str, str]:
        """The columns of clues that hold no other field."""
        taken = {*chain(*self._columns_of(names).values())}
        clues = clue_columns((name for name in names if name not in taken), self._source.options)
        self._seen.update(map(plain, clues))
        if filled := [name for name in clues if self._filled[name]]:
            self._report("clues", filled)
        return clues

    def _report(self, field: str, taken: list[str]) -> None:
        known = self._source.columns.setdefault(field, [])
        known += [name for name in taken if name not in known][: _NAMED - len(known)]

    def _tags(self, value: Any) -> Any:
        if isinstance(value, str):
            value = value.strip()
            listed = None if self._source.options.tag_separator else self_delimited(value)
            value = listed if listed is not None else value or None
        if isinstance(value, int | float):
            return None if isinstance(value, bool) else [str(value)]
        return own_tags(value) if isinstance(value, list) else value


def from_cell(value: Any) -> Any:
    """What a cell holds as JSON, or else the cell as it is."""
    try:
        return orjson.loads(value.strip() or "null") if isinstance(value, str) else value
    except orjson.JSONDecodeError:
        return value


def has_own_names(columns: Columns) -> bool:
    """Whether these are tagrec's own names for the fields."""
    return all(n in POST_FIELDS or plain(n) in STAND_INS for n in chain(*columns.values()))


def scope_id(row: Row, source: Source) -> Row:
    """Set a row's id apart from other files'. A URL is the better identity, if there is one."""
    native = row.fields.pop("id", None)
    has_url = row.fields.get("url") and not row.fields.get("url_stands_in")
    if native not in (None, "") and ("id" in source.options.columns or not has_url):
        row.fields.update(id=f"{source.stem}:{native}", id_scope=IdScope.FILE)
    return row


def _fits(field: str, value: Any) -> bool:
    """Whether a value speaks for its column as the one that holds this field."""
    if isinstance(value, list):
        return field in ("tags", "evidence") and any(value)
    if not isinstance(value, str):
        return bool(_value(value)) and field not in ("tags", "url")
    if _NO_VALUE.fullmatch(value):
        return False
    if field == "url":
        return "." in value or ":" in value
    return field != "tags" or not _NUMBER_OR_FLAG.fullmatch(value)


def _value(value: Any) -> Any:
    """pandas writes NaN for an empty cell, and EBSCO ="text" to keep Excel from changing it."""
    if isinstance(value, str) and value.startswith('="') and value.endswith('"'):
        return value[2:-1]
    return None if isinstance(value, float) and math.isnan(value) else value


def _clue_values(value: Any, clue: str) -> Any:
    """People have separators of their own, and a journal's name may hold any."""
    value = _value(value)
    if not isinstance(value, str) or clue in ("journal", "publisher"):
        return value
    listed = self_delimited(value.strip())
    return listed if listed is not None else value if clue == "author" else re.split("[;|]", value)


def _address(value: Any) -> str | None:
    if not isinstance(value, str):
        return None
    return doi_url(value) if _DOI.fullmatch(value.strip()) else value


def _folders(folder: Any, values: Mapping[str, Any]) -> list[str]:
    is_instapapers = folder in _INSTAPAPER_FOLDERS and "selection" in map(plain, values)
    if not isinstance(folder, str) or folder == "Unsorted" or is_instapapers:
        return []
    return split(folder, "/")
