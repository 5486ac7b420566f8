"""An open file as a reader sees it: its beginning, its content, and the files beside it."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile

from tagrec.errors import InputError, LimitError
from tagrec.formats import _limits
from tagrec.formats._encoding import unicode_encoding
from tagrec.formats._reading import ReadOptions
from tagrec.formats._vault import Vault

_HEAD_BYTES = 2**16
_NO_VAULT = Vault()
_BLANKS = b' \t\r\n\f\v\0,;|"'

# Opens a file of the same folder or ZIP by its name, or gives None.
Opener = Callable[[str], IO[bytes] | None]


class Source:
    """The content can be read once, through `stream`, `whole`, `text`, `characters` or `lines`."""

    def __init__(
        self,
        file: IO[bytes],
        name: str,
        options: ReadOptions,
        opener: Opener | None = None,
        folder: str = "",
        vault: Vault = _NO_VAULT,
    ) -> None:
        self.name = name
        # What the folder or ZIP that holds the file is called in the ids of notes.
        self.folder = folder
        self.vault = vault
        self.options = options
        self.warnings: list[str] = []
        self.columns: dict[str, list[str]] = {}
        self._opener = opener
        self.packed = _Counted(file)
        self.stream = _unpacked(self.packed, options)
        self.head_bytes = self.stream.peek(_HEAD_BYTES)
        self.encoding = options.encoding or unicode_encoding(self.head_bytes)
        self.head = _text(self.head_bytes, self.encoding, "replace")

    @property
    def stem(self) -> str:
        """The file's name without its endings, which sets its ids apart from other files'."""
        return PurePosixPath(self.name.removesuffix(".gz")).stem

    @property
    def first_line(self) -> str:
        return self.head.lstrip().partition("\n")[0].rstrip()

    def whole(self, most: int | None = None) -> bytes:
        most = most or _limits.WHOLE_FILE_BYTES
        content = bytearray()
        while block := self.stream.read(_HEAD_BYTES):
            content += block
            if len(content) > most:
                raise LimitError(f"A file in this format may have {most:,} bytes. Split it.")
        return bytes(content)

    def text(self, most: int | None = None) -> str:
        return _text(self.whole(most), self.encoding)

    def characters(self) -> IO[str]:
        return io.TextIOWrapper(self.stream, self.encoding)

    def lines(self, newline: str | None = None) -> Iterator[str]:
        with io.TextIOWrapper(self.stream, self.encoding, newline=newline) as text:
            for line in iter(partial(text.readline, _limits.LINE_LENGTH), ""):
                if len(line) == _limits.LINE_LENGTH:
                    raise LimitError(
                        f"A line must be under {_limits.LINE_LENGTH:,} characters. Shorten it."
                    )
                yield line.removeprefix("\ufeff")

    @contextmanager
    def beside(self, name: str) -> Iterator["Source | None"]:
        """The file of this name next to this one, packed or not, if there is one."""
        file = self._opener and (self._opener(name) or self._opener(f"{name}.gz"))
        if not file:
            yield None
            return
        with file, naming(name):
            yield Source(file, name, self.options)


def _text(data: bytes, encoding: str, errors: str = "strict") -> str:
    return io.TextIOWrapper(io.BytesIO(data), encoding, errors).read().removeprefix("\ufeff")


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Turn a failure to read a file into an error that names it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from error
    except UnicodeDecodeError as error:
        around = error.object[max(error.start - 20, 0) : error.end + 20]
        raise InputError(
            f"{name}: The text is not {error.encoding.upper()} near "
            f"{around.decode(errors='replace')!r}. Save it as UTF-8, or name its encoding, "
            "as in --encoding cp1252."
        ) from error
    except UnicodeError as error:
        raise InputError(f"{name}: {error}. Check --encoding.") from error
    except (gzip.BadGzipFile, BadZipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{name}: The archive is damaged or cut short ({error}). Download it again."
        ) from error


def check_unpacked(unpacked: int, packed: int, options: ReadOptions) -> None:
    allowed = max(packed * _limits.UNPACK_RATIO, _limits.UNPACK_ALLOWANCE)
    if unpacked > min(allowed, options.max_unpacked_bytes):
        raise LimitError(
            f"An archive may unpack to {_limits.UNPACK_RATIO} times its size and to "
            f"{options.max_unpacked_bytes:,} bytes. Unpack this one yourself if you trust it."
        )


class _Counted(io.RawIOBase):
    """Counts the bytes read, and fills each read, so that a pipe's head is as long as a file's."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile, check: Callable[[int], None] | None = None):
        self.count = self._lines = self._letters = 0
        self._file = file
        self._check = check

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = 0
        while size < len(buffer) and (block := self._file.read(len(buffer) - size)):
            buffer[size : size + len(block)] = block
            size += len(block)
            self._check_lines(block)
        self.count += size
        if self._check:
            self._check(self.count)
        return size

    def _check_lines(self, block: bytes) -> None:
        """Every parser spends time on each line, and empty ones pack into next to nothing."""
        self._lines += max(block.count(b"\n"), block.count(b"\r"))
        self._letters += len(block.translate(None, _BLANKS))
        if self._lines > _limits.EMPTY_LINES + self._letters // 3:
            raise LimitError(
                f"The file has more than {_limits.EMPTY_LINES:,} empty lines. Remove them."
            )


def _unpacked(packed: _Counted, options: ReadOptions) -> io.BufferedReader:
    stream: io.BufferedReader = io.BufferedReader(packed, _HEAD_BYTES)
    if not stream.peek().startswith(b"\x1f\x8b"):
        return stream
    unpacked = _Counted(
        gzip.GzipFile(fileobj=stream), lambda count: check_unpacked(count, packed.count, options)
    )
    return io.BufferedReader(unpacked, _HEAD_BYTES)
