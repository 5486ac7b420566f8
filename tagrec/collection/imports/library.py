"""Learning from files and folders, following them, and taking an import back."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from threading import Event

from tagrec import formats
from tagrec.collection import sources
from tagrec.collection.imports import log, undo, watching
from tagrec.collection.imports.delivery import Delivery, source_of
from tagrec.collection.imports.log import Run
from tagrec.collection.imports.mirrors import Mirror
from tagrec.collection.imports.report import Imported
from tagrec.collection.imports.run import ImportRun
from tagrec.collection.imports.undo import Undone
from tagrec.collection.ledger import Progress
from tagrec.collection.sources import Source
from tagrec.errors import NotFoundError
from tagrec.formats import Reading, ReadOptions
from tagrec.graph.store import Store

_DEFAULTS = ReadOptions()

PathLike = str | os.PathLike[str]
Running = Callable[..., AbstractContextManager[ImportRun]]


@dataclass(frozen=True)
class SourceStatus:
    id: str
    kind: str  # path, stream or service
    address: str
    format: str
    time: str  # when it last changed the collection
    posts: int
    mirror: bool
    exclude: Sequence[str]


class Imports:
    """A collection's sources, and the imports from them."""

    def __init__(self, store: Store, running: Running, settle: Callable[[], None]) -> None:
        """`running` gives an import, and `settle` follows any other change to posts."""
        self._store, self._running, self._settle = store, running, settle

    def learn(
        self, *paths: PathLike, options: ReadOptions = _DEFAULTS, **choices: object
    ) -> Imported:
        """Learn files and folders. If one cannot be read, nothing changes."""
        readings = [(source_of(path), formats.read(os.fspath(path), options)) for path in paths]
        return self.learn_readings(readings, **choices)

    def learn_readings(
        self, readings: Iterable[tuple[Source, Reading]], **choices: object
    ) -> Imported:
        """The choices are `bring_back` (posts that were forgotten), `cluster` and `progress`."""
        with self._running(**choices) as run:
            for source, reading in readings:
                run.add(Delivery.of_reading(reading, source))
                run.note(source, reading)
            return run.finish()

    def mirror(
        self,
        path: PathLike,
        options: ReadOptions | None = None,
        exclude: Sequence[str] | None = None,
    ) -> Mirror:
        """What to give `sync` or `watch`. Options that are not given are as they were last time."""
        return Mirror.at(self._store, path, options, exclude)

    def mirrors(self) -> list[Mirror]:
        return [
            Mirror.of(each) for each in self._store.read(sources.stored).values() if each.mirror
        ]

    def sync(
        self, mirror: Mirror | PathLike, *, force: bool = False, **choices: object
    ) -> Imported:
        """Follow a file or folder in all that changed there, deletions included."""
        mirror = mirror if isinstance(mirror, Mirror) else self.mirror(mirror)
        with self._running(**choices) as run:
            run.note(mirror.source, mirror.sync(run, force=force))
            return run.finish()

    def watch(self, watched: Sequence[Mirror], stop: Event | None = None) -> Iterator[Mirror]:
        """Gives each mirror once, and again whenever it should be synced."""
        return watching.changes(watched, stop)

    def history(self) -> list[Run]:
        """The imports that can be undone, the latest first."""
        return self._store.read(log.stored)

    def undo(self, import_id: str = "", progress: Progress = lambda done: None) -> Undone:
        """Take back the latest import. With an id, only if that is the latest."""
        undone = undo.undo_import(self._store, import_id, progress)
        self._settle()
        return undone

    def sources(self) -> list[SourceStatus]:
        listed = map(self._status, self._store.read(sources.stored).values())
        return [source for source in listed if source.posts or source.mirror]

    def source(self, name: PathLike) -> Source:
        """By its id, its address, or any way of writing its path."""
        known = self._store.read(sources.stored)
        named = [each for each in known.values() if os.fspath(name) in (each.id, each.address)]
        if len(named) > 1:
            raise NotFoundError(f"Several sources are called {str(name)[:80]!r}. Give an id.")
        if not (found := named[0] if named else known.get(Source.of_path(name).id)):
            raise NotFoundError(f"There is no source {str(name)[:80]!r}.")
        return found

    def forget_source(self, name: PathLike, *, keep_posts: bool = False) -> tuple[int, int]:
        """Also forgets the posts that only it has. Gives how many went, and how many stay."""
        numbers = undo.forget_source(self._store, self.source(name).id, keep_posts=keep_posts)
        self._settle()
        return numbers

    def _status(self, source: Source) -> SourceStatus:
        posts, exclude = sources.size(self._store, source.id), Mirror.of(source).exclude
        return SourceStatus(
            *source[:2], source.name, *source[3:5], posts, bool(source.mirror), exclude
        )
