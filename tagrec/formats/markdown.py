"""Notes, as Obsidian, Logseq, Hugo, Jekyll, Zola and Pelican keep them.

Org files count as this format too, since one folder of notes may hold both kinds.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from tagrec.errors import InputError
from tagrec.formats import (
    _front_matter_list,
    _front_matter_slot,
    _html,
    _limits,
    _note_header,
    _note_links,
    _notes,
    _org,
)
from tagrec.formats._clue_names import clue_columns
from tagrec.formats._front_matter import TAXONOMY_KEYS, FrontMatter, front_matter
from tagrec.formats._inline_tags import prose, take_inline_tags
from tagrec.formats._reading import ReadOptions, Row, paragraphs
from tagrec.formats._slots import Editor, Slot
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import split
from tagrec.formats._vault import App, obsidian_accepts

_HEADING = re.compile(r"\s*#[ \t]+(.*)")
_NULLS = ("", "~", "null", "Null", "NULL")
_TIME_KEYS = ("created", "date", "created_at", "date created", "pubdate", "publishdate")
_AFTER_HASH = re.compile(r"(?<![^\s\ufeff])#(\[\[[^\[\]]++|\S++)")
_PAGE_LINK = re.compile(r"\[\[([^\[\]|]+)\]\]")
# Such as `**Tags:** rye`, a block's `tags:: rye`, or front matter that is not at the very top.
_LINE_OF_TAGS = re.compile(r"(?i)[\W_]{0,12}(?:file)?tags[*_\"]{0,2} ?[:=]+(?:[*_ ]*+[^\s:*_]|$)")


def recognises(source: Source) -> bool:
    # An export may be named after a site, such as example.org.
    is_export = _notes.is_org(source.name) and source.first_line.startswith(("<", "{", "[{"))
    return (_notes.is_note(source.name) and not is_export) or source.first_line in ("---", "+++")


def read(source: Source) -> Iterator[Row]:
    note = source.text(_limits.NOTE_BYTES)
    if source.vault.is_template(source.folder, source.name, note):
        source.warnings.append("A template is not learnt.")
    else:
        yield _org.row(note, source) if _notes.is_org(source.name) else _row(note, source)


def editor(name: str, app: App) -> Editor:
    """For the note of this name, in a vault or site that this program owns."""
    if _notes.is_org(name):
        return _org.EDITOR
    holds = obsidian_accepts if app == "obsidian" else _is_unmarked
    return Editor(partial(_slots, app), holds=holds, is_one_item=True)


def _row(note: str, source: Source) -> Row:
    """A note's tags are taken out of its title and text."""
    options = source.options
    fields, body = _fields_and_body(note, options)
    inline, body = take_inline_tags(body)
    tags = [*_listed_tags(fields, options), *inline]
    if not tags and _has_other_tags(fields, body):
        source.warnings.append(_notes.NOT_UNDERSTOOD)

    def field(name: str, *others: str) -> str | None:
        keys = [options.columns[name].lower()] if name in options.columns else [name, *others]
        return next(filter(None, (_scalar(fields.get(key)) for key in keys)), None)

    title = field("title")
    if not title and (heading := _HEADING.match(body)):
        title, body = heading[1].rstrip("# \t"), body[heading.end() :]
    url = field("url", "source") or ""
    return _notes.row(
        source,
        title=title,
        text=paragraphs(field("description", "summary"), _html.without_tags(body)),
        url=url if "://" in url else "",
        tags=tags,
        time=field("time", *_TIME_KEYS),
        links=_note_links.in_markdown(body),
        evidence=[*_evidence(fields, options)],
    )


def _evidence(fields: dict[str, Any], options: ReadOptions) -> Iterator[tuple[str, list[Any]]]:
    for table in _tables(fields):
        for key, clue in clue_columns(map(str, table), options).items():
            values = table[key] if isinstance(table.get(key), list) else [table.get(key)]
            yield clue, [_PAGE_LINK.sub(r"\1", v) if isinstance(v, str) else v for v in values]


def _tables(fields: dict[str, Any]) -> list[dict[str, Any]]:
    return [fields, *(fields[k] for k in TAXONOMY_KEYS if isinstance(fields.get(k), dict))]


def _fields_and_body(note: str, options: ReadOptions) -> tuple[dict[str, Any], str]:
    """The fields, by lower-case key, of the front matter and of a header below it."""
    matter = front_matter(note)
    fields = {str(key).lower(): value for key, value in matter.fields.items()} if matter else {}
    body = note[matter.body :] if matter else note.lstrip("\ufeff")
    if header := _note_header.header(body):
        key = options.columns.get("tags", "tags").lower()
        below = _note_header.values(header, key, options.tag_separator)
        if key in below:
            below[key] = [*_listed_tags(fields, options), *below[key]]
            fields.pop(key, None)
        fields, body = below | fields, body[header.body :]
    return fields, re.sub(r"\r\n?", "\n", body)


