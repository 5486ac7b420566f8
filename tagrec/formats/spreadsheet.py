"""Excel's .xlsx and OpenDocument's .ods. A sheet is read as the CSV that it would be saved as."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any
from zipfile import ZipFile

from tagrec.errors import InputError, LimitError
from tagrec.formats import _limits, _table, _zip, pocket, raindrop, zotero
from tagrec.formats import csv as any_table
from tagrec.formats._advice import NotReadError
from tagrec.formats._field_names import find_columns
from tagrec.formats._reading import Row, Skipped
from tagrec.formats._source import Source

_FIRST_MEMBER = rb"(?s)PK\x03\x04.{26}"
_OFFICE = re.compile(_FIRST_MEMBER + rb"(?:\[Content_Types\]|_rels/|docProps/|xl/|mimetype)")
_SHEETS = re.compile(_FIRST_MEMBER + rb"xl/|opendocument\.spreadsheet")
_XLSX_CELL = re.compile(rb'\sr=["\']([A-Za-z]{1,7})(\d{1,10})["\'][^<>]*+(?<!/)>')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def recognises(source: Source) -> bool:
    if source.name.lower().endswith((".xlsx", ".xlsm", ".ods")):
        return source.head_bytes.startswith(_zip.STARTS)
    return bool(_OFFICE.match(source.head_bytes) and _SHEETS.search(source.head_bytes))


def read(source: Source) -> Iterator[Row | Skipped]:
    """The first sheet that has a column of tags, else the first that has posts."""
    tables = {name: t for name, t in _sheets(source) if _table.header(t)}
    if not tables:
        raise NotReadError(
            "No sheet has a column that is known to hold a title, text or URL. "
            "Name one, as in --column title=Headline."
        )
    name = max(tables, key=lambda name: _has_tags(tables[name]))
    table = tables.pop(name)
    table.warnings, table.columns = source.warnings, source.columns
    reader = next((r for r in (zotero, pocket, raindrop) if r.recognises(table)), any_table)
    yield from reader.read(table)
    if tables:
        others = ", ".join(map(repr, tables))
        source.warnings.append(f"Only the sheet {name!r} was read. Save as CSV to read {others}.")


def _has_tags(table: Source) -> bool:
    header = _table.header(table)
    return bool(header and "tags" in find_columns(header.names, table.options.columns))


def _sheets(source: Source) -> Iterator[tuple[str, Source]]:
    from python_calamine import CalamineError, CalamineWorkbook

    content = io.BytesIO(source.whole())
    with _zip.opened(content, source) as archive, _zip.damage():
        _check_extent(archive)
    content.seek(0)
    options = replace(source.options, encoding=None)
    try:
        with CalamineWorkbook.from_filelike(content) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                rows = sheet.to_python(skip_empty_area=False)
                text = io.StringIO()
                csv.writer(text).writerows(map(_cell, row) for row in rows)
                yield name, Source(io.BytesIO(text.getvalue().encode()), source.name, options)
    except CalamineError as error:
        problem = " ".join(str(error).split())
        raise InputError(f"The spreadsheet is damaged ({problem}). Save it again.") from None


def _cell(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_extent(archive: ZipFile) -> None:
    """The parser makes room for every cell up to the farthest, so one stray cell can cost GBs."""
    for member in archive.infolist():
        if member.filename.endswith(".bin") and "sheet" in member.filename:
            raise NotReadError("This is a binary workbook. Save it as .xlsx or CSV.")
        if member.filename.endswith(".xml"):
            with archive.open(member) as part:
                rows, columns = (_ods_extent if member.filename == "content.xml" else _xlsx_extent)(
                    part
                )
            if rows * columns > _limits.EMPTY_CELLS + member.file_size:
                raise LimitError(
                    f"A sheet reaches to row {rows:,} and column {columns:,}, and is nearly empty. "
                    "Delete its stray cells."
                )


def _xlsx_extent(part: IO[bytes]) -> tuple[int, int]:
    rows, last = 0, b""
    for cell in _XLSX_CELL.finditer(part.read()):
        rows, last = max(rows, int(cell[2])), max(last, cell[1].upper().rjust(7, b"@"))
    return rows, sum((letter - ord("@")) * 26**place for place, letter in enumerate(last[::-1]))


def _ods_extent(part: IO[bytes]) -> tuple[int, int]:
    from lxml import etree

    rows = columns = down = 0
    try:
        tags = (f"{_ODS}table", f"{_ODS}table-row")
        for _, row in etree.iterparse(part, tag=tags, resolve_entities=False):
            if row.tag == f"{_ODS}table":
                down = 0
                continue
            down, across = down + int(row.get(f"{_ODS}number-rows-repeated", 1)), 0
            for cell in row:
                across += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                if len(cell) or any(name.endswith("value-type") for name in cell.attrib):
                    rows, columns = max(rows, down), max(columns, across)
            row.clear()
    except (etree.XMLSyntaxError, ValueError):
        raise InputError("The spreadsheet is damaged or has a password. Save it as CSV.") from None
    return rows, columns
