"""Where tags go in a file's text. A format that can be written to has an `EDITOR`."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tagrec.formats._reading import ReadOptions

Fill = Callable[[Sequence[str], str], str]


class Slot(NamedTuple):
    """An item, which is `text[start:end]`, and the part of it that tags would replace.

    Undo records hold a digest of the item, so a format must never change where its items end.
    `fill` makes the replacement from tags and a separator. It is None if none can be added.
    """

    start: int
    end: int
    gap: tuple[int, int] = (0, 0)
    fill: Fill | None = None
    # Why an item that seems untagged must be left alone.
    obstacle: str = ""
    # The parts of the text in which the item has its tags.
    tags: tuple[tuple[int, int], ...] = ()
    # `fill` adds to a list of tags that is there already.
    extends: bool = False


class Editor(NamedTuple):
    slots: Callable[[str, ReadOptions], Iterable[Slot]]
    # Tried in order, until the reader takes one for this file's. "" is for tags in a list.
    separators: tuple[str, ...] = ("",)
    holds: Callable[[str], bool] = lambda tag: True
    # How one tag is written among the others.
    escape: Callable[[str], str] = str
    # The file is one item, so its slot need not be looked for.
    is_one_item: bool = False
    # Why no tags are written to this format. Those that an earlier version wrote can be undone.
    refusal: str = ""
    # What the user should know of tags that are written. A function decides by the file's text.
    caution: str | Callable[[str], str] = ""


ANY_SEPARATOR = (", ", "; ", "|", " ")


def quoted(before: str, escape: Callable[[str], str], kept: Sequence[str] = ()) -> Fill:
    """A `fill` that writes the tags, and then those that are `kept`, as one text in quotes."""
    return lambda tags, separator: f'{before}"{escape(separator.join([*tags, *kept]))}"'


def continued(written: str, escape: Callable[[str], str] = str) -> Fill:
    """A `fill` that repeats a text of tags, and adds more in the same form."""
    kept = written.rstrip(",| \t\r\n")
    rest, marks = written[len(kept) :], kept.lstrip()[:1] + kept[-1:]
    if marks == "[]":
        kept, rest = kept[:-1], "]" + rest

    def one(tag: str, separator: str) -> str:
        if marks == "[]":
            return ", " + (repr(tag) if kept.endswith("'") else json.dumps(tag, ensure_ascii=False))
        if marks == "<>":
            return f"<{tag}>"
        if re.fullmatch(r"(?:\s*+#[^\s#]++)++", kept):
            return f" #{tag}"
        is_tight = separator.strip() in kept and separator not in kept
        return ((is_tight and separator.strip()) or separator) + tag

    return lambda tags, separator: kept + escape("".join(one(t, separator) for t in tags)) + rest


def line_end(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def spliced(text: str, splices: Iterable[tuple[int, int, str]]) -> str:
    """The text with each range replaced."""
    pieces: list[str] = []
    done = 0
    for start, end, replacement in sorted(splices):
        pieces += text[done:start], replacement
        done = end
    return "".join(pieces) + text[done:]