def _listed_tags(fields: dict[str, Any], options: ReadOptions) -> list[str]:
    lists = _lists(fields, options)
    return [tag for key, value in lists for tag in _tags(key, value, options)]


def _lists(fields: dict[str, Any], options: ReadOptions) -> list[tuple[str, Any]]:
    keys = [options.columns["tags"].lower()] if "tags" in options.columns else ["tags", "tag"]
    tables = _tables(fields)
    return [(key, table.get(key)) for table in tables for key in keys]


def _tags(key: str, value: Any, options: ReadOptions) -> list[str]:
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, list | dict) for item in items):
        raise InputError(f"The front matter's {key} must be a list of words. Flatten it.")
    texts = list(filter(None, map(_scalar, items)))
    if texts and not isinstance(value, list):
        texts = _pieces(key, texts[0], options)
    return [tag for text in texts if (tag := _PAGE_LINK.sub(r"\1", text).removeprefix("#"))]


def _pieces(key: str, text: str, options: ReadOptions) -> list[str]:
    """Jekyll splits `tags` at spaces, and keeps `tag` whole. Obsidian splits at commas."""
    usual = "," if "," in text or "[[" in text or key == "tag" else " "
    return split(text, options.tag_separator or usual)


def _scalar(value: Any) -> str | None:
    if value is None or isinstance(value, list | dict) or value in _NULLS:
        return None
    return str(value)


def _has_other_tags(fields: dict[str, Any], body: str) -> bool:
    """Whether a note in which no tags were read seems to have some all the same."""
    tables = [value for value in fields.values() if isinstance(value, dict)]
    if any(table.get("tags") for table in tables):
        return True
    return "tags" in body.lower() and any(map(_LINE_OF_TAGS.match, prose(body)))


def _slots(app: App, note: str, options: ReadOptions) -> Iterator[Slot]:
    key, matter = options.columns.get("tags", "tags"), front_matter(note)
    fields, body = _fields_and_body(note, options)
    is_listed = bool(_listed_tags(fields, options))
    if is_listed:
        slot = _in_list(note, matter, key.lower(), options)
    elif _has_other_tags(fields, body):
        slot = Slot(0, len(note), obstacle=_notes.NOT_UNDERSTOOD)
    elif not matter and ((header := _note_header.header(note)) or app == "logseq"):
        slot = _note_header.slot(note, header, key)
    elif app == "pelican" and not matter:
        slot = Slot(0, len(note), obstacle="Pelican needs a header with a title. Add one.")
    else:
        slot = _front_matter_slot.slot(note, matter, key, options, is_zolas=app == "zola")
    if is_listed or take_inline_tags(body)[0]:
        spans = _spans_of_tags(note, matter.body if matter else 0, key)
        slot = slot._replace(obstacle="", tags=spans, extends=is_listed)
    yield slot


def _in_list(note: str, matter: FrontMatter | None, key: str, options: ReadOptions) -> Slot:
    """More tags join the first list that has some."""
    if matter:
        fields = {str(name).lower(): value for name, value in matter.fields.items()}
        for name, value in _lists(fields, options):
            if _tags(name, value, options):
                pieces = None if isinstance(value, list) else _pieces(name, str(value), options)
                return _front_matter_list.slot(note, matter, name, pieces, options)
    start = matter.body if matter else 0
    header = _note_header.header(note[start:])
    if header and key in header.fields:
        return _note_header.extension(note, header, start, key)
    return Slot(0, len(note))


def _spans_of_tags(note: str, body: int, key: str) -> tuple[tuple[int, int], ...]:
    """The values of keys for tags, and whatever follows a #. The reader tells which are tags."""
    value = r"\s*+\[[^\]]*+[^\r\n]*+|[^\r\n]*+(?:[\r\n]++[ \t]*+-[ \t][^\r\n]*+)*+"
    keyed = re.compile(rf"""(?i)(?<![\w-])(?:{re.escape(key)}|tag)["']?[ \t]*+[:=]++({value})""")
    header = _note_header.header(note[body:])
    spans = [
        found.span(1) for found in keyed.finditer(note, 0, body + (header.body if header else 0))
    ]
    return (*spans, *(found.span(1) for found in _AFTER_HASH.finditer(note, body)))


def _is_unmarked(tag: str) -> bool:
    """A leading # is read as Obsidian's mark, not as part of the tag."""
    return not tag.startswith("#")
