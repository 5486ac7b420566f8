"""Read a file, or the files of a folder or a ZIP, with the reader that each needs."""

import os
import shutil
import tempfile
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO
from zipfile import ZipFile

from tagrec.errors import InputError, LimitError
from tagrec.formats import _advice, _notes, _registry, _zip, annif_text, markdown
from tagrec.formats._collect import collect
from tagrec.formats._listing import is_content, list_folder
from tagrec.formats._options import heeded
from tagrec.formats._reading import Reading, ReadOptions, Row, Skipped
from tagrec.formats._source import Source, naming
from tagrec.formats._vault import Vault

# In a research set, the file that holds the tags; its reader finds the others.
_MAIN_FILES = {
    "tags.dat": "movielens",
    "tags.csv": "movielens",
    "tas": "ecml",
    "posts.xml": "stackexchange",
    "taginfo.xml": "social-tagging",
    "tag-data.xml": "social-tagging",
}
_FULL_TEXTS = "annif-text"
_NESTED = "An archive inside a ZIP is not unpacked. Unpack the ZIP first."


@dataclass(frozen=True)
class _Files:
    """The files of a folder or a ZIP, by their relative paths."""

    name: str
    paths: list[str]
    open: Callable[[str], IO[bytes]]
    vault: Vault


def read_file(file: IO[bytes], name: str, options: ReadOptions, folder: Path | None) -> Reading:
    with naming(name):
        source = Source(file, name, options, *(_surroundings(folder) if folder else ()))
        if source.head_bytes.startswith(_zip.STARTS) and not _is_spreadsheet(source):
            with _unzipped(source) as files:
                return heeded(_usable(_read_files(files, options)), options)
        reading = _read_source(source)
        reading.places = [
            place._replace(file="") if place.file else place for place in reading.places
        ]
        return heeded(_usable(reading), options)


class NoteFolder:
    """Reads a folder's notes one at a time, and looks for their vault only once."""

    def __init__(self, folder: Path) -> None:
        self._surroundings = _surroundings(folder)

    def read(self, file: IO[bytes], path: str, options: ReadOptions) -> Reading:
        """As the reading of the whole folder would."""
        with naming(path):
            rows = _note_rows(Source(file, path, options, *self._surroundings))
            return heeded(collect("markdown", rows, options), options)


def read_folder(folder: Path, options: ReadOptions) -> Reading:
    reading = read_among(folder, list_folder(folder), options)
    with naming(str(folder)):
        return _usable(reading)


def read_among(
    folder: Path, paths: list[str], options: ReadOptions, known_notes: Container[str] = ()
) -> Reading:
    """Read a folder as if it held only these files. `known_notes` are not opened."""
    files = _Files(
        _notes.folder_name(folder), paths, lambda p: (folder / p).open("rb"), Vault.around(folder)
    )
    with naming(str(folder)):
        return heeded(_read_files(files, options, known_notes), options)


def _surroundings(folder: Path) -> tuple[Callable[[str], IO[bytes] | None], str, Vault]:
    return partial(_open_in, folder), _notes.folder_name(folder), Vault.around(folder)


def _is_spreadsheet(source: Source) -> bool:
    return source.options.format == "spreadsheet" or (
        _registry.reader("spreadsheet").recognises(source)
    )


def _open_in(folder: Path, name: str) -> IO[bytes] | None:
    return (folder / name).open("rb") if (folder / name).is_file() else None


def _read_source(source: Source) -> Reading:
    if not source.head.strip() and len(source.head_bytes) < 1_000:
        return Reading(source.options.format or "empty", warnings=["The file is empty."])
    if not source.options.format:
        _advice.refuse_known(source)
    if not (name := _registry.format_of(source)):
        raise _advice.unrecognised(source)
    reading = collect(name, _registry.reader(name).read(source), source.options)
    reading.warnings += source.warnings
    reading.columns = source.columns
    return reading


def _usable(reading: Reading) -> Reading:
    if reading.skipped and not reading.posts:
        raise InputError(f"Nothing in it could be read. First problem: {reading.skipped[0]}")
    return reading


@contextmanager
def _unzipped(source: Source) -> Iterator[_Files]:
    # A ZIP is read from its end, which a pipe or an upload does not allow.
    with tempfile.SpooledTemporaryFile(2**26) as copy:
        shutil.copyfileobj(source.stream, copy)
        with _zip.opened(copy, source) as archive:
            paths = {path for path in archive.namelist() if path[-1:] != "/" and is_content(path)}
            if "[Content_Types].xml" in paths or "META-INF/manifest.xml" in paths:
                raise InputError(_advice.ONE_DOCUMENT)
            one_folder = len({path.partition("/")[0] for path in paths}) == 1 and "/" in min(paths)
            name = "" if one_folder else source.stem
            yield _Files(name, sorted(paths), partial(_open_member, archive), Vault())


