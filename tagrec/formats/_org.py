"""Org-mode notes. A file is one post, with the tags of the file and of its headlines."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from tagrec.formats import _note_links, _notes
from tagrec.formats._clue_names import clue_columns
from tagrec.formats._reading import ReadOptions, Row
from tagrec.formats._slots import Editor, Slot, line_end
from tagrec.formats._source import Source

_TAG = r"[\w@#%-]++"
_KEYWORD = re.compile(r"(?im)^[\ufeff \t]*+#\+(\w++):[ \t]*+([^\r\n]*+)")
_HEADLINE_TAGS = re.compile(rf"(?m)^(\*++ .*?)(?<=[ \t]):((?:{_TAG}:)++)[ \t]*+(?=\r?$)")
_DRAWER_LINE = re.compile(r"(?m)^[ \t]*+:[\w-]++:(?:[ \t].*)?$")
_ID = re.compile(r"(?im)^[ \t]*+:ID:[ \t]++([\w-]++)")
_TOP_DRAWER = re.compile(
    r"(?i)\ufeff?(?:\s*+:PROPERTIES:(?:\s++:(?!END:)[^\r\n]*+)*+\s++:END:\s*+)?"
)
# `#+tags:` lists the tags that headlines may have, and is none of the note's.
_TAG_KEYWORDS = ("filetags", "roam_tags", "hugo_tags")
# These tell Org what to do, and name no topic.
_COMMANDS = re.compile("ARCHIVE|ATTACH|BMCOL|B_[a-zA-Z]+|crypt|export|ignore|noexport|toc|TOC")


def row(note: str, source: Source) -> Row:
    keywords: dict[str, list[str]] = {}
    for key, value in _KEYWORD.findall(note):
        keywords.setdefault(key.lower(), []).append(value)
    chosen = source.options.columns.get("tags")
    keys = [chosen.lower()] if chosen else _TAG_KEYWORDS
    lists = [value for key in keys for value in keywords.get(key, ())]
    lists += [tags for _, tags in _HEADLINE_TAGS.findall(note)]
    tags = [quoted or tag for t in lists for quoted, tag in re.findall(r'"([^"]+)"|([^\s:,]+)', t)]
    day = re.search(r"\d{4}-\d\d-\d\d", " ".join(keywords.get("date", ())))
    own_ids = [f"id:{found}" for found in _ID.findall(note)[:1]]
    clues = clue_columns(keywords, source.options)
    return _notes.row(
        source,
        title=" ".join(keywords.get("title", ())),
        text=_DRAWER_LINE.sub("", _KEYWORD.sub("", _HEADLINE_TAGS.sub(r"\1", note))),
        tags=[tag for tag in tags if not _COMMANDS.fullmatch(tag)],
        time=day and day[0],
        links=[*own_ids, *_note_links.in_org(note)],
        evidence=[(clue, keywords[key]) for key, clue in clues.items()],
    )


def _slots(note: str, options: ReadOptions) -> Iterator[Slot]:
    key = options.columns.get("tags", "filetags")
    lines = {found[1].lower(): found for found in _KEYWORD.finditer(note)}
    keys = (key.lower(), *_TAG_KEYWORDS)
    spans = [found.span(2) for found in _KEYWORD.finditer(note) if found[1].lower() in keys]
    spans += [found.span(2) for found in _HEADLINE_TAGS.finditer(note)]
    if "tags" in lines and key != "tags" and not spans:
        yield Slot(0, len(note), obstacle=_notes.NOT_UNDERSTOOD)
        return
    if (line := lines.get(key.lower())) and (listed := line[2].rstrip()):
        gap, mark = (line.start(2) + len(listed),) * 2, ":" if listed.endswith(":") else ""
        yield Slot(0, len(note), gap, partial(_after_others, mark), tags=(*spans,), extends=True)
        return
    # Org-roam's drawer must stay at the very top.
    drawer = _TOP_DRAWER.match(note)
    at, before, after = drawer.end() if drawer else 0, f"#+{key}: ", line_end(note)
    if title := lines.get("title"):
        at, before, after = title.end(), f"{after}{before}", ""

    def fill(tags: Sequence[str], _: str) -> str:
        return f"{before}:{':'.join(tags)}:{after}"

    yield Slot(0, len(note), (at, at), fill, tags=(*spans,))


def _after_others(mark: str, tags: Sequence[str], _: str) -> str:
    return "".join(tag + mark if mark else f" {tag}" for tag in tags)


EDITOR = Editor(_slots, holds=lambda tag: bool(re.fullmatch(r"[\w@#%]+", tag)), is_one_item=True)
