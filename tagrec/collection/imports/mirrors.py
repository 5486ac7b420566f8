"""Keeps the collection in step with a file or folder: its renames, deletions and removed tags."""

import os
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from fnmatch import fnmatchcase
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import Any

from tagrec import formats
from tagrec.collection import secret, sources, stamps
from tagrec.collection.imports.delivery import Delivery, source_of
from tagrec.collection.imports.run import ImportRun
from tagrec.collection.sources import Source, storable
from tagrec.errors import InputError
from tagrec.formats import Reading, ReadOptions
from tagrec.graph.store import Store


@dataclass(frozen=True)
class Mirror:
    """A path, and the options that it is always read with."""

    source: Source
    options: ReadOptions
    exclude: Sequence[str]

    @classmethod
    def at(
        cls,
        store: Store,
        path: str | os.PathLike[str],
        options: ReadOptions | None = None,
        exclude: Sequence[str] | None = None,
    ) -> "Mirror":
        """What is not given is as it was last time."""
        if (source := source_of(path)).kind != "path":
            raise InputError(
                "Only a file or folder can be mirrored. Use `tagrec learn` for a pipe."
            )
        last = cls.of(store.read(sources.stored).get(source.id, source))
        if options and options.vocabulary:
            options = replace(options, vocabulary=options.vocabulary.resolve())
        patterns = last.exclude if exclude is None else [*filter(None, exclude)]
        return cls(last.source, options or last.options, patterns)

    @classmethod
    def of(cls, source: Source) -> "Mirror":
        options: dict[str, Any] = {**(source.mirror or {})}
        exclude = options.pop("exclude", [])
        if vocabulary := options.get("vocabulary"):
            options["vocabulary"] = sources.path_of(vocabulary)
        return cls(source, ReadOptions(**options), exclude)

    def remembered(self) -> dict[str, Any]:
        usual = asdict(ReadOptions())
        options = {k: value for k, value in asdict(self.options).items() if value != usual[k]}
        if self.options.vocabulary:
            options["vocabulary"] = storable(str(self.options.vocabulary))
        return options | {"exclude": [*self.exclude]}

    def sync(self, run: ImportRun, *, force: bool = False) -> Reading:
        """Gives what was read, for its warnings."""
        store, path = run.store, self.source.path
        files = self._files(force)
        key = secret.of(store.read(lambda view: view.state)) or store.write(secret.made)
        salt = f"{version('tagrec')} {self.remembered()!a}"
        now = stamps.of_files(path if path.is_dir() else path.parent, files, key, salt)
        before, files_before = store.read(lambda view: stamps.stored(view, self.source))
        unchanged = {file for file, stamp in now.items() if stamp in before}
        # A file may lean on those beside it, as MovieLens's tags do on its titles.
        if path.is_dir() and len(unchanged) == len(files) == files_before:
            run.count(unchanged=sources.size(store, self.source.id))
            return Reading(self.source.format)
        reading = self._read(files, unchanged)
        delivery = Delivery.of_reading(reading, self.source)
        delivery.mirror = self.remembered()
        faulty = {storable(skipped.file) for skipped in reading.skipped}
        if reading.format == "markdown" and path.is_dir():
            delivery.unread |= {*map(storable, unchanged)}
        self._check_not_empty(store, delivery, force)
        matches = run.add(delivery, force=force)
        run.count(unchanged=matches.unread)
        # These are read again each time, so that each sync says what is wrong with them.
        faulty |= {item.place.file for item in matches.forgotten}
        sound = [stamp for file, stamp in now.items() if stamp and storable(file) not in faulty]
        if path.is_dir() and ({*sound}, len(files)) != store.read(
            lambda v: stamps.stored(v, self.source)
        ):
            store.write(
                lambda transaction: stamps.save(transaction, self.source, sound, len(files))
            )
        return reading

    def _files(self, force: bool) -> list[str]:
        path = self.source.path
        if not path.exists() and not self.source.mirror:
            raise InputError(f"There is no file or folder {path}. Check the path.")
        if not path.exists() and not force:
            raise InputError(
                f"There is no file or folder {path}. Nothing was forgotten. If it is gone for good,"
                " add --force, or stop following it with `tagrec sources forget`."
            )
        if path.is_file() and self.exclude:
            raise InputError(f"--exclude is for a folder, and {path} is a file.")
        try:
            listed = formats.list_folder(path) if path.is_dir() else []
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
        return [file for file in listed if not self._excludes(file)]

    def _excludes(self, file: str) -> bool:
        """A pattern may fit the file or a folder above it, by its path or by its name alone."""
        if not self.exclude:
            return False
        paths = [PurePosixPath(file), *PurePosixPath(file).parents[:-1]]
        names = [name for path in paths for name in (str(path), path.name)]
        patterns = [p.removeprefix("./").removeprefix("**/").strip("/") for p in self.exclude]
        return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)

    def _read(self, files: list[str], unchanged: Collection[str]) -> Reading:
        path = self.source.path
        if not path.is_dir():
            return formats.read(path, self.options) if path.exists() else Reading("empty")
        try:
            return formats.read_among(path, files, self.options, unchanged)
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error

    def _check_not_empty(self, store: Store, delivery: Delivery, force: bool) -> None:
        """An unmounted disk looks just like a folder whose notes were all deleted."""
        has_notes = delivery.format == "markdown" and delivery.unread
        if delivery.items or has_notes or force:
            return
        if posts := sources.size(store, self.source.id):
            raise InputError(
                f"{self.source.path} holds none of its {posts:,} posts, so nothing was forgotten."
                " Add --force if they are gone for good."
            )
