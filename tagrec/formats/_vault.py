"""The vault or site that notes lie in: which program owns it, and which notes are templates."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

App = Literal["obsidian", "logseq", "pelican", "zola", ""]

_MARKS: dict[str, App] = {
    ".obsidian": "obsidian",
    "logseq/config.edn": "logseq",
    "pelicanconf.py": "pelican",
    "zola.toml": "zola",
}
_TEMPLATE_SETTINGS = {
    ".obsidian/templates.json": "folder",
    ".obsidian/plugins/templater-obsidian/data.json": "templates_folder",
}
_TEMPLATE_FOLDER = re.compile(r"(?i)(?:z+|[\W\d])*_?(?:templates?|archetypes)")
# Templater's commands, Obsidian's and Hugo's placeholders, and Logseq's mark, outside code.
_CODE_OR_PLACEHOLDER = re.compile(
    r"`++[^`]*+`++|(<%[*+_-]{0,2}\s*+tp\.|\A\ufeff?<%|\{\{(?:title|date|time)(?::[^{}]*+)?\}\}"
    r"|\A\W{0,4}(?:---|\+\+\+)[^{]{0,200}\{\{ ?(?:replace )?\.(?:Date|Name|File)"
    r"|\A\W{0,3}template::)"
)
# Obsidian allows letters, digits, _, -, / and symbols, but not digits alone.
_NOT_IN_OBSIDIAN = re.compile(r"[\s!-,.:-@\[-^`{-~\u2000-\u200b\u200e-\u206f\u2e00-\u2e7f]|^\d+$")


@dataclass(frozen=True)
class Vault:
    app: App = ""
    # As paths from the folder that is read, each ending in a slash. "" is that folder itself.
    template_folders: tuple[str, ...] = ()
    # How many levels of folders hold every note, and so say nothing about any.
    shared_levels: int = 0

    @classmethod
    def around(cls, folder: Path) -> "Vault":
        folder = folder.resolve()
        for root in (folder, *folder.parents):
            if app := _app(root):
                inside = (_from(folder, root / name) for name in _template_folders(root))
                return cls(app, tuple(path for path in inside if path is not None))
        return cls()

    def is_template(self, folder: str, path: str, note: str) -> bool:
        """`folder` is as in a note's id, so the part after its first is the vault's top level."""
        top = PurePosixPath(folder, path).parent.parts[1:2]
        may_be = "<%" in note or "{{" in note or "template::" in note
        return (
            path.startswith(self.template_folders)
            or any(map(_TEMPLATE_FOLDER.fullmatch, top))
            or (may_be and any(found[1] for found in _CODE_OR_PLACEHOLDER.finditer(note)))
        )


def obsidian_accepts(tag: str) -> bool:
    return not _NOT_IN_OBSIDIAN.search(tag)


class Spellings:
    """How a destination already writes its tags: `rye-bread` or `ryeBread` for `rye bread`."""

    def __init__(self, tags: Iterable[str]) -> None:
        self._by_letters: dict[str, list[str]] = {}
        for tag, _ in Counter(tags).most_common():
            self._by_letters.setdefault(_letters(tag), []).append(tag)

    def of(self, tag: str) -> list[str]:
        """The ways to write a tag, best first. The last is the tag as it is."""
        known = self._by_letters.get(_letters(tag), [])
        return [*sorted(known, key=lambda other: other.casefold() != tag.casefold()), tag]


def _letters(tag: str) -> str:
    """`3.10` is not `310`, nor `.net` `net`."""
    return re.sub(r"(?<=[^\W\d_])[\s_.-]+(?=\w)|(?<=\d)[\s_-]+(?=[^\W\d])", "", tag.casefold())


def _app(root: Path) -> App:
    with suppress(OSError):
        for mark, app in _MARKS.items():
            if (root / mark).exists():
                return app
        # Hugo's file of this name has baseURL instead.
        if re.search(rb"(?m)^base_url\s*=", (root / "config.toml").read_bytes()):
            return "zola"
    return ""


def _template_folders(root: Path) -> list[str]:
    folders = []
    for file, key in _TEMPLATE_SETTINGS.items():
        with suppress(OSError, ValueError, AttributeError):
            folders.append(json.loads((root / file).read_bytes()).get(key, "").strip("/"))
    return [folder for folder in folders if folder]


def _from(folder: Path, templates: Path) -> str | None:
    if folder.is_relative_to(templates):
        return ""
    return (
        f"{templates.relative_to(folder).as_posix()}/" if templates.is_relative_to(folder) else None
    )
