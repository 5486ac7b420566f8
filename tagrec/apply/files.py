"""A file, or a folder of Markdown notes, as a target."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tagrec.apply.atomic import discard_draft, replace_content
from tagrec.apply.history import Applied
from tagrec.apply.target import EDITED, Edit, LeftAloneError, Outcome, Tags
from tagrec.collection.ledger import with_ids
from tagrec.errors import InputError
from tagrec.formats import (
    EditableFile,
    ReadOptions,
    Splice,
    folder_name,
    is_note,
    list_folder,
    note_id,
)
from tagrec.graph.store import Selection
from tagrec.post import Post

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

_NO_PLACE = "These tags cannot be written so that they read back the same. Add them by hand."


class _Opened:
    """A file, and its posts and their indexes by the ids that the store gives them."""

    def __init__(self, file: EditableFile) -> None:
        self.file = file
        identified = with_ids(file.reading.posts)
        self.posts = {post.id: post for post in identified}
        self.indexes = {post.id: index for index, post in enumerate(identified)}

    def source_of(self, id: str) -> list[str]:
        return self.file.source_of(self.indexes[id])


class Files:
    def __init__(
        self, recommender: "Recommender", path: str | Path, options: ReadOptions | None = None
    ) -> None:
        path = Path(path)
        if not path.exists():
            raise InputError(f"There is no file or folder {path}. Check the path.")
        self._is_folder = path.is_dir()
        # A link to a file keeps its own name, as it does in the ids of its posts.
        self._path = path.resolve() if self._is_folder else path.parent.resolve() / path.name
        self._root = self._learnt_from(recommender)
        self._options = options or ReadOptions()
        self._opened: dict[str, tuple[str, _Opened]] = {}
        self.key = self._path.as_uri()
        self.problems: list[str] = []

    def backlog(self) -> list[Post]:
        self._opened = {}
        for name, opened in self._read_all():
            self.problems += [*opened.file.reading.warnings, *map(str, opened.file.reading.skipped)]
            untagged = [id for id, post in opened.posts.items() if not post.tags]
            self._opened |= dict.fromkeys(untagged, (name, opened))
            if untagged and opened.file.obstacle:
                self.problems.append(opened.file.obstacle)
        return [opened.posts[id] for id, (_, opened) in self._opened.items()]

    def current(self, ids: Collection[str]) -> dict[str, Post]:
        files = self._read_all() if ids else ()
        return {id: post for _, opened in files for id, post in opened.posts.items() if id in ids}

    def accepts(self, post: Post, tag: str, *, create: bool) -> tuple[str, ...]:
        _, opened = self._opened[post.id]
        return (tag,) if opened.file.obstacle or opened.file.holds(tag) else ()

    def edits(self, tags: Tags, outcome: Outcome) -> Iterator[Edit]:
        by_file: dict[str, list[str]] = {}
        for id in tags:
            by_file.setdefault(self._opened[id][0], []).append(id)
        # Tags written to a note would turn up under its other name too, as the user's own.
        uses = Counter(os.path.realpath(self._root / name) for name in self._names())
        for name, ids in by_file.items():
            _, planned = self._opened[ids[0]]
            try:
                if planned.file.obstacle:
                    raise LeftAloneError(planned.file.obstacle)
                if uses[os.path.realpath(self._root / name)] > 1:
                    raise LeftAloneError("The note is in the folder twice, through a link.")
                opened = self._reopen(name, planned)
                same = [id for id in ids if _is_unchanged(id, planned, opened)]
                data, made = opened.file.with_tags({opened.indexes[id]: tags[id] for id in same})
                splices = {
                    id: made[opened.indexes[id]] for id in same if opened.indexes[id] in made
                }
            except LeftAloneError as error:
                outcome.leave(ids, str(error))
                continue
            outcome.leave(set(ids).difference(same), EDITED)
            outcome.leave(set(same) - splices.keys(), _NO_PLACE)
            if splices:
                file = os.path.relpath(self._root / name, self._path.parent)
                changes = {id: [file, *map(list, splices[id])] for id in splices}
                written = {id: tags[id] for id in splices}
                yield Edit(changes, partial(self._commit, name, opened, data, written))

    def revert(self, applied: Mapping[str, Applied], outcome: Outcome) -> Iterator[int]:
        by_file: dict[str, dict[str, list[Splice]]] = {}
        for id, entry in applied.items():
            file, *splices = entry.change
            by_file.setdefault(file, {})[id] = [Splice(*splice) for splice in splices]
        for file, items in by_file.items():
            path = self._path.parent / file
            try:
                opened = self._reopen(path.relative_to(self._root).as_posix())
                data, found = opened.file.without(s for splices in items.values() for s in splices)
                if found:
                    replace_content(path, opened.file.data, data)
                elif any(applied[id].pending for id in items):
                    discard_draft(path)
            except (LeftAloneError, InputError) as error:
                outcome.leave(items, str(error))
            else:
                undone = (id for id in items if all(s.digest in found for s in items[id]))
                outcome.done |= {id: tuple(applied[id].tags) for id in undone}
            yield len(items)

    def _commit(self, name: str, opened: _Opened, data: bytes, tags: Tags) -> Tags:
        replace_content(self._root / name, opened.file.data, data)
        return tags

    def _learnt_from(self, recommender: "Recommender") -> Path:
        """The folder that gave these notes their ids, which may be one further up."""
        nearest = self._path if self._is_folder else self._path.parent
        if self._is_folder or is_note(self._path.name):
            for root in (nearest, *nearest.parents):
                inside = self._path.relative_to(root).as_posix()
                prefix = note_id(folder_name(root), inside) + "/" * self._is_folder
                first = Selection(id_prefix=prefix, limit=1)
                if recommender.store.read(lambda view: view.select(first)):  # noqa: B023
                    return root
        return nearest

    def _names(self) -> list[str]:
        inside = self._path.relative_to(self._root)
        if not self._is_folder:
            return [inside.as_posix()]
        try:
            notes = [*filter(is_note, list_folder(self._path))]
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
        if not notes:
            raise InputError(f"{self._path} holds no Markdown notes. Name one file in it.")
        return [(inside / note).as_posix() for note in notes]

    def _read_all(self) -> Iterator[tuple[str, _Opened]]:
        self.problems = []
        for name in self._names():
            try:
                yield name, self._open(name)
            except InputError as error:
                if not self._is_folder:
                    raise
                self.problems.append(str(error))

    def _open(self, name: str, known: _Opened | None = None) -> _Opened:
        if not known:
            return _Opened(EditableFile(self._root, name, self._options, as_note=self._is_folder))
        file = known.file.as_it_is_now()
        return known if file is known.file else _Opened(file)

    def _reopen(self, name: str, known: _Opened | None = None) -> _Opened:
        if not (self._root / name).exists():
            raise LeftAloneError(EDITED)
        try:
            return self._open(name, known)
        except InputError as error:
            raise LeftAloneError(str(error)) from None


def _is_unchanged(id: str, planned: _Opened, now: _Opened) -> bool:
    return now.posts.get(id) == planned.posts[id] and now.source_of(id) == planned.source_of(id)
