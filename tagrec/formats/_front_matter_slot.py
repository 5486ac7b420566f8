"""The place for tags in a Markdown note: a list in its front matter."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from tagrec.errors import InputError
from tagrec.formats import _json
from tagrec.formats._front_matter import TAXONOMY_KEYS, FrontMatter, front_matter, yaml_loader
from tagrec.formats._reading import ReadOptions
from tagrec.formats._slots import Slot, line_end, spliced

_NO_COMMENT = re.compile(r""""[^"]*+"|'[^']*+'|(?<=\w)#""")
_EMPTY_TOML = r"""\[[\s,"']*\]|""|''"""


def slot(
    note: str, matter: FrontMatter | None, key: str, options: ReadOptions, *, is_zolas: bool
) -> Slot:
    if is_zolas or (matter and matter.fields.keys() & TAXONOMY_KEYS):
        return _taxonomy_slot(note, matter, key)
    found = _slot(note, matter, key, options)
    return found if is_harmless(found, note, matter, key) else Slot(0, len(note))


def _taxonomy_slot(note: str, matter: FrontMatter | None, key: str) -> Slot:
    """Zola fails to build a page with a taxonomy that the site lacks, so none is added."""
    if matter and matter.language == "toml" and (empty := _empty_toml(note, matter, key)):
        return Slot(0, len(note), empty.span(1), lambda tags, _: _json.dump_list(tags))
    return Slot(0, len(note), obstacle=f"Add {key} = [] under [taxonomies] to have it tagged.")


def _empty_toml(note: str, matter: FrontMatter, key: str) -> re.Match[str] | None:
    field = rf"""(?im)^[ \t]*["']?{re.escape(key)}["']?[ \t]*=[ \t]*({_EMPTY_TOML})"""
    return re.compile(field).search(note, matter.start, matter.end)


def _slot(note: str, matter: FrontMatter | None, key: str, options: ReadOptions) -> Slot:
    newline, written = line_end(note), yaml_list
    if not matter:
        start = int(note.startswith("\ufeff"))
        gap, before, after = (start, start), f"---{newline}{key}: ", f"{newline}---{newline}"
    elif matter.language == "json":
        return [*_json.slots(note[: matter.end], options)][-1]._replace(start=0, end=len(note))
    elif matter.language == "toml":
        written = _json.dump_list
        empty = _empty_toml(note, matter, key)
        if empty and key.lower() in map(str.lower, matter.fields):
            gap, before, after = empty.span(1), "", ""
        else:
            # At the end it would belong to the last table.
            gap, before, after = (matter.start, matter.start), f"{key} = ", newline
    else:
        gap, before, after = _yaml_gap(note, matter.start, matter.end, key)
    return Slot(0, len(note), gap, lambda tags, _: f"{before}{written(tags)}{after}")


def _yaml_gap(note: str, start: int, end: int, key: str) -> tuple[tuple[int, int], str, str]:
    """The empty value of the key, else a new last line, and what goes around the list."""
    import yaml

    root = yaml.compose(note[start:end], yaml_loader())
    offset = offsets_in(note, start, end)
    for name, value in root.value if isinstance(root, yaml.MappingNode) else ():
        if str(name.value).lower() == key.lower():
            colon = note.find(":", offset(name.end_mark)) + 1
            # The end of a block list is marked at the next key, past any comments.
            is_block = isinstance(value, yaml.SequenceNode) and not value.flow_style
            last = (value.value[-1] if is_block else value).end_mark
            return (colon, max(colon, offset(last))), " ", ""
    indent = " " * root.start_mark.column if root else ""
    return (end, end), f"{indent}{key}: ", line_end(note)


def offsets_in(note: str, start: int, end: int) -> Callable[[Any], int]:
    """From a mark in the YAML that is `note[start:end]` to its place in the note."""
    # A mark's index counts bytes in some builds of the parser. Its line and column never do.
    lines = [*accumulate(map(len, note[start:end].splitlines(keepends=True)), initial=start)]
    return lambda mark: int(lines[mark.line] + mark.column)


def is_harmless(place: Slot, note: str, matter: FrontMatter | None, key: str) -> bool:
    """Whether filling the slot keeps the comments, and the keys that tagrec does not read."""

    def others(found: FrontMatter | None) -> dict[str, Any]:
        fields, own = found.fields if found else {}, (key.lower(), *TAXONOMY_KEYS)
        return {name: value for name, value in fields.items() if name.lower() not in own}

    if not place.fill or "#" in _NO_COMMENT.sub("", note[slice(*place.gap)]):
        return False
    try:
        filled = front_matter(spliced(note, [(*place.gap, place.fill(["tag"], ","))]))
    except InputError:
        return False
    return others(filled) == others(matter)


def yaml_list(tags: Sequence[str]) -> str:
    """Tags such as 404 and `no` are quoted, so that every tool reads them as text."""
    import yaml

    return yaml.safe_dump([*tags], default_flow_style=True, allow_unicode=True, width=2**30).strip()
