"""One file's posts, and its bytes with tags added or taken out again.

The reader is the only judge of what a file means: it tells which slot belongs to which post, and
no edit is accepted unless the result reads back as the same posts with the new tags.
"""

import codecs
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from tagrec.errors import InputError, LimitError
from tagrec.formats import _limits, _registry, markdown
from tagrec.formats._containers import NoteFolder, read_file
from tagrec.formats._encoding import unicode_encoding
from tagrec.formats._reading import Reading, ReadOptions
from tagrec.formats._slots import Editor, Slot, spliced
from tagrec.formats._vault import Vault
from tagrec.post import Post

MARK = "tagrecslot"
_NO_EDITOR = (
    "Tags cannot be written to an archive or to this format. "
    "Give a plain export, such as bookmark HTML, CSV, BibTeX or RIS."
)
_OTHER_BYTES = "An edit would change other bytes. Save the file as UTF-8."
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04")


class Splice(NamedTuple):
    """How to undo the edit of the item with this digest: put `old` back, from `start` to `end`."""

    digest: str
    start: int
    end: int
    old: str


class _Layout(NamedTuple):
    separator: str
    slots: dict[Post, list[Slot]]


class EditableFile:
    """The file at a relative `path` in a `folder`. Items go by their index in `reading.posts`.

    With `notes` it is read as the reading of the whole folder reads a note. Nothing here writes.
    """

    def __init__(
        self, folder: Path, path: str, options: ReadOptions, notes: NoteFolder | None = None
    ) -> None:
        self._folder, self._path, self.options, self._notes = folder, path, options, notes
        self.data = self._content()
        self.reading = self._read(self.data)

    @cached_property
    def editor(self) -> Editor | None:
        if self.data.startswith(_ARCHIVES):
            return None
        if self.reading.format == "markdown":
            return markdown.editor(self._path, Vault.around((self._folder / self._path).parent).app)
        return _registry.editor(self.reading.format)

    def as_it_is_now(self) -> "EditableFile":
        """The file read again, or this same object if no byte has changed."""
        if self._content() == self.data:
            return self
        return EditableFile(self._folder, self._path, self.options, self._notes)

    @cached_property
    def obstacle(self) -> str:
        """Why no tags can be written to this file, if that is so."""
        if not self.editor:
            return _NO_EDITOR
        if self.editor.refusal:
            return self.editor.refusal
        if self.encoded(self.text) != self.data:
            return _OTHER_BYTES
        if self.editor.is_one_item:
            return self.slots[0].obstacle
        if any(slot.tags for slot in self.slots) or any(self._untagged_layout.slots.values()):
            return ""
        return "The file has no place for tags. If it is a table, add a column named tags."

    @property
    def caution(self) -> str:
        """Why tags that are written here may not reach the program that made the file."""
        caution = self.editor.caution if self.editor else ""
        return caution if isinstance(caution, str) else caution(self.text)

    def holds(self, tag: str, index: int) -> bool:
        """Whether this tag can be written to an item and read back."""
        if not self.editor:
            return False
        separator = "" if self.editor.is_one_item else self._layout_for(index).separator
        splits = separator and (separator.strip() or " ") in tag
        encodes = tag.encode(self._codec, "ignore").decode(self._codec) == tag
        return self.editor.holds(tag) and encodes and not splits

    def source_of(self, index: int) -> list[str]:
        """The text of an item, once for each time that it stands in the file."""
        return [self.text[slot.start : slot.end] for slot in self.slots_of(index)]

    def with_tags(self, tags: Mapping[int, Sequence[str]]) -> tuple[bytes, dict[int, list[Splice]]]:
        """The new content, and how to undo it for each item that could be given its tags."""
        posts = self.reading.posts
        before = {*map(_unordered, posts)}
        tagged = {i: _unordered(posts[i], tags[i]) for i in tags}
        # A post that became the twin of another would lose its id.
        items = [i for i in tags if self.slots_of(i) and tagged[i] not in before]
        for _ in range(2):
            fills = {i: [*self._fills(i, tags[i])] for i in items}
            data = self.encoded(spliced(self.text, (s for f in fills.values() for s, _ in f)))
            after = {*map(_unordered, self.posts_in(data))}
            if after == before - {_unordered(posts[i]) for i in items} | {tagged[i] for i in items}:
                return data, {i: [undo for _, undo in fills[i]] for i in items}
            items = [i for i in items if tagged[i] in after]
        return self.data, {}

    def without(self, splices: Iterable[Splice]) -> tuple[bytes, set[str]]:
        """The content with these edits undone, and the digests of those that were found."""
        if self.encoded(self.text) != self.data:
            raise InputError(_OTHER_BYTES)
        wanted = {splice.digest: splice for splice in splices}
        found = [
            (slot.start, wanted[mark])
            for slot in self.slots
            if (mark := digest(self.text[slot.start : slot.end])) in wanted
        ]
        text = spliced(self.text, ((at + s.start, at + s.end, s.old) for at, s in found))
        return self.encoded(text), {splice.digest for _, splice in found}

    def _fills(
        self, index: int, tags: Sequence[str]
    ) -> Iterator[tuple[tuple[int, int, str], Splice]]:
        for slot in self.slots_of(index):
            assert slot.fill
            (start, end), new = slot.gap, slot.fill(tags, self._layout_for(index).separator)
            item = self.text[slot.start : start] + new + self.text[end : slot.end]
            at = start - slot.start
            yield (start, end, new), Splice(digest(item), at, at + len(new), self.text[start:end])

    def slots_of(self, index: int) -> list[Slot]:
        return self._layout_for(index).slots.get(self.reading.posts[index], [])

    def _layout_for(self, index: int) -> _Layout:
        return self._whole_layout if self.reading.posts[index].tags else self._untagged_layout

    @cached_property
    def _untagged_layout(self) -> _Layout:
        """An odd list of tags, which a mark would spoil, must not keep other items untagged."""
        layouts = self._layouts([slot for slot in self.slots if not slot.extends])
        return next(filter(self._is_whole, layouts), _Layout("", {}))

    @cached_property
    def _whole_layout(self) -> _Layout:
        best = _Layout("", {})
        for layout in self._layouts(self.slots):
            if self._is_whole(layout):
                return layout
            best = max(best, layout, key=lambda each: sum(map(bool, each.slots.values())))
        return best

    def _is_whole(self, layout: _Layout) -> bool:
        return layout.slots.keys() == set(self.reading.posts)

    def _layouts(self, places: Sequence[Slot]) -> Iterator[_Layout]:
        """Each post's slots, found by reading a marked copy with each separator in turn."""
        if not self.editor or self.editor.refusal:
            return
        slots, posts = [slot for slot in places if slot.fill], self.reading.posts
        if self.editor.is_one_item:
            yield _Layout("", dict.fromkeys(posts, slots))
            return
        chosen = self.options.tag_separator
        for separator in [chosen] if chosen else self.editor.separators:
            marks = (
                (*slot.gap, slot.fill([f"{MARK}{number}", MARK], separator))
                for number, slot in enumerate(slots)
                if slot.fill
            )
            found: dict[Post, list[Slot]] = {}
            for post in self.posts_in(self.encoded(spliced(self.text, marks))):
                own = tuple(tag for tag in post.tags if tag.rstrip("0123456789") != MARK)
                numbers = [tag.removeprefix(MARK) for tag in post.tags if tag not in own]
                marked = found.setdefault(replace(post, tags=own), [])
                marked += [slots[int(number)] for number in numbers if number]
            # A mark can also make a post of something that is otherwise skipped.
            yield _Layout(separator, {post: found[post] for post in posts if post in found})

    @cached_property
    def slots(self) -> list[Slot]:
        # Tags go to the column that they are read from, which may not be the best by its name.
        taken = self.reading.columns.get("tags", [])
        columns = {**self.options.columns, **({"tags": taken[0]} if len(taken) == 1 else {})}
        options = replace(self.options, columns=columns)
        return [*self.editor.slots(self.text, options)] if self.editor else []

    @cached_property
    def _codec(self) -> str:
        """One that leaves a byte order mark in the text, so that it is written back as it was."""
        codec = self.options.encoding or unicode_encoding(self.data)
        codec = codecs.lookup(codec).name.removesuffix("-sig")
        order = "-be" if self.data.startswith((b"\xfe", b"\0")) else "-le"
        return codec + order if codec in ("utf-16", "utf-32") else codec

    @cached_property
    def text(self) -> str:
        return self.data.decode(self._codec, "surrogateescape")

    def encoded(self, text: str) -> bytes:
        return text.encode(self._codec, "surrogateescape")

    def _content(self) -> bytes:
        file = self._folder / self._path
        try:
            if file.stat().st_size > (most := _limits.WHOLE_FILE_BYTES):
                raise LimitError(f"{self._path} has more than {most:,} bytes. Split it.")
            return file.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {self._path}: {error.strerror}.") from None

    def _read(self, data: bytes, options: ReadOptions | None = None) -> Reading:
        file = io.BytesIO(data), self._path, options or self.options
        return self._notes.read(*file) if self._notes else read_file(*file, self._folder)

    def posts_in(self, data: bytes, options: ReadOptions | None = None) -> list[Post]:
        """What the file would hold with this content; nothing if that cannot be read."""
        with suppress(InputError):
            return self._read(data, options).posts
        return []


def _unordered(post: Post, more: Sequence[str] = ()) -> Post:
    return post.with_tags((*sorted([*post.tags, *more]),))


def digest(text: str) -> str:
    return xxh3_64_hexdigest(text.encode(errors="surrogatepass"))
