"""The lines that head a note without fences: Logseq's `tags:: a, b` and Pelican's `Tags: a, b`."""

import re
from typing import Literal, NamedTuple

from tagrec.formats._slots import Slot, line_end
from tagrec.formats._tag_lists import split

_END = r"(?:\r\n?|\n|\Z)"
_LINES = {
    "logseq": re.compile(rf"(?:- |[ \t]*+)([\w-]++)::(?!\S)([^\r\n]*+){_END}"),
    # An indented line carries on the value above it.
    "pelican": re.compile(rf"([\w-]++):(?![:/])([^\r\n]*+(?:{_END} {{4}}[^\r\n]*+)*+){_END}"),
}
_BLANK_LINE = re.compile(rf"[ \t]*{_END}")
_BRACKETED = re.compile(r"\[(?!\[).*\]")
_PAGE_OR_HASHTAG = re.compile(r"#?\[\[([^\[\]]++)\]\]|(?<![^\s,])#([^\s,#]++)")


class Header(NamedTuple):
    """`fields` are by lower-case key, and `note[body:]` is the rest."""

    app: Literal["logseq", "pelican"]
    fields: dict[str, re.Match[str]]
    body: int


def header(note: str) -> Header | None:
    fields, end = _lines(note, "logseq")
    if fields:
        return Header("logseq", fields, end)
    # Prose may open with "Note: ...", so this header needs a known key and an end.
    fields, end = _lines(note, "pelican")
    if fields.keys() & {"title", "tags"} and _BLANK_LINE.match(note, end):
        return Header("pelican", fields, end)
    return None


def values(found: Header, tags_key: str, separator: str | None) -> dict[str, str | list[str]]:
    """The fields as front matter would give them."""
    return {
        key: _tags(line[2], found.app, separator) if key == tags_key else " ".join(line[2].split())
        for key, line in found.fields.items()
    }


def slot(note: str, found: Header | None, key: str) -> Slot:
    """Without a header, one is begun for Logseq."""
    newline, start = line_end(note), int(note.startswith("\ufeff"))
    label = f"{key.title()}: " if found and found.app == "pelican" else f"{key}:: "
    if not found:
        gap, before, after = (start, start), label, 2 * newline
    elif line := found.fields.get(key.lower()):
        if line[2].strip():
            return Slot(0, len(note))
        gap, before, after = line.span(2), " ", ""
    else:
        last = max(found.fields.values(), key=lambda line: line.start())
        indent = " " * (last.start(1) - last.start())
        gap, before, after = (last.end(2), last.end(2)), f"{newline}{indent}{label}", ""
    return Slot(0, len(note), gap, lambda tags, _: f"{before}{', '.join(tags)}{after}")


def extension(note: str, found: Header, start: int, key: str) -> Slot:
    """For more tags in the header, which begins at `start`."""
    line = found.fields[key]
    written = line[2].rstrip(" \t,;")
    at = start + line.start(2) + len(written) - bool(_BRACKETED.fullmatch(written.strip()))
    before = "; " if found.app == "pelican" and ";" in line[2] else ", "
    return Slot(0, len(note), (at, at), lambda tags, _: "".join(before + tag for tag in tags))


def _lines(note: str, app: str) -> tuple[dict[str, re.Match[str]], int]:
    fields: dict[str, re.Match[str]] = {}
    end = int(note.startswith("\ufeff"))
    # In Logseq, a second dash begins another block, with properties of its own.
    while (line := _LINES[app].match(note, end)) and not (fields and line[0].startswith("- ")):
        fields.setdefault(line[1].lower(), line)
        end = line.end()
    return fields, end


def _tags(written: str, app: str, separator: str | None) -> list[str]:
    """`rye, [[rye flour]] #bread` is three tags."""
    usual = ";" if app == "pelican" and ";" in written else ","
    written = written.strip()
    if _BRACKETED.fullmatch(written):
        return [tag.strip("\"'") for tag in split(written[1:-1], separator or usual)]
    tags: list[str] = []
    for index, piece in enumerate(_PAGE_OR_HASHTAG.split(written)):
        if piece:
            tags += [piece] if index % 3 else split(piece.replace("\n", usual), separator or usual)
    return tags
