"""Markdown notes, as Obsidian, Hugo and Jekyll keep them."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from tagrec.errors import InputError
from tagrec.formats import _front_matter_slot
from tagrec.formats._front_matter import front_matter
from tagrec.formats._inline_tags import take_inline_tags
from tagrec.formats._place import IdScope
from tagrec.formats._reading import ReadOptions, Row, paragraphs, tidy_row
from tagrec.formats._slots import Editor
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import split

_ENDINGS = (".md", ".markdown", ".mdown", ".mkd", ".mdx")
_ROOT_MARKS = (".obsidian", "_config.yml", "hugo.toml", "hugo.yaml")
_HEADING = re.compile(r"\s*#[ \t]+(.*)")
_DATED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(?:[- _](.+))?")
_NULLS = ("", "~", "null", "Null", "NULL")


def is_note(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def folder_name(folder: Path) -> str:
    """A folder's name, or its path from the vault or site that it lies in.

    So a note has one id, whether it is read alone, with its folder or with its vault.
    """
    folder = folder.resolve()
    roots = (p for p in (folder, *folder.parents) if any((p / m).exists() for m in _ROOT_MARKS))
    return folder.relative_to(next(roots, folder).parent).as_posix()


def note_id(folder: str, path: str) -> str:
    """The id of the note at a relative path in the folder that `folder_name` gave this name."""
    return unicodedata.normalize("NFC", f"notes:{PurePosixPath(folder, path)}")


def recognises(source: Source) -> bool:
    return is_note(source.name) or source.first_line in ("---", "+++")


def read(source: Source) -> Iterator[Row]:
    yield note_row(source.text(), source.folder, source.name, source.options)


def note_row(note: str, folder: str, path: str, options: ReadOptions) -> Row:
    """A note's fields. Its tags are taken out of its title and text."""
    matter = front_matter(note)
    fields = {str(key).lower(): value for key, value in matter.fields.items()} if matter else {}
    body = re.sub(r"\r\n?", "\n", note[matter.body :] if matter else note.lstrip("\ufeff"))
    inline, body = take_inline_tags(body)

    def field(name: str, *others: str) -> str | None:
        keys = [options.columns[name].lower()] if name in options.columns else [name, *others]
        return next(filter(None, (_scalar(fields.get(key)) for key in keys)), None)

    title = field("title")
    if not title and (heading := _HEADING.match(body)):
        title, body = heading[1].rstrip("# \t"), body[heading.end() :]
    name, day = _from_file_name(PurePosixPath(folder, path))
    folders = PurePosixPath(path).parent.parts if options.folders_as_tags else ()
    url = field("url", "source") or ""
    return tidy_row(
        path,
        id=note_id(folder, path),
        id_scope=IdScope.NOTE,
        title=title or name,
        text=paragraphs(field("description", "summary"), body),
        url=url if "://" in url else "",
        tags=[*front_matter_tags(fields, options), *inline, *folders],
        time=field("time", "created", "date") or day,
    )


def front_matter_tags(fields: dict[str, Any], options: ReadOptions) -> list[str]:
    """The tags among front matter fields, whose keys are in lower case."""
    tags: list[str] = []
    for key in [options.columns["tags"].lower()] if "tags" in options.columns else ["tags", "tag"]:
        value = fields.get(key)
        items = value if isinstance(value, list) else [value]
        if any(isinstance(item, list | dict) for item in items):
            raise InputError(f"The front matter's {key} must be a list of words. Flatten it.")
        texts = list(filter(None, map(_scalar, items)))
        if texts and not isinstance(value, list):
            # Jekyll splits `tags` at spaces, and keeps `tag` whole. Obsidian splits at commas.
            usual = "," if "," in texts[0] or key == "tag" else " "
            texts = split(texts[0], options.tag_separator or usual)
        tags += [tag for text in texts if (tag := text.removeprefix("#"))]
    return tags


def _scalar(value: Any) -> str | None:
    if value is None or isinstance(value, list | dict) or value in _NULLS:
        return None
    return str(value)


def _from_file_name(path: PurePosixPath) -> tuple[str, str | None]:
    """The title and the day that a file's name gives."""
    name = (path.parent.name or path.stem) if path.stem in ("index", "_index") else path.stem
    dated = _DATED_NAME.fullmatch(name)
    return (dated[2] or name, dated[1]) if dated else (name, None)


# A leading # is read as Obsidian's mark, not as part of the tag.
EDITOR = Editor(_front_matter_slot.slots, holds=lambda tag: tag[0] != "#", is_one_item=True)
