"""Netscape bookmark HTML, which browsers and most bookmark services export.

Its elements are never closed and its notes hold raw `<`, `<!--` and `<script>`, which would make
an HTML parser swallow the bookmarks that follow. So the file is first cut into entries, and
Beautiful Soup parses them with their texts made safe.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise

from tagrec.errors import LimitError
from tagrec.formats import _html, _limits, _links
from tagrec.formats._collect import drained
from tagrec.formats._reading import Row, Skipped, paragraphs, tidy_row
from tagrec.formats._root_folders import is_root_folder
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import spaces_separate, split_rows

GENERATOR = '<META NAME="generator" CONTENT="tagrec">'

BOUNDARY = re.compile(r"<dt>\s*<(a|h3)(?=[\s>])|<(/?dl)(?:\s[^<>]*)?>", re.I)
_TITLE_END = re.compile(r"</(?:a|h3)\s*>|(?=<dd>)|\Z", re.I)
_NOTE_START = re.compile(r"<dd>", re.I)
_LINE_BREAK = re.compile(r"<br\s*/?>\n?", re.I)
_LAYOUT = re.compile(r"</?(?:a|img|p|hr|li|dd|dt)(?:\s[^<>]*)?/?>|\[/?linkding-notes\]", re.I)
_BATCH = 500


@dataclass(slots=True)
class _Entry:
    """A link ("a"), a folder's heading ("h3"), or the start or end of a list."""

    line: int
    kind: str
    markup: str
    attributes: dict[str, str] = field(default_factory=dict)
    title: str = ""
    note: str = ""


def recognises(source: Source) -> bool:
    return source.first_line.startswith("<") and bool(
        re.search(r"<!doctype netscape-bookmark|<dt>\s*<(a|h3)[\s>]", source.head, re.I)
    )


def read(source: Source) -> Iterator[Row | Skipped]:
    entries = _parsed(_cut(_html.markup_of(source)))
    rows = _bookmarks(entries, source)
    for row in split_rows(rows, source, lambda texts: _separator(texts, source)):
        if isinstance(row, Row):
            row.fields["tags"] = [
                tag for tag in row.fields["tags"] or () if tag not in _links.MARKERS
            ]
        yield row


def _cut(markup: str) -> Iterator[_Entry]:
    line, counted = 1, 0
    for this, following in pairwise(chain(BOUNDARY.finditer(markup), [None])):
        assert this
        line += markup.count("\n", counted, this.start())
        counted = this.start()
        rest = markup[this.end() : following.start() if following else None]
        yield _Entry(line, (this[1] or this[2]).lower(), rest)


def _parsed(entries: Iterator[_Entry]) -> Iterator[_Entry]:
    while batch := list(islice(entries, _BATCH)):
        soup = _html.parse("".join(_safe(entry, index) for index, entry in enumerate(batch)))
        for element in soup.body.children if soup.body else ():
            attributes = getattr(element, "attrs", {})
            if "entry" not in attributes:
                continue
            entry = batch[int(attributes["entry"])]
            if getattr(element, "name", "") == "p":
                entry.note = element.get_text()
            else:
                entry.attributes, entry.title = attributes, element.get_text()
        yield from batch


def _safe(entry: _Entry, index: int) -> str:
    """The entry as well-formed HTML, numbered so that it can be found again."""
    if entry.kind not in ("a", "h3") or not (start := _links.REST_OF_START_TAG.match(entry.markup)):
        return ""
    title, rest = _TITLE_END.split(entry.markup[start.end() :], maxsplit=1)
    safe = f'<a entry="{index}" {start[0]}{title.replace("<", "&lt;")}</a>'
    if note := "".join(_NOTE_START.split(rest)[1:]):
        note = _LAYOUT.sub(" ", _LINE_BREAK.sub("\n", note))
        safe += f'<p entry="{index}">{note.replace("<", "&lt;")}</p>'
    return safe