def _open_member(archive: ZipFile, path: str) -> IO[bytes]:
    # An archive inside an archive would multiply the limit on unpacked size.
    with _zip.damage(), archive.open(path) as member:
        start = member.read(4)
    if start.startswith(b"\x1f\x8b"):
        raise LimitError(_NESTED)
    if start in _zip.STARTS:
        raise _advice.NotReadError(_NESTED)
    return archive.open(path)


def _read_files(files: _Files, options: ReadOptions, known_notes: Container[str] = ()) -> Reading:
    main = [path for path in files.paths if _is_main(files, path, options)]
    notes = [path for path in files.paths if _notes.is_note(path)]
    beyond_readme = any(not _base_name(path).startswith("readme.") for path in notes)
    if options.format == "markdown" or (beyond_readme and not main and not options.format):
        return _read_notes(files, notes, options, known_notes)
    if options.format in (None, _FULL_TEXTS) and (
        documents := annif_text.documents_among(files.paths, bool(options.format))
    ):
        return _read_each(files, documents, replace(options, format=_FULL_TEXTS))
    chosen = main or [path for path in files.paths if not _notes.is_note(path)] or notes
    whole = _read_each(files, chosen, options)
    # The other files of a research set are read through its main one.
    whole.left_out = 0 if main else len(files.paths) - len(chosen)
    return whole


def _read_each(files: _Files, paths: list[str], options: ReadOptions) -> Reading:
    present = set(files.paths)

    def open_beside(path: str, name: str) -> IO[bytes] | None:
        other = str(PurePosixPath(path).parent / name)
        return files.open(other) if other in present else None

    whole = Reading("")
    formats: dict[str, None] = {}
    for path in paths:
        try:
            with naming(path), files.open(path) as file:
                opener = partial(open_beside, path)
                part = _read_source(Source(file, path, options, opener, files.name, files.vault))
        except _advice.NotReadError as error:
            whole.skipped.append(Skipped(0, str(error), path))
            continue
        formats[part.format] = None
        whole.posts += part.posts
        whole.places += [place._replace(file=path) for place in part.places]
        whole.skipped += [Skipped(s.line, f"{path}: {s.reason}", path) for s in part.skipped]
        whole.warnings += [f"{path}: {warning}" for warning in part.warnings]
        for field, names in part.columns.items():
            whole.columns[field] = [*dict.fromkeys(whole.columns.get(field, []) + names)]
    if not files.paths:
        whole.warnings.append(f"{files.name} holds no files.")
    whole.format = ", ".join(formats) or "empty"
    return whole


def _read_notes(
    files: _Files, paths: list[str], options: ReadOptions, known: Container[str]
) -> Reading:
    """One bad note is skipped, like one bad row of a table."""
    is_several = options.folders_as_tags and len(paths) > 1
    shared = len(PurePath(os.path.commonpath(paths)).parts) if is_several else 0
    vault = replace(files.vault, shared_levels=shared)
    templates: list[str] = []
    warned: dict[str, list[str]] = {}

    def rows() -> Iterator[Row | Skipped]:
        for path in (path for path in paths if path not in known):
            try:
                with naming(path), files.open(path) as file:
                    note = Source(file, path, options, folder=files.name, vault=vault)
                    found = list(_note_rows(note))
            except InputError as error:
                yield Skipped(0, str(error), path)
                continue
            if not found:
                templates.append(path)
                continue
            for warning in note.warnings:
                warned.setdefault(warning, []).append(path)
            yield from found

    reading = collect("markdown", rows(), options)
    reading.left_out = len(files.paths) - len(paths) + len(templates)
    for warning, (first, *others) in warned.items():
        more = f" and {len(others):,} more" if others else ""
        reading.warnings.append(f"{first}{more}: {warning}")
    return reading


def _note_rows(note: Source) -> Iterable[Row | Skipped]:
    if not note.options.format:
        _advice.refuse_known(note)
    return markdown.read(note)


def _is_main(files: _Files, path: str, options: ReadOptions) -> bool:
    if not (name := _MAIN_FILES.get(_base_name(path))):
        return False
    with naming(path), files.open(path) as file:
        return _registry.format_of(Source(file, path, options)) == name


def _base_name(path: str) -> str:
    return path.rpartition("/")[2].lower().removesuffix(".gz")
