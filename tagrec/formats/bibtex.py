"""BibTeX and BibLaTeX. An entry's keywords are its tags, and its key names it."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from tagrec.errors import InputError, LimitError
from tagrec.formats import _limits, _table
from tagrec.formats._place import IdScope
from tagrec.formats._reading import ReadOptions, Row, Skipped, doi_url, tidy_row
from tagrec.formats._slots import Editor, Slot
from tagrec.formats._source import Source

if TYPE_CHECKING:
    from bibtexparser.model import Entry

KEYWORD_FIELDS = ("keywords", "keyword", "mendeley-tags")

_ENTRY_START = re.compile(r"^[ \t]*@[a-z]+[ \t]*[{(]", re.I | re.M)
# Not the comma in 2,4-D, nor an escaped one.
_COMMA = r"(?<!\d),|,(?!\d)"
_MEANT_LITERALLY = re.compile(r"(?<!\\)([%&#])")
_EMPTY_KEYWORDS = re.compile(r'(?i),\s*keywords?\s*=\s*[{"]([\s,;]*)[}"]')
_FIRST_FIELD = re.compile(r",(\s*)[\w-]+(\s*=[ \t]*)")
_LATEX_SPECIAL = re.compile(r"[#$%&_]")

# The parser logs every entry that it cannot read; here those are reported as skipped.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def recognises(source: Source) -> bool:
    if source.name.lower().endswith(".bib"):
        return True
    # Any text may stand above the first entry, but a table may hold entries in its cells.
    start = _ENTRY_START.search(source.head)
    header = start and not source.first_line.startswith(("@", "%")) and _table.header(source)
    return bool(start) and not (header and header.line == 1)


def read(source: Source) -> Iterator[Row | Skipped]:
    for found in entries(source.text(), source.stem):
        if isinstance(found, Skipped):
            yield found
            continue
        post_id, entry, values = found
        line = (entry.start_line or 0) + 1
        try:
            yield entry_row(line, post_id, values, source.options.tag_separator)
        except InputError as error:
            yield Skipped(line, str(error))


def entries(text: str, stem: str) -> Iterator[tuple[str, "Entry", dict[str, str]] | Skipped]:
    """Each entry's post id, the entry as parsed, and its LaTeX values by lower-case name.

    `stem` is the file's name without its ending. A key that repeats gets a number.
    """
    import bibtexparser
    from bibtexparser.model import Entry, ParsingFailedBlock, String

    macros: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for parsed in bibtexparser.parse_string(text, parse_stack=[]).blocks:
        block: Any = parsed
        while isinstance(block, ParsingFailedBlock):
            block = block.ignore_error_block
        line = (parsed.start_line or 0) + 1
        try:
            if isinstance(block, String):
                macros[block.key.lower()] = _value(block.value, macros)
            elif isinstance(block, Entry):
                seen[block.key] += 1
                number = f"#{seen[block.key]}" if seen[block.key] > 1 else ""
                yield f"bibtex:{stem}:{block.key}{number}", block, _values(block, macros)
            elif block is None:
                yield Skipped(line, "The entry is broken. Look for a missing brace or comma.")
        except InputError as error:
            yield Skipped(line, str(error))


def entry_row(
    line: int, post_id: str, values: Mapping[str, str], separator: str | None = None
) -> Row:
    url = values.get("url") or doi_url(values.get("doi", ""))
    added = (values.get(name) for name in ("date-added", "added-at", "creationdate"))
    return tidy_row(
        line,
        id=post_id,
        id_scope=IdScope.FILE,
        title=plain_text(values.get("title", "")),
        text=plain_text(values.get("abstract", "")),
        url=re.sub(r"\\url|[{}\\]", "", url),
        tags=[
            t for name in KEYWORD_FIELDS for t in split_keywords(values.get(name, ""), separator)
        ],
        time=next(filter(None, added), None),
    )


def split_keywords(value: str, separator: str | None = None) -> list[str]:
    """Split at semicolons if there are any, else at commas; never inside braces.

    Each entry decides for itself, as a library is pasted together from many publishers.
    """
    if separator:
        pieces = _split_outside_braces(value, r"\s" if separator == " " else re.escape(separator))
    elif len(pieces := _split_outside_braces(value, ";")) == 1:
        pieces = _split_outside_braces(value, _COMMA)
    return [tag for piece in pieces if (tag := plain_text(piece))]


def plain_text(latex: str) -> str:
    """The text on one line, without protective braces and with its accents as letters."""
    if "\\" not in latex:
        return " ".join(re.sub("[{}]", "", latex).replace("~", " ").split())
    try:
        text = _latex_decoder().latex_to_text(_MEANT_LITERALLY.sub(r"\\\1", latex))
    except Exception:
        # The decoder fails in many ways on a macro that lacks its arguments.
        return plain_text(re.sub(r"\\[a-zA-Z]*", "", latex))
    return " ".join(text.split())


@cache
def _latex_decoder() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").addHandler(logging.NullHandler())
    return LatexNodes2Text(math_mode="verbatim")


def _values(entry: "Entry", macros: Mapping[str, str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for field in entry.fields:
        name, value = field.key.lower(), _value(str(field.value), macros)
        # Some publishers write one keywords field for each keyword.
        repeated = name in KEYWORD_FIELDS and name in values
        values[name] = f"{values[name]};{value}" if repeated else values.get(name, value)
    return values


def _value(written: str, macros: Mapping[str, str]) -> str:
    """Join the parts of `name # " and " # {more}`."""
    parts = [part.strip() for part in _split_outside_braces(written, "#", quotes=True)]
    texts = [p[1:-1] if p[:1] in ("{", '"') else macros.get(p.lower(), p) for p in parts]
    if len(texts) > 1 and sum(map(len, texts)) > _limits.JOINED_LENGTH:
        raise LimitError(f"Joined @string values may have {_limits.JOINED_LENGTH:,} characters.")
    return "".join(texts)


def _split_outside_braces(text: str, separator: str, quotes: bool = False) -> list[str]:
    pieces, start, depth, quoted = [], 0, 0, False
    for mark in re.finditer(rf'\\.|[{{}}"]|({separator})', text):
        if mark[1] and not depth and not quoted:
            pieces.append(text[start : mark.start()])
            start = mark.end()
        elif mark[0] == "{":
            depth += 1
            if depth > _limits.NESTING:
                raise LimitError(f"Braces may be nested {_limits.NESTING} deep.")
        elif mark[0] == "}":
            depth = max(depth - 1, 0)
        elif mark[0] == '"' and quotes and not depth:
            quoted = not quoted
    return [*pieces, text[start:]]


def _slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    parsed = [found[1:] for found in entries(text, "") if not isinstance(found, Skipped)]
    lists = [values.get("keywords", "") for _, values in parsed]
    usual = "; " if sum(";" in k for k in lists) > sum("," in k for k in lists) else ", "
    end = 0
    for entry, values in parsed:
        start = text.index(entry.raw or "", end)
        end = start + len(entry.raw or "")
        first = _FIRST_FIELD.search(text, start, end)
        if not first or any(values.get(name, "").strip(" ,;\t\r\n") for name in KEYWORD_FIELDS):
            yield Slot(start, end)
        elif empty := _EMPTY_KEYWORDS.search(text, start, end):
            yield Slot(start, end, empty.span(1), partial(_keywords, "", "", usual))
        else:
            # Before the first field, the commas of the others stay as they are.
            space, equals = first[1], re.sub(r"^\s+", " ", first[2])
            fill = partial(_keywords, f"{space}keywords{equals}{{", "},", usual)
            yield Slot(start, end, (first.start(1), first.start(1)), fill)


def _keywords(before: str, after: str, usual: str, tags: Sequence[str], separator: str) -> str:
    return before + (separator or usual).join(map(_latex, tags)) + after


def _latex(tag: str) -> str:
    escaped = _LATEX_SPECIAL.sub(r"\\\g<0>", tag)
    return f"{{{escaped}}}" if "," in tag or ";" in tag else escaped


EDITOR = Editor(_slots, holds=lambda tag: split_keywords(_latex(tag)) == [tag])
