"""BibTeX and BibLaTeX. An entry's keywords are its tags, and its key names it."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from tagrec.errors import InputError, LimitError
from tagrec.formats import _latex, _limits, _table
from tagrec.formats._clue_names import clue_columns
from tagrec.formats._keywords import is_one_group, split_keywords, split_outside_braces
from tagrec.formats._place import IdScope
from tagrec.formats._reading import ReadOptions, Row, Skipped, doi_url, tidy_row
from tagrec.formats._slots import Editor, Fill, Slot
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import ZOTERO_MIXES_TAGS

# The fields that hold each part of a post. Tags come from all of theirs, the rest from the first.
_FIELDS = {
    "title": ("title",),
    "text": ("abstract",),
    "url": ("url",),
    "tags": ("keywords", "keyword", "author_keywords", "mendeley-tags"),
    "time": ("date-added", "dateadded", "added-at", "creationdate", "timestamp"),
}
_ENTRY_START = re.compile(r"^[ \t]*@[a-z]+[ \t]*[{(]", re.I | re.M)
_FIRST_FIELD = re.compile(r",(\s*)[\w-]+(\s*=[ \t]*)")
_QUOTED_VALUE = re.compile(r'(?s)[{"](.*)[}"]\s*+')
# Zotero's keys are like smith_rye_2020, and its attachments lie in its own folder.
_FROM_ZOTERO = re.compile(r"@\w+\{[a-z-]+_[^\s_,]+_(?:\d{4}|nodate)\b|[Zz]otero\W+storage")

# The parser logs every entry that it cannot read; here those are reported as skipped.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


class _Entry(NamedTuple):
    line: int
    # With a number, if it repeats.
    key: str
    written: str
    # LaTeX, by the field's name in lower case.
    values: dict[str, str]


def recognises(source: Source) -> bool:
    if source.name.lower().endswith(".bib"):
        return True
    # Any text may stand above the first entry, but a table may hold entries in its cells.
    start = _ENTRY_START.search(source.head)
    header = start and not source.first_line.startswith(("@", "%")) and _table.header(source)
    return bool(start) and not (header and header.line == 1)


def read(source: Source) -> Iterator[Row | Skipped]:
    found = list(_entries(source.text()))
    entries = [entry for entry in found if isinstance(entry, _Entry)]
    names = _names(source.options)
    lists = [text for e in entries for name in names["tags"] if (text := e.values.get(name))]
    split = partial(
        split_keywords,
        separator=source.options.tag_separator,
        file_has_separators=any("," in text or ";" in text for text in lists),
    )
    _check_fields({name for entry in entries for name in entry.values}, bool(lists), source)
    for entry in found:
        try:
            yield _row(entry, names, split, source) if isinstance(entry, _Entry) else entry
        except InputError as error:
            yield Skipped(entry.line, str(error))


def _names(options: ReadOptions) -> dict[str, tuple[str, ...]]:
    return _FIELDS | {part: (name.lower(),) for part, name in options.columns.items()}


def _check_fields(present: set[str], has_tags: bool, source: Source) -> None:
    for part, name in source.options.named_columns():
        if present and name.lower() not in present:
            raise InputError(f"No entry has a field {name!r}. Check --column {part}={name}.")
    if has_tags and _FROM_ZOTERO.search(source.head):
        source.warnings.append(ZOTERO_MIXES_TAGS)
    if "groups" in present and not (has_tags or source.options.folders_as_tags):
        source.warnings.append("No entry has keywords. To learn groups, add --column tags=groups.")


def _row(entry: _Entry, names: Mapping[str, Sequence[str]], split: Any, source: Source) -> Row:
    def first(part: str) -> str:
        return next(filter(None, map(entry.values.get, names[part])), "")

    url = first("url") or doi_url(entry.values.get("doi", "").strip("{}"))
    groups, clues = entry.values.get("groups", ""), clue_columns(entry.values, source.options)
    return tidy_row(
        entry.line,
        id=f"bibtex:{source.stem}:{entry.key}",
        id_scope=IdScope.FILE,
        title=_latex.plain_text(first("title")),
        text=_latex.plain_text(first("text")),
        url=re.sub(r"\\url|[{}\\]", "", url),
        tags=[tag for name in names["tags"] for tag in split(_keywords_in(entry.values, name))],
        folders=[] if "groups" in names["tags"] else split_keywords(groups, ","),
        evidence=[(clue, _clue_values(entry.values[name], clue)) for name, clue in clues.items()],
        time=first("time").strip("{}") or None,
    )


def _clue_values(latex: str, clue: str) -> list[str]:
    latex = " ".join(latex.split())
    values = split_outside_braces(latex, " and ") if clue == "author" else [latex]
    return [*map(_latex.plain_text, values)]


def _keywords_in(values: Mapping[str, str], name: str) -> str:
    """Web of Science doubles the braces of every field. Elsewhere they protect one keyword."""
    value = values.get(name, "").strip()
    if not is_one_group(value):
        return value
    is_list = ";" in value or value.count(",") > 1 or is_one_group(values.get("title", ""))
    return value[1:-1] if is_list else value


def _entries(text: str) -> Iterator[_Entry | Skipped]:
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
                yield _Entry(line, block.key + number, block.raw or "", _values(block, macros))
            elif block is None:
                yield Skipped(line, "The entry is broken. Look for a missing brace or comma.")
        except InputError as error:
            yield Skipped(line, str(error))


def _values(entry: Any, macros: Mapping[str, str]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for field in entry.fields:
        values.setdefault(field.key.lower(), []).append(_value(str(field.value), macros))
    # Some publishers write one keywords field for each keyword.
    return {name: ";".join(v) if name in _FIELDS["tags"] else v[0] for name, v in values.items()}


def _value(written: str, macros: Mapping[str, str]) -> str:
    """Join the parts of `name # " and " # {more}`."""
    parts = [part.strip() for part in split_outside_braces(written, "#", quotes=True)]
    texts = [p[1:-1] if p[:1] in ("{", '"') else macros.get(p.lower(), p) for p in parts]
    if len(texts) > 1 and sum(map(len, texts)) > _limits.JOINED_LENGTH:
        raise LimitError(f"Joined @string values may have {_limits.JOINED_LENGTH:,} characters.")
    return "".join(texts)


def _slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    entries = [entry for entry in _entries(text) if isinstance(entry, _Entry)]
    names = _names(options)["tags"]
    lists = [entry.values.get(names[0], "") for entry in entries]
    usual = "; " if sum(";" in k for k in lists) > sum("," in k for k in lists) else ", "
    any_name = "|".join(map(re.escape, names[:2]))
    empty_field = re.compile(rf'(?i),\s*(?:{any_name})\s*=\s*[{{"]([\s,;]*)[}}"]')
    field_start = re.compile(rf"(?i),\s*(?:{'|'.join(map(re.escape, names))})\s*=\s*")
    end = 0
    for entry in entries:
        start = text.index(entry.written, end)
        end = start + len(entry.written)
        first = _FIRST_FIELD.search(text, start, end)
        if not first or any(entry.values.get(name, "").strip(" ,;\t\r\n") for name in names):
            fields = field_start.finditer(text, start, end)
            spans = [(f.end(), _value_end(text, f.end(), end - 1)) for f in fields]
            gap, fill = _extension(text, spans, entry, usual)
            yield Slot(start, end, gap, fill, tags=(*spans,), extends=True)
        elif empty := empty_field.search(text, start, end):
            yield Slot(start, end, empty.span(1), partial(_filled, "", "", usual))
        else:
            # Before the first field, the commas of the others stay as they are.
            space, equals = first[1], re.sub(r"^\s+", " ", first[2])
            fill = partial(_filled, f"{space}{names[0]}{equals}{{", "},", usual)
            yield Slot(start, end, (first.start(1), first.start(1)), fill)


def _extension(
    text: str, spans: Sequence[tuple[int, int]], entry: _Entry, usual: str
) -> tuple[tuple[int, int], Fill | None]:
    """The end of the first field that has keywords, and more of them with its own separator."""
    values = (_QUOTED_VALUE.fullmatch(text, *span) for span in spans)
    if not (value := next((v for v in values if v and v[1].strip(" ,;\t\r\n")), None)):
        return (0, 0), None
    listed = _keywords_in({**entry.values, "": value[1]}, "").rstrip(" ,;\t\r\n")
    at = text.index(listed, value.start(1)) + len(listed)
    marks = [mark for mark in ";," if len(split_outside_braces(listed, mark)) > 1]
    line = re.search(r"\r?\n[ \t]*+", listed)
    if marks:
        usual = marks[0] + " " * bool(re.search(rf"{marks[0]}\s", listed))
    elif line and len(split_keywords(listed)) > 1:
        usual = line[0]

    def fill(tags: Sequence[str], separator: str) -> str:
        return "".join((separator or usual) + _keyword(tag) for tag in tags)

    return (at, at), fill


def _value_end(text: str, start: int, end: int) -> int:
    return start + len(split_outside_braces(text[start:end], "[,]", quotes=True)[0])


def _filled(before: str, after: str, usual: str, tags: Sequence[str], separator: str) -> str:
    keywords = (separator or usual).join(map(_keyword, tags))
    # Alone, a protected keyword would look like a list in doubled braces.
    return before + keywords + usual[0] * is_one_group(keywords) + after


def _keyword(tag: str) -> str:
    return f"{{{_latex.escaped(tag)}}}" if "," in tag or ";" in tag else _latex.escaped(tag)


EDITOR = Editor(_slots, holds=lambda tag: split_keywords(_keyword(tag)) == [tag], escape=_keyword)
