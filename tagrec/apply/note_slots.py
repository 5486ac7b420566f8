"""The place for tags in a Markdown note: a list in its front matter."""

import re
from collections.abc import Iterator, Sequence

import yaml

from tagrec.apply.record_slots import json_list, json_slots
from tagrec.apply.slots import Editor, Slot, line_end
from tagrec.formats import ReadOptions
from tagrec.formats._front_matter import front_matter

_EMPTY_TOML = r"""\[[\s,"']*\]|""|''"""


def _slots(note: str, options: ReadOptions) -> Iterator[Slot]:
    key, newline = options.columns.get("tags", "tags"), line_end(note)
    matter, written = front_matter(note), _yaml_list
    if not matter:
        start = int(note.startswith("\ufeff"))
        gap, before, after = (start, start), f"---{newline}{key}: ", f"{newline}---{newline}"
    elif matter.language == "json":
        fields = [*json_slots(note[: matter.end], options)][-1]
        yield fields._replace(start=0, end=len(note))
        return
    elif matter.language == "toml":
        written = json_list
        field = rf"""(?im)^[ \t]*["']?{re.escape(key)}["']?[ \t]*=[ \t]*({_EMPTY_TOML})"""
        empty = re.compile(field).search(note, matter.start, matter.end)
        if empty and key.lower() in map(str.lower, matter.fields):
            gap, before, after = empty.span(1), "", ""
        else:
            # At the end it would belong to the last table.
            gap, before, after = (matter.start, matter.start), f"{key} = ", newline
    else:
        gap, before, after = _yaml_gap(note, matter.start, matter.end, key)
    yield Slot(0, len(note), gap, lambda tags, _: f"{before}{written(tags)}{after}")


def _yaml_gap(note: str, start: int, end: int, key: str) -> tuple[tuple[int, int], str, str]:
    """The empty value of the key, else a new last line, and what goes around the list."""
    root = yaml.compose(note[start:end], yaml.BaseLoader)
    for name, value in root.value if isinstance(root, yaml.MappingNode) else ():
        if str(name.value).lower() == key.lower():
            colon = note.index(":", start + name.end_mark.index) + 1
            # The end of a block list is marked at the next key, past any comments.
            is_block = isinstance(value, yaml.SequenceNode) and not value.flow_style
            last = value.value[-1] if is_block else value
            return (colon, max(colon, start + last.end_mark.index)), " ", ""
    indent = " " * root.start_mark.column if root else ""
    return (end, end), f"{indent}{key}: ", line_end(note)


def _yaml_list(tags: Sequence[str]) -> str:
    """Tags such as 404 and `no` are quoted, so that every tool reads them as text."""
    return yaml.safe_dump([*tags], default_flow_style=True, allow_unicode=True, width=2**30).strip()


# A leading # is read as Obsidian's mark, not as part of the tag.
NOTE = Editor(_slots, holds=lambda tag: not tag.startswith("#"))
