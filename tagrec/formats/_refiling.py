"""Move bookmarks into the folders of a browser's HTML export, and back again.

The file is cut into entries, and a move only changes their order. The reader tells which folder is
which, and no move is accepted unless the bookmark then reads back with that folder's names.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tagrec.errors import InputError
from tagrec.formats._editable import MARK, EditableFile, digest
from tagrec.formats.netscape import BOUNDARY
from tagrec.post import Post

# An entry starts with its indent. A rule between bookmarks and the end of the page never move.
_ENTRY_START = re.compile(rf"(?<![ \t])[ \t]*+(?:{BOUNDARY.pattern}|<hr>|</html>)", re.I)
_FOLDER_END = re.compile(r"\s*</dl", re.I)


class Move(NamedTuple):
    """How to put back the entry with this digest: behind an anchor, in the order of `rank`.

    The anchor is the last entry before it that did not move, and `twin` counts those like it.
    """

    digest: str
    anchor: str
    twin: int
    rank: int


class BookmarkFolders:
    def __init__(self, file: EditableFile) -> None:
        if file.reading.format != "netscape" or not file.editor:
            raise InputError("Only bookmark HTML can be filed into folders. Export that, unpacked.")
        self._file, self._options = file, replace(file.options, folders_as_tags=True)
        self._starts = [0, *(found.start() for found in _ENTRY_START.finditer(file.text))]
        self._entries = [file.text[a:b] for a, b in pairwise([*self._starts, len(file.text)])]

    @cached_property
    def ends(self) -> dict[tuple[str, ...], int]:
        """The entry that ends each of the user's folders, by the tags that a bookmark has there."""
        marked = (
            f'<DT><A HREF="{MARK}:{number}"></A>{entry}' if _FOLDER_END.match(entry) else entry
            for number, entry in enumerate(self._entries)
        )
        posts = self._posts_in(marked)
        marks = [post for post in posts if post.url.startswith(f"{MARK}:")]
        # A folder that holds everything is no tag, though it does not hold every mark.
        filed = [{*post.tags} for post in posts if not post.url.startswith(f"{MARK}:")]
        everywhere = set.intersection(*filed) if len(filed) > 1 else set()
        ends: dict[tuple[str, ...], int] = {}
        for mark in marks:
            if path := tuple(tag for tag in mark.tags if tag not in everywhere):
                ends.setdefault(path, int(mark.url.partition(":")[2]))
        return ends

    def with_moves(self, paths: Mapping[int, Sequence[str]]) -> tuple[bytes, dict[int, list[Move]]]:
        """As `EditableFile.with_tags`, where an item's tags are the path of one of the folders."""
        posts, entries = self._file.reading.posts, self._entries
        filed = {i: posts[i].with_tags(tuple(paths[i])) for i in paths}
        slots = {i: self._file.slots_of(i) for i in paths if filed[i].tags in self.ends}
        at = {
            i: bisect_right(self._starts, s[0].start) - 1 for i, s in slots.items() if len(s) == 1
        }
        # Undo finds an entry by its text, so it must have no twin.
        twins = Counter(entries)
        at = {i: number for i, number in at.items() if twins[entries[number]] == 1}
        for _ in range(2):
            ends = {number: self.ends[filed[i].tags] for i, number in at.items()}
            order = sorted(range(len(entries)), key=lambda n: (ends.get(n, n), n not in ends))
            moved = [entries[number] for number in order]
            after = Counter(self._posts_in(moved))
            if after == Counter(filed[i] if i in at else post for i, post in enumerate(posts)):
                moves = self._moves({*at.values()})
                return self._file.encoded("".join(moved)), {i: [moves[at[i]]] for i in at}
            at = {i: number for i, number in at.items() if filed[i] in after}
        return self._file.data, {}

    def without(self, moves: Iterable[Move]) -> tuple[bytes, set[str]]:
        """As `EditableFile.without`. Nothing moves unless all end up outside every folder."""
        digests = [*map(digest, self._entries)]
        twins = Counter(digests)
        wanted = {move.digest: move for move in moves if twins[move.digest] == 1}
        anchors = self._anchors({n for n, each in enumerate(digests) if each in wanted})
        present = {*anchors}
        wanted = {each: move for each, move in wanted.items() if move[1:3] in present}
        behind: dict[tuple[str, int], list[tuple[int, str]]] = defaultdict(list)
        for each, entry in zip(digests, self._entries, strict=True):
            if move := wanted.get(each):
                behind[move[1:3]].append((move.rank, entry))
        entries = []
        for each, entry, anchor in zip(digests, self._entries, anchors, strict=True):
            if each not in wanted:
                entries += [entry, *(text for _, text in sorted(behind.pop(anchor, ())))]
        before, after = self._posts_in(self._entries), self._posts_in(entries)
        changed = Counter(after) - Counter(before)
        if len(after) != len(before) or any(post.tags for post in changed):
            return self._file.data, set()
        return self._file.encoded("".join(entries)), {*wanted}

    def _moves(self, moved: set[int]) -> dict[int, Move]:
        anchors = self._anchors(moved)
        return {n: Move(digest(self._entries[n]), *anchors[n], n) for n in moved}

    def _anchors(self, moved: set[int]) -> list[tuple[str, int]]:
        """For each entry, the last one up to it that does not move."""
        anchors, seen = list[tuple[str, int]](), Counter[str]()
        for number, each in enumerate(map(digest, self._entries)):
            seen[each] += 1
            anchors.append(anchors[-1] if number in moved else (each, seen[each]))
        return anchors

    def _posts_in(self, entries: Iterable[str]) -> list[Post]:
        return self._file.posts_in(self._file.encoded("".join(entries)), self._options)
