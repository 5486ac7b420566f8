"""Open a ZIP within the limits on what it may unpack to."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from tagrec.errors import InputError, LimitError
from tagrec.formats import _limits
from tagrec.formats._source import Source, check_unpacked

STARTS = (b"PK\x03\x04", b"PK\x05\x06")


@contextmanager
def opened(copy: IO[bytes], source: Source) -> Iterator[ZipFile]:
    """`copy` holds all of the source, as a ZIP is read from its end."""
    with damage():
        archive = ZipFile(copy)
    with archive:
        members = archive.infolist()
        if len(members) > _limits.ZIP_MEMBERS:
            raise LimitError(f"A ZIP may hold {_limits.ZIP_MEMBERS:,} files. Unpack it first.")
        check_unpacked(sum(m.file_size for m in members), source.packed.count, source.options)
        if any(
            m.flag_bits & 0x61 or m.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for m in members
        ):
            raise InputError("The ZIP is encrypted or packed unusually. Unpack it first.")
        yield archive


@contextmanager
def damage() -> Iterator[None]:
    """zipfile reports some damage with errors that are not its own."""
    try:
        yield
    except (ValueError, NotImplementedError, OverflowError) as error:
        raise BadZipFile(error) from error
