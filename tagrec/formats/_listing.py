"""List the files of a folder that may hold posts."""

import os
from pathlib import Path

_GENERATED = {"__MACOSX", "node_modules", "_site"}
# Logseq keeps old copies of pages here.
_COPIES = ("logseq/bak/", "logseq/version-files/")


def list_folder(folder: Path) -> list[str]:
    """The relative paths of a folder's files, in order, without hidden and generated ones."""
    paths: list[str] = []
    waiting = [""]
    while waiting:
        parent = waiting.pop()
        # An entry knows its own kind, so only a link costs a further call to the system.
        with os.scandir(folder / parent) as entries:
            for entry in entries:
                if not _is_shown(entry.name):
                    continue
                if not entry.is_dir(follow_symlinks=False):
                    if Path(entry).is_file() if entry.is_symlink() else entry.is_file():
                        paths.append(parent + entry.name)
                elif not (inner := f"{parent}{entry.name}/").endswith(_COPIES):
                    waiting.append(inner)
    return sorted(paths)


def is_content(path: str) -> bool:
    """Whether `list_folder` would list a file at this path."""
    return all(map(_is_shown, path.split("/"))) and not any(copies in path for copies in _COPIES)


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name not in _GENERATED
