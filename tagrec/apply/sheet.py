"""One file's posts, and its bytes with tags added or taken out again.

The reader is the only judge of what a file means: it tells which slot belongs to which post, and
no edit is accepted unless the result reads back as the same posts with the new tags.
"""

import codecs
import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from tagrec.apply.note_slots import NOTE
from tagrec.apply.paper_slots import BIBTEX, RIS
from tagrec.apply.record_slots import JSON, LINKS, TABLE
from tagrec.apply.slots import Editor, Slot, spliced
from tagrec.apply.target import LeftAloneError, Tags
from tagrec.collection.ledger import with_ids
from tagrec.errors import InputError
from tagrec.formats import Reading, ReadOptions
from tagrec.post import Post

EDITORS: dict[str, Editor] = {
    "markdown": NOTE,
    "bibtex": BIBTEX,
    "ris": RIS,
    **dict.fromkeys(["netscape", "pocket-html", "pinboard-xml"], LINKS),
    **dict.fromkeys(["jsonl", "json", "pinboard-json", "karakeep"], JSON),
    **dict.fromkeys(["csv", "pocket", "raindrop", "zotero"], TABLE),
}

_MARK = "tagrecslot"
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04")


class Splice(NamedTuple):
    """How to undo the edit of the item with this digest: put `old` back, from `start` to `end`."""

    digest: str
    start: int
    end: int
    old: str


class Sheet:
    def __init__(self, data: bytes, read: Callable[[bytes], Reading], options: ReadOptions) -> None:
        self.data, self._read, self._options = data, read, options
        self.reading = read(data)
        self.editor = None if data.startswith(_ARCHIVES) else EDITORS.get(self.reading.format)
        identified = with_ids(self.reading.posts)
        self.posts = {post.id: post for post in identified}
        self._as_read = {
            new.id: old for new, old in zip(identified, self.reading.posts, strict=True)
        }

    @cached_property
    def obstacle(self) -> str:
        """Why no tags can be written to this file, if that is so."""
        if not self.editor:
            return "Tags cannot be written to an archive or a research set. Give a plain export."
        if self.editor is NOTE or any(self._layout[1].values()):
            return ""
        return "The file has no place for tags. If it is a table, add a column named tags."

    def holds(self, tag: str) -> bool:
        """Whether this tag can be written here and read back."""
        separator = "" if self.editor is NOTE else self._layout[0]
        splits = separator and (separator.strip() or " ") in tag
        encodes = tag.encode(self._codec, "ignore").decode(self._codec) == tag
        return bool(self.editor and self.editor.holds(tag) and encodes and not splits)

    def source_of(self, id: str) -> list[str]:
        """The text of a post, once for each time that it stands in the file."""
        return [self._text[slot.start : slot.end] for slot in self._slots_of(id)]

    def with_tags(self, tags: Tags) -> tuple[bytes, dict[str, list[Splice]]]:
        """The new content, and how to undo it for each post that could be given its tags."""
        before = set(self.reading.posts)
        tagged = {id: replace(self._as_read[id], tags=tuple(tags[id])) for id in tags}
        # A post that became the twin of another would lose its id.
        ids = [id for id in tags if self._slots_of(id) and tagged[id] not in before]
        for _ in range(2):
            fills = {id: [self._fill(slot, tags[id]) for slot in self._slots_of(id)] for id in ids}
            data = self._encode(spliced(self._text, (s for f in fills.values() for s, _ in f)))
            after = set(self._posts_in(data))
            if after == before - {self._as_read[id] for id in ids} | {tagged[id] for id in ids}:
                return data, {id: [undo for _, undo in fills[id]] for id in ids}
            ids = [id for id in ids if tagged[id] in after]
        return self.data, {}

    def without(self, splices: Iterable[Splice]) -> tuple[bytes, set[str]]:
        """The content with these edits undone, and the digests of those that were found."""
        wanted = {splice.digest: splice for splice in splices}
        found = [
            (slot.start, wanted[digest])
            for slot in self._slots
            if (digest := _digest(self._text[slot.start : slot.end])) in wanted
        ]
        text = spliced(self._text, ((at + s.start, at + s.end, s.old) for at, s in found))
        return self._encode(text), {splice.digest for _, splice in found}

    def _fill(self, slot: Slot, tags: Sequence[str]) -> tuple[tuple[int, int, str], Splice]:
        assert slot.fill
        (start, end), new = slot.gap, slot.fill(tags, self._layout[0])
        item = self._text[slot.start : start] + new + self._text[end : slot.end]
        at = start - slot.start
        return (start, end, new), Splice(_digest(item), at, at + len(new), self._text[start:end])

    def _slots_of(self, id: str) -> list[Slot]:
        return self._layout[1].get(self._as_read[id], []) if id in self._as_read else []

    @cached_property
    def _layout(self) -> tuple[str, dict[Post, list[Slot]]]:
        """The file's separator and each post's slots, found by reading a marked copy."""
        if not self.editor:
            return "", {}
        slots = [slot for slot in self._slots if slot.fill]
        if self.editor is NOTE:
            return "", dict.fromkeys(self.reading.posts, slots)
        chosen = self._options.tag_separator
        for separator in [chosen] if chosen else self.editor.separators:
            marks = (
                (*slot.gap, slot.fill([f"{_MARK}{number}", _MARK], separator))
                for number, slot in enumerate(slots)
                if slot.fill
            )
            found: dict[Post, list[Slot]] = {}
            for post in self._posts_in(self._encode(spliced(self._text, marks))):
                own = tuple(tag for tag in post.tags if tag.rstrip("0123456789") != _MARK)
                numbers = [tag.removeprefix(_MARK) for tag in post.tags if tag not in own]
                places = found.setdefault(replace(post, tags=own), [])
                places += [slots[int(number)] for number in numbers if number]
            # A mark can also make a post of something that is otherwise skipped.
            if found.keys() >= set(self.reading.posts):
                return separator, found
        return "", {}

    @cached_property
    def _slots(self) -> list[Slot]:
        return [*self.editor.slots(self._text, self._options)] if self.editor else []

    @cached_property
    def _codec(self) -> str:
        """One that leaves a byte order mark in the text, so that it is written back as it was."""
        codec = self._options.encoding or json.detect_encoding(self.data)
        codec = codecs.lookup(codec).name.removesuffix("-sig")
        order = "-be" if self.data.startswith((b"\xfe", b"\0")) else "-le"
        return codec + order if codec in ("utf-16", "utf-32") else codec

    @cached_property
    def _text(self) -> str:
        text = self.data.decode(self._codec, "surrogateescape")
        if self._encode(text) != self.data:
            raise LeftAloneError("An edit would change other bytes. Save the file as UTF-8.")
        return text

    def _encode(self, text: str) -> bytes:
        return text.encode(self._codec, "surrogateescape")

    def _posts_in(self, data: bytes) -> list[Post]:
        with suppress(InputError):
            return self._read(data).posts
        return []


def _digest(text: str) -> str:
    return xxh3_64_hexdigest(text.encode(errors="surrogatepass"))
