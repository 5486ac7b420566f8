"""What notes of every kind share: their ids, and what their files' names say."""

import re
import unicodedata
from pathlib import Path, PurePosixPath
from typing import Any

from tagrec.formats._place import IdScope
from tagrec.formats._reading import Row, tidy_row
from tagrec.formats._source import Source

NOT_UNDERSTOOD = "The note seems to have tags in a form that tagrec does not read."

_ENDINGS = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".org")
_ROOT_MARKS = (".obsidian", "_config.yml", "hugo.toml", "hugo.yaml")
_DATED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(?:[- _](.+))?")


def is_note(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def is_org(name: str) -> bool:
    return name.lower().endswith(".org")


def folder_name(folder: Path) -> str:
    """A folder's name, or its path from the vault or site that it lies in.

    So a note has one id, whether it is read alone, with its folder or with its vault.
    """
    folder = folder.resolve()
    roots = (p for p in (folder, *folder.parents) if any((p / m).exists() for m in _ROOT_MARKS))
    return folder.relative_to(next(roots, folder).parent).as_posix()


def note_id(folder: str, path: str) -> str:
    """The id of the note at a relative path in the folder that `folder_name` gave this name."""
    return unicodedata.normalize("NFC", f"notes:{PurePosixPath(folder, path)}")


def row(
    source: Source,
    title: str | None,
    tags: list[str],
    time: str | None,
    links: list[str],
    evidence: list[tuple[str, Any]],
    **more: Any,
) -> Row:
    """The file's name gives the title and the day that the note itself does not."""
    path = PurePosixPath(source.folder, source.name)
    name = (path.parent.name or path.stem) if path.stem in ("index", "_index") else path.stem
    if not source.options.folders_as_tags:
        # A page bundle's folder is the page's own name.
        evidence = [("folder", [*path.parts[1 : -2 if path.stem == "index" else -1]]), *evidence]
    # With its own name among its links, a note shares a clue with those that link to it.
    if links or source.vault.app in ("obsidian", "logseq"):
        evidence = [*evidence, ("link", [name, *links])]
    dated = _DATED_NAME.fullmatch(name)
    # These are not left to `collect`, which may be given only the notes that have changed.
    folders = source.name.split("/")[source.vault.shared_levels : -1]
    return tidy_row(
        source.name,
        id=note_id(source.folder, source.name),
        id_scope=IdScope.NOTE,
        title=title or (dated and dated[2]) or name,
        tags=tags + folders if source.options.folders_as_tags else tags,
        time=time or (dated and dated[1]),
        evidence=evidence,
        **more,
    )
