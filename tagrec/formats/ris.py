"""RIS, as reference managers and publishers export it. Each KW line is a tag."""

import re
from collections.abc import Iterator, Sequence

from tagrec.formats import _html
from tagrec.formats._reading import ReadOptions, Row, Skipped, doi_url, tidy_row
from tagrec.formats._slots import Editor, Slot, line_end
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import ZOTERO_MIXES_TAGS, split

_CODE = re.compile(r"[\s\ufeff]*([A-Za-z][A-Za-z0-9])\s{1,2}[-–—](?!\S)")
_FIELDS = {
    "TY": "type",
    "TI": "title",
    "T1": "title",
    "AB": "text",
    "N2": "text",
    "KW": "tags",
    "UR": "url",
    "DO": "doi",
    "Y2": "saved",
    "DA": "date",
    "AU": "authors",
    "A1": "authors",
    "JF": "journal",
    "T2": "container",
    "JO": "short journal",
    "JA": "short journal",
    "PB": "publisher",
}
_CODES = {*_FIELDS, "ER"}
_JOURNALS = ("journal", "container", "short journal")
_DAY = re.compile(r"\d{4}[/-]\d\d?[/-]\d\d?")


def recognises(source: Source) -> bool:
    return bool(re.search(r"^[ \t]*TY\s{1,2}[-–—]\s", source.head[:2_000], re.M | re.I))


def read(source: Source) -> Iterator[Row | Skipped]:
    """Records are cut out here, to stream them and to notice one that never ends."""
    # Only Zotero ends a date with a slash and names the catalogue that an item came from.
    if "\nKW " in source.head and re.search(
        r"(?m)^DA  - [\d/]+/\n(?:.*\n){0,9}DP  - ", source.head
    ):
        source.warnings.append(ZOTERO_MIXES_TAGS)
    start = 0
    record: list[str] = []
    unended = "The record has no ER line: the file may be cut short."
    for number, line in enumerate(source.lines(), 1):
        code = ""
        if match := _code(line):
            code = match[1].upper()
            line = f"{code}  - {line[match.end() + 1 :]}"
        if code == "TY":
            if record:
                yield Skipped(start, unended)
            start, record = number, [line]
        elif record and line.strip():
            record.append(line)
            if code == "ER":
                yield _row(start, record, source)
                record = []
    if record:
        yield Skipped(start, unended)


def _code(line: str) -> re.Match[str] | None:
    match = _CODE.match(line)
    return match if match and (match[1].isupper() or match[1].upper() in _CODES) else None


def _row(line: int, record: list[str], source: Source) -> Row:
    from rispy import RisParser

    parser = RisParser(mapping=_FIELDS, list_tags=["KW", "UR", "AU", "A1"], skip_unknown_tags=True)
    parser.delimiter_map = {}
    fields = parser.parse_lines(iter(record))[0]
    day = _DAY.match(fields.get("saved", "")) or _DAY.match(fields.get("date", ""))
    separator = source.options.tag_separator or ";"
    return tidy_row(
        line,
        title=fields.get("title"),
        text=_html.plain_if_html(fields.get("text", "")),
        time=day and day[0],
        url=fields.get("url", [doi_url(fields.get("doi", ""))])[0],
        tags=[tag for keywords in fields.get("tags", ()) for tag in split(keywords, separator)],
        evidence=[
            ("author", fields.get("authors")),
            ("journal", next(filter(None, map(fields.get, _JOURNALS)), None)),
            ("publisher", fields.get("publisher")),
        ],
    )


def _slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    newline, start = line_end(text), 0

    def fill(tags: Sequence[str], _: str) -> str:
        return "".join(f"KW  - {tag}{newline}" for tag in tags)

    keywords: list[tuple[int, int]] = []
    name = ""
    for line in re.finditer(r"[^\r\n]+", text):
        code = _code(line[0])
        # A line without a code carries on the field above it.
        name, value = (code[1].upper(), line.start() + code.end()) if code else (name, line.start())
        if name == "KW":
            keywords.append((value, line.end()))
        elif code and name == "TY":
            start, keywords = line.start(), []
        elif code and name == "ER":
            yield Slot(start, value, (line.start(), line.start()), fill, tags=(*keywords,))


EDITOR = Editor(_slots, holds=lambda tag: ";" not in tag)
