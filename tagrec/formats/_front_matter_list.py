"""The place for more tags in front matter that has some."""

import re
from typing import Any

from tagrec.formats import _json
from tagrec.formats._front_matter import TAXONOMY_KEYS, FrontMatter, yaml_loader
from tagrec.formats._front_matter_slot import is_harmless, offsets_in, yaml_list
from tagrec.formats._reading import ReadOptions
from tagrec.formats._slots import Slot, line_end

_TOML_TEXT = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""


def slot(
    note: str, matter: FrontMatter, key: str, pieces: list[str] | None, options: ReadOptions
) -> Slot:
    """`pieces` are the tags if they stand in one text. That becomes a list, which all apps read."""
    if matter.language == "json":
        found = _json_slot(note, matter, pieces, options)
    elif matter.language == "toml":
        found = _toml_slot(note, matter, key, pieces)
    else:
        found = _yaml_slot(note, matter, key, pieces)
    return found if is_harmless(found, note, matter, key) else Slot(0, len(note))


def _json_slot(
    note: str, matter: FrontMatter, pieces: list[str] | None, options: ReadOptions
) -> Slot:
    found = [*_json.slots(note[: matter.end], options)][-1]._replace(start=0, end=len(note))
    if pieces and found.tags:
        return Slot(0, len(note), found.tags[0], lambda tags, _: _json.dump_list([*pieces, *tags]))
    return found


def _toml_slot(note: str, matter: FrontMatter, key: str, pieces: list[str] | None) -> Slot:
    text = f"({_TOML_TEXT})"
    value = text if pieces else rf"\[(?:{text}|[\s,]|#[^\r\n]*+)*\]"
    field = rf"""(?im)^[ \t]*+(?:\w++\.)?["']?{re.escape(key)}["']?[ \t]*+=[ \t]*+{value}"""
    found = re.compile(field).search(note, matter.start, matter.end)
    if not found or not found[1]:
        return Slot(0, len(note))
    if pieces:
        return Slot(0, len(note), found.span(1), lambda tags, _: _json.dump_list([*pieces, *tags]))
    gap = found.end(1), found.end(1)
    return Slot(0, len(note), gap, lambda tags, _: f", {_json.dump_list(tags)[1:-1]}")


def _yaml_slot(note: str, matter: FrontMatter, key: str, pieces: list[str] | None) -> Slot:
    import yaml

    root = yaml.compose(note[matter.start : matter.end], yaml_loader())
    tables = [root, *(table for name in TAXONOMY_KEYS for table in _values(root, name))]
    value = next((v for table in tables for v in _values(table, key) if v.value), None)
    offset = offsets_in(note, matter.start, matter.end)
    if value and pieces and value.style not in ("|", ">"):
        gap = offset(value.start_mark), offset(value.end_mark)
        return Slot(0, len(note), gap, lambda tags, _: yaml_list([*pieces, *tags]))
    if not isinstance(value, yaml.SequenceNode):
        return Slot(0, len(note))
    last = [item for item in value.value if item.value][-1]
    end = offset(last.end_mark)
    if value.flow_style:
        before = ", "
    else:
        before = line_end(note) + " " * value.start_mark.column + "- "
        end += len(re.split(r"[\r\n]", note[end : matter.end], maxsplit=1)[0])  # past a comment
    return Slot(
        0,
        len(note),
        (end, end),
        lambda tags, _: "".join(before + yaml_list([tag])[1:-1] for tag in tags),
    )


def _values(table: Any, key: str) -> list[Any]:
    pairs = table.value if table.id == "mapping" else ()
    return [value for name, value in pairs if str(name.value).lower() == key]
