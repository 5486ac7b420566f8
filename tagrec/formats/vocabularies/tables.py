"""Annif's TSV and CSV, and the tables that BioPortal exports an ontology as."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tagrec.errors import InputError
from tagrec.formats._field_names import plain
from tagrec.formats._source import Source
from tagrec.formats._table import parsed_rows, unquoted
from tagrec.subject import ANY_LANGUAGE, Subject

_FIELDS = {
    "uri": "uri classid",
    "labels": "label preflabel preferredlabel",
    "alternative": "altlabel synonyms",
    "hidden": "hiddenlabel",
    "notation": "notation",
    "broader": "broader parents",
    "narrower": "narrower",
    "related": "related",
    "deprecated": "deprecated obsolete",
}
_FIELD_OF = {name: field for field, names in _FIELDS.items() for name in names.split()}
_IN_LANGUAGE = re.compile(r"(.*label)[_@ ]([a-z]{2,3}(?:-\w+)*)")
_URI = re.compile(r'\s*"?(?:<([^<>\s]+)>|((?:[a-z]+://|urn:)[^<>\s",;]+))"?\s*')
_LINES_ABOVE = 30


class _Column(NamedTuple):
    field: str
    language: str


class _Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[_Column]


def recognises(source: Source) -> bool:
    return bool(_header(source) or _first_subject(source))


def read(source: Source) -> Iterator[Subject]:
    header = _header(source)
    return _under_header(source, header) if header else _without_header(source)


def _first_lines(source: Source) -> Iterator[tuple[int, str]]:
    return enumerate(source.head.split("\n", _LINES_ABOVE)[:_LINES_ABOVE], 1)


def _header(source: Source) -> _Header | None:
    for number, line in _first_lines(source):
        for delimiter in ",\t;|":
            columns = [_column(unquoted(name.strip())) for name in line.split(delimiter)]
            if {"uri", "labels"} <= {column.field for column in columns}:
                return _Header(number, delimiter, columns)
    return None


def _column(name: str) -> _Column:
    match = _IN_LANGUAGE.fullmatch(name.lower())
    name, language = match.groups() if match else (name, ANY_LANGUAGE)
    return _Column(_FIELD_OF.get(plain(name), ""), language)


def _under_header(source: Source, header: _Header) -> Iterator[Subject]:
    lines = enumerate(source.lines(newline=""), 1)
    below = (line if number > header.line else "\n" for number, line in lines)
    for number, cells in parsed_rows(below, delimiter=header.delimiter, skipinitialspace=True):
        if any(map(str.strip, cells[len(header.columns) :])):
            raise InputError(
                f"line {number}: The row has more cells than the header."
                f" Put quotes around a cell with {header.delimiter!r}."
            )
        subject = _subject(cells, header.columns)
        if not subject.uri or plain(subject.uri) in ("total", "grandtotal"):
            raise InputError(f"line {number}: The row has no URI. Give it one, or remove it.")
        if _column(subject.uri).field != "uri" and subject.uri != "```":
            yield subject


def _subject(cells: Sequence[str], columns: Sequence[_Column]) -> Subject:
    fields: dict[str, Any] = {}
    for (field, language), cell in zip(columns, cells, strict=False):
        if not (field and (text := " ".join(cell.replace("\0", "").split()))):
            continue
        if field == "labels":
            fields.setdefault(field, {}).setdefault(language, text)
        elif field in ("alternative", "hidden"):
            fields.setdefault(field, {})[language] = _listed(text)
        elif field == "deprecated":
            fields[field] = text.lower() in ("true", "yes", "1")
        elif field == "notation":
            fields[field] = text
        elif field == "uri":
            fields[field] = text.strip("<>")
        else:
            fields[field] = [uri.strip("<>") for uri in _listed(text)]
    if "labels" not in fields:  # This is how Annif marks one.
        fields["deprecated"] = True
    return Subject(**fields)


def _listed(cell: str) -> list[str]:
    return [*filter(None, map(str.strip, cell.split("|")))]


def _first_subject(source: Source) -> tuple[int, str] | None:
    """The first line that has a URI and then a label, and what stands between the two."""
    for number, line in _first_lines(source):
        for delimiter in "\t,;":
            first, _, rest = line.lstrip(delimiter).partition(delimiter)
            if _URI.fullmatch(first) and rest.strip(f" {delimiter}"):
                return number, delimiter
    return None


def _without_header(source: Source) -> Iterator[Subject]:
    first, delimiter = _first_subject(source) or (1, "\t")
    rows: Iterator[tuple[int, list[str]]]
    if delimiter == "\t":  # Annif's TSV has no quoting, so a label may begin with a quote.
        rows = ((n, line.split("\t")) for n, line in enumerate(source.lines(), 1) if line.strip())
    else:
        rows = parsed_rows(source.lines(newline=""), delimiter=delimiter, skipinitialspace=True)
    columns = [_Column(field, ANY_LANGUAGE) for field in ("uri", "labels", "notation")]
    for number, cells in rows:
        cells = [unquoted(cell.strip()) for cell in cells]
        while cells and not cells[0]:
            del cells[0]
        if cells and _URI.fullmatch(cells[0]):
            yield _subject(cells, columns)
        elif number > first and cells not in ([], ["```"]):
            raise InputError(f"line {number}: The line must have a URI, a tab and a label.")
