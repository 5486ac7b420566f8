"""A file, or a folder of Markdown notes, as a target."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tagrec.apply.atomic import discard_draft, replace_content
from tagrec.apply.history import Applied
from tagrec.apply.target import EDITED, Edit, LeftAloneError, Outcome, Tags
from tagrec.collection.imports.delivery import Delivery
from tagrec.collection.imports.matching import match
from tagrec.collection.sources import Source, path_of, storable
from tagrec.errors import InputError
from tagrec.formats import (
    BookmarkFolders,
    EditableFile,
    Move,
    NoteFolder,
    Reading,
    ReadOptions,
    Skipped,
    Spellings,
    Splice,
    is_note,
    list_folder,
)
from tagrec.post import Post

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

_NO_PLACE = "These tags cannot be written so that they read back the same. Add them by hand."


# A file's new content, and how to undo it for each of its posts that was changed.
Edited = tuple[bytes, Mapping[int, Sequence[Splice | Move]]]


class _Row(NamedTuple):
    """A post under its id in the store, and where it stands."""

    post: Post
    name: str
    file: EditableFile
    place: int  # among the file's posts


class Files:
    def __init__(
        self, recommender: "Recommender", path: str | Path, options: ReadOptions | None = None
    ) -> None:
        if not Path(path).exists():
            raise InputError(f"There is no file or folder {path}. Check the path.")
        self._store, self._source = recommender.store, Source.of_path(path)
        self._path, self._is_folder = self._source.path, Path(path).is_dir()
        self._root = self._path if self._is_folder else self._path.parent
        self._options = options or ReadOptions()
        self._notes: NoteFolder | None = None
        self._planned: dict[str, _Row] = {}
        self._spellings = Spellings(())
        self._delivery = Delivery(self._source, [])
        self.key = self._path.as_uri()
        self.problems: list[str] = []

    def backlog(self, *, tagged: bool = False) -> list[Post]:
        rows = self._read_all()
        self._planned = {id: row for id, row in rows.items() if self._is_wanted(row.post, tagged)}
        notes = (row.post for row in rows.values() if is_note(row.name))
        self._spellings = Spellings(tag for note in notes for tag in note.tags)
        for name, file in {row.name: row.file for row in self._planned.values()}.items():
            if remark := self._remark(file):
                self.problems.append(f"{name}: {remark}")
        return [row.post for row in self._planned.values()]

    def current(self, ids: Collection[str]) -> dict[str, Post]:
        return {id: row.post for id, row in self._read_all().items() if id in ids} if ids else {}

    def delivery(self, ids: Collection[str]) -> Delivery:
        """All of it, or what is left out would seem to have been renamed."""
        return self._delivery

    def was(self, key: str) -> bool:
        address = urlsplit(key)
        return address.scheme == "file" and not Path(url2pathname(address.path)).exists()

    def accepts(self, post: Post, tag: str, *, create: bool) -> tuple[str, ...]:
        return tuple(spelt for spelt in self._spellings.of(tag) if self._holds(post, spelt))[:1]

    def edits(self, tags: Tags, outcome: Outcome) -> Iterator[Edit]:
        by_file: dict[str, dict[str, _Row]] = {}
        for id in tags:
            by_file.setdefault(self._planned[id].name, {})[id] = self._planned[id]
        # Tags written to a note would turn up under its other name too, as the user's own.
        uses = Counter(os.path.realpath(self._root / name) for name in self._names())
        for name, rows in by_file.items():
            planned = next(iter(rows.values())).file
            try:
                if planned.obstacle:
                    raise LeftAloneError(planned.obstacle)
                if uses[os.path.realpath(self._root / name)] > 1:
                    raise LeftAloneError("The note is in the folder twice, through a link.")
                file = self._reopen(name, planned)
                places = _still_as_planned(rows, file)
                data, made = self._edited(file, {place: tags[id] for id, place in places.items()})
            except (LeftAloneError, InputError) as error:
                outcome.leave(rows, str(error))
                continue
            splices = {id: made[place] for id, place in places.items() if place in made}
            outcome.leave(rows.keys() - places.keys(), EDITED)
            outcome.leave(places.keys() - splices.keys(), _NO_PLACE)
            if splices:
                where = storable(os.path.relpath(self._root / name, self._path.parent))
                changes = {id: [where, *map(_as_json, splices[id])] for id in splices}
                written = {id: tags[id] for id in splices}
                yield Edit(changes, partial(self._commit, name, file, data, written))

    def revert(self, applied: Mapping[str, Applied], outcome: Outcome) -> Iterator[int]:
        rows = self._read_all() if applied else {}
        by_file: dict[str, dict[str, list[Any]]] = {}
        for id, entry in applied.items():
            where, *splices = entry.change
            name = (
                rows[id].name
                if id in rows
                else os.path.relpath(self._path.parent / path_of(where), self._root)
            )
            by_file.setdefault(name, {})[id] = [
                Move(**s) if isinstance(s, dict) else Splice(*s) for s in splices
            ]
        for name, items in by_file.items():
            try:
                file = self._reopen(name)
                steps = [step for steps in items.values() for step in steps]
                if moves := [step for step in steps if isinstance(step, Move)]:
                    data, found = BookmarkFolders(file).without(moves)
                else:
                    data, found = file.without(steps)
                if found:
                    replace_content(self._root / name, file.data, data)
                elif any(applied[id].pending for id in items):
                    discard_draft(self._root / name)
            except (LeftAloneError, InputError) as error:
                outcome.leave(items, str(error))
            else:
                undone = (id for id in items if all(s.digest in found for s in items[id]))
                outcome.done |= {id: tuple(applied[id].tags) for id in undone}
            yield len(items)

    def _is_wanted(self, post: Post, tagged: bool) -> bool:
        return bool(post.tags) == tagged

    def _remark(self, file: EditableFile) -> str:
        return file.obstacle or file.caution

    def _holds(self, post: Post, tag: str) -> bool:
        """A file that cannot be written still gets a preview."""
        row = self._planned[post.id]
        return bool(row.file.obstacle) or row.file.holds(tag, row.place)

    def _edited(self, file: EditableFile, tags: Mapping[int, Sequence[str]]) -> Edited:
        return file.with_tags(tags)

    def _commit(self, name: str, file: EditableFile, data: bytes, tags: Tags) -> Tags:
        replace_content(self._root / name, file.data, data)
        return tags

    def _names(self) -> list[str]:
        if not self._is_folder:
            return [self._path.name]
        try:
            notes = [*filter(is_note, list_folder(self._path))]
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
        if not notes:
            raise InputError(f"{self._path} holds no Markdown notes. Name one file in it.")
        return notes

    def _read_all(self) -> dict[str, _Row]:
        """Every post that is not forgotten, as `learn` would know it."""
        whole, places = Reading(""), list[tuple[str, EditableFile, int]]()
        self._notes = NoteFolder(self._root) if self._is_folder else None
        for name in self._names():
            try:
                file = self._open(name)
            except InputError as error:
                if not self._is_folder:
                    raise
                whole.skipped.append(Skipped(0, str(error), name))
                continue
            part = file.reading
            whole.format = part.format
            whole.posts += part.posts
            whole.places += [p._replace(file=name) if self._is_folder else p for p in part.places]
            whole.skipped += part.skipped
            whole.warnings += part.warnings
            places += [(name, file, place) for place in range(len(part.posts))]
        self.problems = [*whole.warnings, *map(str, whole.skipped)]
        self._delivery = Delivery.of_reading(whole, self._source)
        found = sorted(match(self._store, self._delivery).found, key=lambda each: each.item.row)
        return {m.post_id: _Row(m.item.post.with_id(m.post_id), *places[m.item.row]) for m in found}

    def _open(self, name: str) -> EditableFile:
        return EditableFile(self._root, name, self._options, self._notes)

    def _reopen(self, name: str, known: EditableFile | None = None) -> EditableFile:
        if not (self._root / name).exists():
            raise LeftAloneError(EDITED)
        return known.as_it_is_now() if known else self._open(name)


def _as_json(step: Splice | Move) -> object:
    return step._asdict() if isinstance(step, Move) else [*step]


def _still_as_planned(rows: Mapping[str, _Row], now: EditableFile) -> dict[str, int]:
    """The present place of each row that has not been edited."""
    present = {post: place for place, post in enumerate(now.reading.posts)}
    places = {id: present.get(row.file.reading.posts[row.place]) for id, row in rows.items()}
    return {
        id: place
        for id, place in places.items()
        if place is not None and now.source_of(place) == rows[id].file.source_of(rows[id].place)
    }
