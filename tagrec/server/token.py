"""The secret that a client must show: TAGREC_TOKEN, or else one that is kept for the owner."""

import os
import re
import secrets
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_state_path

from tagrec.errors import InputError

_SHORTEST = 16
_TOKEN = re.compile(f"[!-~]{{{_SHORTEST},}}")


def given_token() -> str | None:
    token = os.environ.get("TAGREC_TOKEN")
    if token and not _TOKEN.fullmatch(token):
        raise InputError(
            f"TAGREC_TOKEN needs {_SHORTEST} or more ASCII characters and no spaces."
            " `openssl rand -hex 16` makes one."
        )
    return token or None


def kept_token(*, new: bool = False) -> str:
    """Made on first use, or when a `new` one is wanted."""
    file = user_state_path("tagrec") / "token"
    try:
        if new or not file.exists():
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(file.with_suffix(".lock")):  # Servers that start together must agree.
                if new or not file.exists():
                    _write_privately(file, secrets.token_hex(24))
        token = file.read_text("latin-1").strip()
        # On Windows the user's folder is private, and a file's mode says nothing.
        is_exposed = os.name == "posix" and file.stat().st_mode & 0o077
    except OSError as error:
        raise InputError(
            f"Cannot keep a token in {file}: {error.strerror}. Set TAGREC_TOKEN to a long secret."
        ) from error
    if is_exposed or not _TOKEN.fullmatch(token):
        fault = "is open to other users" if is_exposed else "is damaged"
        raise InputError(f"The token in {file} {fault}. Replace it with `tagrec token --new`.")
    return token


def owners_token() -> str:
    return given_token() or kept_token()


def _write_privately(file: Path, token: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:
        print(token, file=draft, flush=True)
        os.fsync(draft.fileno())
    Path(draft.name).replace(file)
