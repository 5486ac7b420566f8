"""BibSonomy's tables from the ECML PKDD Discovery Challenge 2009: tas, bookmark and bibtex."""

import csv
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from tagrec.errors import InputError
from tagrec.formats._reading import Row, Skipped, paragraphs, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._table import parsed_rows


class _Table(NamedTuple):
    """A table of contents: its file, and the positions of its columns."""

    name: str
    resource: int
    url: int
    title: int
    texts: tuple[int, ...]


_TABLES = {"1": _Table("bookmark", 1, 2, 3, (4,)), "2": _Table("bibtex", 28, 16, 31, (18, 26))}
_ASSIGNMENT = re.compile(r"\d+\t[^\t]*\t\d+\t[12]\t[^\t]+\s*")
_NULL = re.compile(r"(?<![^\t])\\N(?![^\t\n])")


def recognises(source: Source) -> bool:
    return bool(_ASSIGNMENT.fullmatch(source.first_line))


def read(source: Source) -> Iterator[Row | Skipped]:
    posts: dict[tuple[str, str], Row] = {}
    for number, cells in _rows(source):
        if len(cells) < 5 or cells[3] not in _TABLES:
            yield Skipped(number, "The row is not user, tag, content id, content type and date.")
            continue
        user, tag, content, kind, time = cells[:5]
        if (kind, content) not in posts:
            fields: dict[str, Any] = {"id": f"ecml:{content}", "user": user, "time": time}
            posts[kind, content] = Row(number, fields | {"tags": []})
        posts[kind, content].fields["tags"].append(tag)
    for kind in sorted({kind for kind, _ in posts}):
        for content, fields in _contents(source, _TABLES[kind]):
            if post := posts.get((kind, content)):
                post.fields.update(fields)
    for (kind, content), post in posts.items():
        if "title" not in post.fields:
            yield Skipped(int(post.place), f"The {_TABLES[kind].name} table has no row {content}.")
            continue
        # The test set gives every post this one tag, in place of those that it withholds.
        if post.fields["tags"] == ["null"]:
            post.fields["tags"] = []
        yield tidy_row(post.place, **post.fields)


def _contents(source: Source, table: _Table) -> Iterator[tuple[str, dict[str, str]]]:
    with source.beside(table.name) as file:
        if not file:
            raise InputError(f"The table {table.name} is missing. Put it beside this file.")
        for _, cells in _rows(file):
            if len(cells) > max(table.title, *table.texts):
                fields = {
                    name: cells[getattr(table, name)] for name in ("resource", "url", "title")
                }
                yield cells[0], fields | {"text": paragraphs(*(cells[i] for i in table.texts))}


def _rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Rows of a MySQL dump, which escapes a line feed in a cell but not a carriage return."""
    lines = source.lines("\n" if b"\n" in source.head_bytes else None)
    tidied = (_NULL.sub("", line.replace("\r\n", "\n").replace("\r", " ")) for line in lines)
    return parsed_rows(tidied, delimiter="\t", escapechar="\\", quoting=csv.QUOTE_NONE)
