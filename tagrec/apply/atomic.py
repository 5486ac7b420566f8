"""Replace a file's content so that it is whole, old or new, at every moment."""

import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from tagrec.apply.target import EDITED, LeftAloneError


def replace_content(path: Path, old: bytes, new: bytes) -> None:
    """Write through a symbolic link, and keep the file's owner, mode and extended attributes."""
    path = path.resolve()
    try:
        status = path.stat()
        if not (status.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise LeftAloneError("The file is read-only.")
        if status.st_nlink > 1:
            raise LeftAloneError("The file has hard links, which a safe write would part.")
        discard_draft(path)
        try:
            _write_draft(path, status, new)
            if path.read_bytes() != old:
                raise LeftAloneError(EDITED)
            _draft(path).replace(path)
        finally:
            discard_draft(path)
    except FileNotFoundError:
        raise LeftAloneError(EDITED) from None
    except OSError as error:
        raise LeftAloneError(f"The file cannot be written: {error.strerror}.") from None


def discard_draft(path: Path) -> None:
    """Remove what a write that was killed left beside this file."""
    _draft(path.resolve()).unlink(missing_ok=True)


def _write_draft(path: Path, status: os.stat_result, content: bytes) -> None:
    draft = _draft(path)
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        created = draft.stat()
        if (created.st_uid, created.st_gid) != (status.st_uid, status.st_gid):
            os.chown(draft, status.st_uid, status.st_gid)
        shutil.copystat(path, draft)
        _copy_extended_attributes(path, draft)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _copy_extended_attributes(path: Path, draft: Path) -> None:
    """`copystat` does this on Linux alone. On macOS they hold the Finder's tags and comments."""
    if sys.platform == "win32":
        return
    from xattr import xattr

    names: list[str] = []
    # Some file systems have none.
    with suppress(OSError):
        names = xattr(str(path)).list()
    for name in names:
        # Some are the system's, which sets them itself.
        with suppress(PermissionError):
            xattr(str(draft)).set(name, xattr(str(path)).get(name))


def _draft(path: Path) -> Path:
    return path.with_name(f".tagrec-{xxh3_64_hexdigest(os.fsencode(path.name))}.tmp")
