"""Read a file, or the files of a folder or a ZIP, with the reader that each needs."""

import os
import shutil
import tempfile
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from tagrec.errors import InputError, LimitError
from tagrec.formats import _limits, _registry, markdown
from tagrec.formats._collect import collect
from tagrec.formats._reading import Reading, ReadOptions, Row, Skipped
from tagrec.formats._source import Source, check_unpacked, naming

# In a research set, the file that holds the tags; its reader finds the others.
_MAIN_FILES = {
    "tags.dat": "movielens",
    "tags.csv": "movielens",
    "tas": "ecml",
    "posts.xml": "stackexchange",
    "taginfo.xml": "social-tagging",
    "tag-data.xml": "social-tagging",
}
_NOT_CONTENT = {"__MACOSX", "node_modules", "_site"}


@dataclass(frozen=True)
class _Files:
    """The files of a folder or a ZIP, by their relative paths."""

    name: str
    paths: list[str]
    open: Callable[[str], IO[bytes]]


def read_file(file: IO[bytes], name: str, options: ReadOptions, folder: Path | None) -> Reading:
    with naming(name):
        if folder:
            source = Source(
                file, name, options, partial(_open_in, folder), markdown.folder_name(folder)
            )
        else:
            source = Source(file, name, options)
        if source.head_bytes.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            with _unzipped(source) as files:
                return _usable(_read_files(files, options))
        if not (reading := _read_source(source)):
            raise InputError(
                "The format is not one that tagrec recognises. Name it with --format, or name "
                "a table's columns, as in --column title=Headline."
            )
        reading.places = [
            place._replace(file="") if place.file else place for place in reading.places
        ]
        return _usable(reading)


def read_note(file: IO[bytes], path: str, options: ReadOptions, folder: Path) -> Reading:
    """Read one note as the reading of its folder would."""
    with naming(path):
        note = Source(file, path, options, folder=markdown.folder_name(folder))
        return collect("markdown", markdown.read(note), options)


def read_folder(folder: Path, options: ReadOptions) -> Reading:
    reading = read_among(folder, list_folder(folder), options)
    with naming(str(folder)):
        return _usable(reading)


def read_among(
    folder: Path, paths: list[str], options: ReadOptions, known_notes: Container[str] = ()
) -> Reading:
    """Read a folder as if it held only these files. `known_notes` are not opened."""
    files = _Files(markdown.folder_name(folder), paths, lambda p: (folder / p).open("rb"))
    with naming(str(folder)):
        return _read_files(files, options, known_notes)


def list_folder(folder: Path) -> list[str]:
    """The relative paths of a folder's files, in order, without hidden and generated ones."""

    def fail(error: OSError) -> None:
        raise error

    paths = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = filter(_is_content, folders)
        here = Path(parent).relative_to(folder)
        paths += [(here / n).as_posix() for n in names if Path(parent, n).is_file()]
    return sorted(filter(_is_content, paths))


def _is_content(path: str) -> bool:
    return not any(part.startswith(".") or part in _NOT_CONTENT for part in path.split("/"))


def _open_in(folder: Path, name: str) -> IO[bytes] | None:
    return (folder / name).open("rb") if (folder / name).is_file() else None


def _read_source(source: Source) -> Reading | None:
    if not source.head.strip() and len(source.head_bytes) < 1_000:
        return Reading(source.options.format or "empty", warnings=["The file is empty."])
    if not (name := _registry.format_of(source)):
        return None
    reading = collect(name, _registry.reader(name).read(source), source.options)
    reading.warnings += source.warnings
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
        with _damage():
            archive = ZipFile(copy)
        with archive:
            members = archive.infolist()
            if len(members) > _limits.ZIP_MEMBERS:
                raise LimitError(f"A ZIP may hold {_limits.ZIP_MEMBERS:,} files. Unpack it first.")
            unpacked = sum(member.file_size for member in members)
            check_unpacked(unpacked, source.packed.count, source.options)
            if any(
                m.flag_bits & 0x61 or m.compress_type not in (ZIP_STORED, ZIP_DEFLATED)
                for m in members
            ):
                raise InputError("The ZIP is encrypted or packed unusually. Unpack it first.")
            paths = {path for path in archive.namelist() if path[-1:] != "/" and _is_content(path)}
            if "[Content_Types].xml" in paths or "META-INF/manifest.xml" in paths:
                raise InputError("This is an office document. Save a spreadsheet as CSV first.")
            one_folder = len({path.partition("/")[0] for path in paths}) == 1 and "/" in min(paths)
            name = "" if one_folder else source.stem
            yield _Files(name, sorted(paths), partial(_open_member, archive))


def _open_member(archive: ZipFile, path: str) -> IO[bytes]:
    # An archive inside an archive would multiply the limit on unpacked size.
    with _damage(), archive.open(path) as member:
        if member.read(2) == b"\x1f\x8b":
            raise LimitError("An archive inside a ZIP is not unpacked. Unpack the ZIP first.")
    return archive.open(path)


@contextmanager
def _damage() -> Iterator[None]:
    """zipfile reports some damage with errors that are not its own."""
    try:
        yield
    except (ValueError, NotImplementedError, OverflowError) as error:
        raise BadZipFile(error) from error


def _read_files(files: _Files, options: ReadOptions, known_notes: Container[str] = ()) -> Reading:
    present = set(files.paths)

    def open_beside(path: str, name: str) -> IO[bytes] | None:
        other = str(PurePosixPath(path).parent / name)
        return files.open(other) if other in present else None

    main = [path for path in files.paths if _is_main(files, path, options)]
    notes = [path for path in files.paths if markdown.is_note(path)]
    beyond_readme = any(not _base_name(path).startswith("readme.") for path in notes)
    if options.format == "markdown" or (beyond_readme and not main and not options.format):
        unknown = [path for path in notes if path not in known_notes]
        return collect("markdown", _note_rows(files, unknown, options), options)
    others = [path for path in files.paths if not markdown.is_note(path)]
    whole = Reading("")
    formats: dict[str, None] = {}
    for path in main or others or notes:
        with naming(path), files.open(path) as file:
            part = _read_source(Source(file, path, options, partial(open_beside, path), files.name))
        if not part:
            reason = f"{path}: It is in no format that tagrec recognises."
            whole.skipped.append(Skipped(0, reason, path))
            continue
        formats[part.format] = None
        whole.posts += part.posts
        whole.places += [place._replace(file=path) for place in part.places]
        whole.skipped += [Skipped(s.line, f"{path}: {s.reason}", path) for s in part.skipped]
        whole.warnings += [f"{path}: {warning}" for warning in part.warnings]
    if not files.paths:
        whole.warnings.append(f"{files.name} holds no files.")
    whole.format = ", ".join(formats) or "empty"
    return whole


def _is_main(files: _Files, path: str, options: ReadOptions) -> bool:
    if not (name := _MAIN_FILES.get(_base_name(path))):
        return False
    with naming(path), files.open(path) as file:
        return _registry.format_of(Source(file, path, options)) == name


def _note_rows(files: _Files, paths: list[str], options: ReadOptions) -> Iterator[Row | Skipped]:
    """One bad note is skipped, like one bad row of a table."""
    for path in paths:
        try:
            with naming(path), files.open(path) as file:
                yield from markdown.read(Source(file, path, options, folder=files.name))
        except InputError as error:
            yield Skipped(0, str(error), path)


def _base_name(path: str) -> str:
    return PurePosixPath(path).name.lower().removesuffix(".gz")
