"""Find a post's fields among a table's columns or a JSON object's keys."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from tagrec.errors import InputError
from tagrec.formats._place import IdScope
from tagrec.formats._reading import Row, paragraphs, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import self_delimited, split

# The names that each field goes by, best first. Every column of text is used.
_NAMES = {
    "id": "id documentid",
    "title": "title headline name question",
    "tags": "tags tagnames taglist manualtags keywords labels subjects subjecturis topics tag "
    "keyword label categories category",
    "text": "text description extended note notes excerpt abstract abstractnote summary body "
    "content",
    "url": "url href link uri",
    "user": "user username userid",
    "resource": "resource",
    "time": "time timeadded dateadded adddate added created createdat datecreated creationdate "
    "timestamp date",
    "folders": "folder",
}

# What a spreadsheet or pandas makes of the id 12.
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")

Columns = dict[str, list[str]]


def plain(name: str) -> str:
    """A column's name without letter case, spaces or punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def find_columns(names: Iterable[str], chosen: Mapping[str, str]) -> Columns:
    """For each field that has any, the names of its columns."""
    present = {plain(name): name for name in reversed(list(names))}
    columns = {field: [present[plain(n)]] for field, n in chosen.items() if plain(n) in present}
    for name in chosen.values():
        present.pop(plain(name), None)
    # Pinboard and Delicious call the title "description", and the note "extended".
    if "extended" in present and "description" in present and "title" not in present:
        present["title"] = present.pop("description")
    for field, known in _NAMES.items():
        if field not in chosen and (found := [present[n] for n in known.split() if n in present]):
            columns[field] = found if field == "text" else found[:1]
    return columns


def has_content(columns: Mapping[str, object]) -> bool:
    return any(columns.get(field) for field in ("title", "text", "url"))


def record_row(
    place: int | str, record: Mapping[str, Any], columns: Columns, source: Source
) -> Row:
    """The row of one table row or JSON object. Tags written as one text stay so."""
    fields = {field: record.get(names[0]) for field, names in columns.items()}
    if len(columns.get("text", ())) > 1:
        fields["text"] = paragraphs(*(record.get(name) for name in columns["text"]))
    # Pinboard writes false for a missing title, and a spreadsheet makes a number of "3.14".
    for name in ("title", "text"):
        if isinstance(value := fields.get(name), bool | float):
            fields[name] = "" if isinstance(value, bool) else str(value)
    for name in fields.keys() & {"id", "user", "resource"}:
        if whole := _WHOLE_NUMBER.fullmatch(str(fields[name])):
            fields[name] = whole[1]
    fields["tags"] = _tags(fields.get("tags"), source)
    folder = fields.pop("folders", None)
    if source.options.folders_as_tags and isinstance(folder, str) and folder != "Unsorted":
        fields["folders"] = split(folder, "/")
    return tidy_row(place, **fields)


def scope_id(row: Row, source: Source) -> Row:
    """Set a row's id apart from other files'. A URL is the better identity, if there is one."""
    native = row.fields.pop("id", None)
    if native not in (None, "") and ("id" in source.options.columns or not row.fields.get("url")):
        row.fields.update(id=f"{source.stem}:{native}", id_scope=IdScope.FILE)
    return row


def check_chosen(columns: Iterable[str], source: Source) -> None:
    for field, name in source.options.columns.items():
        if field not in columns:
            raise InputError(f"No column is named {name!r}. Check --column {field}={name}.")


def warn_of_missing_tags(columns: Iterable[str], source: Source) -> None:
    if "tags" not in columns and not source.options.folders_as_tags:
        source.warnings.append("No column holds tags. If one does, add --column tags=NAME.")


def _tags(value: Any, source: Source) -> Any:
    if isinstance(value, str):
        value = value.strip()
        listed = None if source.options.tag_separator else self_delimited(value)
        value = listed if listed is not None else value or None
    if isinstance(value, int | float):
        return None if isinstance(value, bool) else [str(value)]
    return [tag_name(tag) for tag in value] if isinstance(value, list) else value


def tag_name(tag: Any) -> Any:
    if isinstance(tag, dict):
        return next((tag[k] for k in ("name", "label", "tag", "title", "uri") if k in tag), tag)
    return str(tag) if isinstance(tag, float) else tag