def _bookmarks(entries: Iterable[_Entry], source: Source) -> Iterator[Row | Skipped]:
    from_pinboard = bool(re.search(r"<title>\s*pinboard", source.head, re.I))
    rows: list[Row | Skipped] = []
    firsts: dict[tuple[str | None, ...], tuple[Row, tuple[str, ...]]] = {}
    for entry, folders in _in_folders(entries, source):
        url = entry.attributes.get("href", "")
        if not entry.attributes or not (url or entry.title.strip()):
            rows.append(Skipped(entry.line, "The link is broken or empty."))
            continue
        if url.startswith("place:") and not entry.attributes.get("tags"):
            rows.append(Skipped(entry.line, _links.SAVED_SEARCH))
            continue
        row = _row(entry, from_pinboard)
        # Google repeats a bookmark under each of its labels.
        identity = (url, entry.title, entry.note.strip(), row.fields["time"], row.fields["tags"])
        first, first_folders = firsts.setdefault(identity, (row, folders))
        if first_folders == folders:
            rows.append(first := row)
        first.fields["folders"] += filter(None, folders)
    firsts.clear()
    yield from drained(rows)


def _in_folders(
    entries: Iterable[_Entry], source: Source
) -> Iterator[tuple[_Entry, tuple[str, ...]]]:
    """Each link with the names of the folders around it; a browser's own folders have none."""
    folders: tuple[str, ...] = ()
    heading, is_first = "", True
    for entry in entries:
        if entry.kind == "a":
            yield entry, folders
        elif entry.kind == "h3":
            name = " ".join(entry.title.split())
            is_root = is_root_folder(name, entry.attributes, is_at_top=not any(folders))
            # Safari's first folder is its bar of favourites, and only Safari has no outer list.
            is_root |= is_first and "folded" in entry.attributes and not folders
            heading, is_first = "" if is_root else name, False
        elif entry.kind == "dl":
            folders, heading = (*folders, heading), ""
            if len(folders) > _limits.NESTING:
                raise LimitError(
                    f"line {entry.line}: Folders may be nested {_limits.NESTING} deep. "
                    "Flatten them."
                )
        else:
            folders = folders[:-1]
    if folders:
        source.warnings.append("The list of bookmarks never ends: the file may be cut short.")


def _row(entry: _Entry, from_pinboard: bool) -> Row:
    attributes = entry.attributes
    tags = attributes.get("tags", "")
    if from_pinboard and attributes.get("toread") == "1":
        tags = re.sub(r"(^|,)toread$", "", tags)
    return tidy_row(
        entry.line,
        title=entry.title,
        url=attributes.get("href"),
        text=paragraphs(attributes.get("description"), entry.note),
        time=attributes.get("add_date"),
        tags=tags,
        folders=[],
    )


def _separator(texts: set[str], source: Source) -> str:
    """Commas, but for a few old programs, which write no commas and several words to a link."""
    modern = re.search(rf"last_modified=|toread=|{GENERATOR}", source.head, re.I)
    if modern or any("," in text for text in texts):
        return ","
    spaced = spaces_separate(texts)
    if spaced is None:
        lengths = [len(text.split()) for text in texts]
        spaced = len(texts) > 1 and min(lengths) > 1 and max(lengths) > 2
    if spaced:
        source.warnings.append(
            "Tags were split at spaces, as none has a comma. --tag-separator , keeps them whole."
        )
    return " " if spaced else ","


def _caution(text: str) -> str:
    """Firefox is the one browser that has tags, and only its export has this policy or mark."""
    is_browsers = re.search(r"(?i)\s(personal_toolbar_folder=|folded>)", text)
    is_firefoxs = re.search(r"(?i)content-security-policy|\s(unfiled_bookmarks_folder|tags)=", text)
    if is_browsers and not is_firefoxs:
        return "Chrome, Edge and Safari ignore tags when they import this file. Firefox keeps them."
    return ""


EDITOR = _links.EDITOR._replace(caution=_caution)
