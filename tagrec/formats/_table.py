"""Tables as programs and spreadsheets save them: any separator, and anything above the header."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from tagrec.errors import InputError
from tagrec.formats import _limits
from tagrec.formats._field_names import (
    STAND_INS,
    find_columns,
    has_content,
    is_web_of_science,
    plain,
)
from tagrec.formats._reading import ReadOptions, Row, Skipped, skip
from tagrec.formats._records import Records
from tagrec.formats._slots import ANY_SEPARATOR, Editor, Fill, Slot, continued, quoted
from tagrec.formats._source import Source

_ROWS_ABOVE_HEADER = 30
# A spreadsheet would run a cell that begins with one of these.
FORMULA_MARKS = "=+-@＝＋－＠"


class Header(NamedTuple):
    line: int
    names: list[str]
    delimiter: str


def parsed_rows(lines: Iterable[str], **dialect: Any) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it starts."""
    csv.field_size_limit(_limits.LINE_LENGTH)
    reader = csv.reader(lines, **dialect)
    start = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {start}: The row is broken ({error}). Look for a stray or missing quote."
        ) from None


def unquoted(cell: str) -> str:
    """A cell without the quotes that a spreadsheet put around it, if it did."""
    inside = cell[1:-1]
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inside.replace('""', "")
    return inside.replace('""', '"') if is_quoted else cell


def header(source: Source) -> Header | None:
    """The early row that, with one of the usual separators, names the most fields of a post."""
    best, best_score = None, (0, 0, 0)
    lines = source.head.split("\n", _ROWS_ABOVE_HEADER)[:_ROWS_ABOVE_HEADER]
    vague = STAND_INS - set(map(plain, source.options.columns.values()))
    for delimiter in ",;\t|":
        widest = 0
        for number, line in enumerate(lines, 1):
            with suppress(csv.Error):
                names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
                telling = [name for name in names if plain(name) not in vague]
                columns = find_columns(telling, source.options.columns)
                width = sum(1 for name in names if name.strip())
                # One known name, under a row just as wide, is a value such as the tag "link".
                believable = has_content(columns) and (len(columns) > 1 or width > widest)
                score = (len(columns), -number, len(names))
                if believable and score > best_score:
                    best, best_score = Header(number, names, delimiter), score
                widest = max(widest, width)
    return best


def has_columns(source: Source, *names: str) -> bool:
    found = header(source)
    return bool(found and set(map(plain, found.names)) >= set(names))


def records(
    source: Source, wanted: Callable[[list[str]], Iterable[str]]
) -> Iterator[tuple[int, dict[str, str]] | Skipped]:
    """The rows under the header, with the cells of the columns that are wanted, by their names."""
    found = _required_header(source)
    names = [name.strip() for name in found.names]
    # Of two columns with one name, the first counts.
    indexes = {name: names.index(name) for name in wanted(names)}
    # Lines down to the header are blanked, not dropped, to keep the line numbers true.
    lines = chain(["\n"] * found.line, islice(source.lines(newline=""), found.line, None))
    for number, cells in parsed_rows(lines, **_dialect(source, found)):
        # A header may come again where files were joined, and a code fence where one was pasted.
        if cells == found.names or cells == ["```"]:
            continue
        if any(map(str.strip, cells[len(names) :])):
            problem = f"The row has {len(cells)} cells and the header {len(names)}."
            yield Skipped(number, f"{problem} Put quotes around a cell with {found.delimiter!r}.")
        else:
            yield number, {name: cells[i] if i < len(cells) else "" for name, i in indexes.items()}


def rows(source: Source, **fixed: str) -> Iterator[Row | Skipped]:
    """The rows under the header. `fixed` gives the columns of fields that a format fixes."""
    table = Records(source, fixed)
    found = (
        r if isinstance(r, Skipped) else table.record(*r) for r in records(source, table.telling)
    )
    for record in table.sampled(found):
        if isinstance(record, Skipped):
            yield record
            continue
        row = table.row(record)
        if not has_content(row.fields):
            yield skip(record.place, "The row has no title, text or URL.")
        elif _is_total(row.fields):
            yield skip(record.place, "The row is a spreadsheet's total.")
        else:
            yield row
    if source.columns:
        table.check_columns()


def with_prefixed_ids(rows: Iterable[Row | Skipped], prefix: str) -> Iterator[Row | Skipped]:
    for row in rows:
        if isinstance(row, Row) and row.fields.get("id"):
            row.fields["id"] = f"{prefix}:{row.fields['id']}"
        yield row


def _is_total(fields: dict[str, Any]) -> bool:
    words = {plain(fields.get(name) or "")[:20] for name in ("title", "url")} - {""}
    return bool(words) and words <= {"total", "grandtotal"} and not fields["tags"]


def _required_header(source: Source) -> Header:
    if not (found := header(source)):
        raise InputError(
            f"No column is known to hold a title, text or URL in {source.first_line[:80]!r}. "
            "Name one, as in --column title=Headline."
        )
    return found


def _dialect(source: Source, found: Header) -> dict[str, Any]:
    dialect = {"delimiter": found.delimiter, "skipinitialspace": True, "strict": True}
    if found.delimiter == "\t":
        if is_web_of_science(found.names):
            return dialect | {"quoting": csv.QUOTE_NONE}
        # Many programs write TSV without quoting, so that a title may begin with a quote.
        try:
            list(csv.reader(io.StringIO(source.head), delimiter="\t", strict=True))
        except csv.Error as error:
            if "expected after" in str(error):
                return dialect | {"quoting": csv.QUOTE_NONE}
    return dialect


def _slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    unicode = ReadOptions(columns=options.columns)
    found = header(Source(io.BytesIO(text.encode(errors="replace")), "", unicode))
    if not found or not (names := find_columns(found.names, options.columns).get("tags")):
        return
    column, delimiter = found.names.index(names[0]), re.escape(found.delimiter)
    cell = rf'(?: *"(?:[^"]|"")*+"|[^{delimiter}\r\n]*+)'
    up_to_tags = re.compile(rf"(?:{cell}{delimiter}){{{column}}}({cell})")
    below_header = re.match(rf"(?:[^\r\n]*+(?:\r\n?|\n|\Z)){{{found.line}}}", text)
    rows = re.compile(rf"{cell}(?:{delimiter}{cell})*+")
    for row in rows.finditer(text, below_header.end() if below_header else 0):
        tags = up_to_tags.match(text, *row.span())
        if not tags:
            yield Slot(*row.span())
        elif tags[1].strip('" []'):
            fill = _extended(tags[1], found.delimiter)
            yield Slot(*row.span(), tags.span(1), fill, tags=(tags.span(1),), extends=True)
        elif row[0].strip(f'" {found.delimiter}'):
            yield Slot(*row.span(), tags.span(1), quoted("", _escape))


def _extended(cell: str, delimiter: str) -> Fill:
    """A cell gains quotes only if it then needs them."""

    def fill(tags: Sequence[str], separator: str) -> str:
        if found := re.fullmatch(r'(?s)( *")(.*)"', cell):
            return f'{found[1]}{continued(found[2], _escape)(tags, separator)}"'
        text = continued(cell)(tags, separator)
        return f'"{_escape(text)}"' if delimiter in text or '"' in text else text

    return fill


def _escape(text: str) -> str:
    return text.replace('"', '""')


EDITOR = Editor(_slots, ANY_SEPARATOR, lambda tag: tag[0] not in FORMULA_MARKS, _escape)
