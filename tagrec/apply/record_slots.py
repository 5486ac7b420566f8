"""The place for tags in an exported bookmark, a JSON object or a table's row."""

import html
import io
import json
import re
from collections.abc import Iterator, Sequence

from tagrec.apply.slots import Editor, Fill, Slot, quoted
from tagrec.formats import ReadOptions, _table
from tagrec.formats._columns import find_columns
from tagrec.formats._source import Source
from tagrec.formats.netscape import MARKERS

_ATTRIBUTE = re.compile(r"""\s*+([^\s=>/]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")
_TITLE_AND_NOTE = r"[^<\r\n]*+(?:</a>\s*+<dd>[^<\r\n]*+)?"
_LINK = re.compile(rf"(?i)<(a|post)(?=\s)((?:{_ATTRIBUTE.pattern})*+){_TITLE_AND_NOTE}")
# Some exporters put these on a bookmark that has no tags.
_PLACEHOLDERS = {"toread", *MARKERS}
_JSON_TOKEN = re.compile(r'("(?:[^"\\\n]++|\\.)*+")(\s*+:\s*+)?|[{}]')
_EMPTY_JSON = re.compile(r'""|null|\[\s*(?:""\s*)?\]')


def _link_slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    for link in _LINK.finditer(text):
        item = link.span()
        attributes = _ATTRIBUTE.finditer(text, *link.span(2))
        tags = next((a for a in attributes if a[1].lower() in ("tags", "tag") and a[2]), None)
        if not tags:
            name = {"A": "TAGS", "a": "tags"}.get(link[1], "tag")
            yield Slot(*item, (link.end(2),) * 2, quoted(f" {name}=", _escape))
        elif (value := tags[2].strip("\"' ,")) in ("", *_PLACEHOLDERS):
            yield Slot(*item, tags.span(2), quoted("", _escape, value.split()))
        else:
            yield Slot(*item)


def _escape(text: str) -> str:
    return html.escape(text, quote=False).replace('"', "&quot;")


def json_slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    """Every object that has a key for tags, and every outermost one. Inner ones come first."""
    # For each object that is open: its start, and where the value of each of its keys starts.
    objects: list[tuple[int, dict[str, int]]] = []
    for token in _JSON_TOKEN.finditer(text):
        if token[0] == "{":
            objects.append((token.start(), {}))
        elif token[2] and objects:
            objects[-1][1][token[1][1:-1]] = token.end()
        elif token[0] == "}" and objects:
            start, values = objects.pop()
            names = find_columns(values, options.columns)
            if "tags" in names:
                yield _json_value_slot(text, start, token.end(), values[names["tags"][0]])
            elif names.keys() & {"title", "url"} or not objects:
                key = json.dumps(options.columns.get("tags", "tags"))
                last = start + len(text[start : token.start()].rstrip())
                before = f"{', ' if values else ''}{key}: "
                yield Slot(start, token.end(), (last, last), _listed(before))


def _json_value_slot(text: str, start: int, end: int, value: int) -> Slot:
    if not (empty := _EMPTY_JSON.match(text, value)):
        return Slot(start, end)
    fill = quoted("", lambda tags: _json(tags)[1:-1]) if empty[0] == '""' else _listed("")
    return Slot(start, end, empty.span(), fill)


def _listed(before: str) -> Fill:
    return lambda tags, _: before + json_list(tags)


def json_list(tags: Sequence[str]) -> str:
    return _json([*tags])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _row_slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    unicode = ReadOptions(columns=options.columns)
    header = _table.header(Source(io.BytesIO(text.encode(errors="replace")), "", unicode))
    if not header or not (names := find_columns(header.names, options.columns).get("tags")):
        return
    column, delimiter = header.names.index(names[0]), re.escape(header.delimiter)
    cell = rf'(?: *"(?:[^"]|"")*+"|[^{delimiter}\r\n]*+)'
    up_to_tags = re.compile(rf"(?:{cell}{delimiter}){{{column}}}({cell})")
    for row in re.finditer(rf"{cell}(?:{delimiter}{cell})*+", text):
        tags = up_to_tags.match(text, *row.span())
        if not tags or tags[1].strip('" []'):
            yield Slot(*row.span())
        elif row[0].strip(f'" {header.delimiter}'):
            yield Slot(*row.span(), tags.span(1), quoted("", lambda t: t.replace('"', '""')))


_ANY_SEPARATOR = (", ", "; ", "|", " ")

LINKS = Editor(_link_slots, (",", " "))
JSON = Editor(json_slots, _ANY_SEPARATOR)
# A spreadsheet would run a cell that begins with one of these.
TABLE = Editor(_row_slots, _ANY_SEPARATOR, lambda tag: tag[0] not in "=+-@＝＋－＠")
