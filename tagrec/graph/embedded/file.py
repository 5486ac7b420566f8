"""The embedded store's file: making it, connecting to it, and saying what is wrong with it."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from tagrec import forks
from tagrec.errors import DamagedStoreError, InputError, ReadOnlyStoreError, StoreError
from tagrec.graph.embedded import upgrade
from tagrec.graph.store import FORMAT_VERSION, check_format

Stamp = tuple[int, int, int]

UNDECODABLE = (ValueError, TypeError, KeyError, OverflowError)

_APPLICATION_ID = int.from_bytes(b"tagr")
_WAIT_SECONDS = 300
# SQLite's own waiting is deaf to Ctrl-C, and backs off until a busy writer starves the others.
_TRY_SECONDS = 0.01
_ADVICE = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again; nothing was lost",
    sqlite3.SQLITE_IOERR: "the disk is full or failing. Check it and try again",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that it is a file that you may use",
    sqlite3.SQLITE_NOTADB: "it is not a tagrec store. Give --store another path",
    sqlite3.SQLITE_BUSY: "another process is using it. Try again when that is done",
}
# Closing any handle on a file drops the whole process's locks on it, even another thread's.
_creating = forks.Lock()


class _OneCursor(sqlite3.Connection):
    """Each statement ends the one before it.

    A traceback keeps its cursors alive, and one left half read by Ctrl-C would hold the connection
    at an old moment, even after a rollback.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._cursor = self.cursor()
        self.execute = self._cursor.execute  # type: ignore[method-assign]

    def close(self) -> None:
        with suppress(sqlite3.ProgrammingError):  # It is closed already.
            self._cursor.close()
        super().close()


def path_of(address: str) -> Path:
    """SQLite keeps its log beside the file that a link leads to."""
    return Path(os.path.realpath(Path(address).expanduser()))


def companions(path: Path) -> list[Path]:
    return [Path(f"{path}-wal"), Path(f"{path}-shm")]


def create(path: Path) -> None:
    """Lay out a new store if the file holds nothing, and upgrade one of an older format."""
    try:
        with _creating:
            if not path.exists():
                path.parent.mkdir(0o700, parents=True, exist_ok=True)
                path.touch(0o600)
    except OSError as error:
        raise _unusable(path, f"{error.strerror}. Give --store another path") from error
    with closing(connect_to_read(path)[0]) as sql:
        if not (_is_blank(sql) or is_outdated(sql)):
            return
    with closing(connect_to_write(path)) as sql:
        patiently(sql, "BEGIN IMMEDIATE")
        if _is_blank(sql):
            _lay_out(sql)
            for file in (path, *companions(path)):
                with suppress(OSError):  # Some file systems have no modes.
                    file.chmod(0o600)
        elif is_outdated(sql):
            upgrade.from_format_1(sql, _lay_out)
        sql.commit()


def in_memory() -> sqlite3.Connection:
    sql = _OneCursor(":memory:", isolation_level=None, check_same_thread=False)
    sql.execute("PRAGMA temp_store = MEMORY")
    _lay_out(sql)
    return sql


def is_outdated(sql: sqlite3.Connection) -> bool:
    is_ours = sql.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID
    return is_ours and sql.execute("PRAGMA user_version").fetchone()[0] == 1


def check_identity(sql: sqlite3.Connection, path: Path) -> None:
    if sql.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise _unusable(path, _ADVICE[sqlite3.SQLITE_NOTADB])
    check_format(sql.execute("PRAGMA user_version").fetchone()[0], str(path))


def connect(path: Path, wait: float = _WAIT_SECONDS, option: str = "mode=rw") -> sqlite3.Connection:
    uri = f"{path.as_uri()}?{option}"
    return _OneCursor(uri, timeout=wait, isolation_level=None, check_same_thread=False, uri=True)


def connect_to_read(path: Path) -> tuple[sqlite3.Connection, Stamp | None]:
    """Even reading makes files beside the store. If that cannot be done, it is read with no locks.

    Such a connection comes with a stamp, and is good only while `stamp_of` gives the same.
    """
    stamp = stamp_of(path)
    if _is_writable(path) or not stamp:
        sql = connect(path)
        try:
            _is_blank(sql)
            return sql, None
        except sqlite3.DatabaseError as error:
            sql.close()
            if not stamp or code_of(error) not in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
                raise
    return connect(path, option="mode=ro&immutable=1"), stamp


def connect_to_write(path: Path) -> sqlite3.Connection:
    # Asked first, or SQLite would leave read-only files that outlast the cause.
    if not _is_writable(path):
        raise ReadOnlyStoreError(path)
    sql = connect(path, _TRY_SECONDS)
    try:
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
            patiently(sql, f"PRAGMA {pragma}")
    except BaseException:
        sql.close()
        raise
    return sql


def stamp_of(path: Path) -> Stamp | None:
    """What changes if the file does. None if some of the store is in its write-ahead log."""
    with suppress(OSError):
        if companions(path)[0].stat().st_size:
            return None
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None


def patiently(sql: sqlite3.Connection, statement: str) -> list[tuple[int, ...]]:
    """Run a statement as soon as other processes allow."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            return sql.execute(statement).fetchall()
        except sqlite3.OperationalError as error:
            if code_of(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(0.001)


def outwait_readers(path: Path, deadline: float, pause: float) -> None:
    """With writers held back, copy the log into the file. Reads that start later do not use it."""
    with closing(connect(path)) as sql:
        while time.monotonic() < deadline:
            is_busy, pages, copied = sql.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            if not is_busy and copied == pages:
                break
            time.sleep(0.002)
    time.sleep(max(0, min(pause, deadline - time.monotonic())))


def code_of(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        is_bad_text = isinstance(error, sqlite3.OperationalError) and not code_of(error)
        if is_bad_text or code_of(error) == sqlite3.SQLITE_CORRUPT:
            raise DamagedStoreError(path) from error
        if code_of(error) == sqlite3.SQLITE_READONLY:
            raise ReadOnlyStoreError(path) from error
        if advice := _ADVICE.get(code_of(error)):
            raise _unusable(path, advice) from error
        raise
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object[:80]!r} is not valid text. Type it as UTF-8.") from error


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    """Damage inside a row shows when the row is decoded, or its checksum compared."""
    try:
        yield
    except UNDECODABLE as error:
        raise DamagedStoreError(path) from error


def _unusable(path: Path, reason: str) -> StoreError:
    return StoreError(f"Cannot use the store {path}: {reason}.")


def _lay_out(sql: sqlite3.Connection) -> None:
    for statement in (files(__package__) / "schema.sql").read_text().split(";"):
        sql.execute(statement)
    sql.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _is_blank(sql: sqlite3.Connection) -> bool:
    return not sql.execute("SELECT 1 FROM sqlite_schema LIMIT 1").fetchall()


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
