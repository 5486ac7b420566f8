"""What goes into a reader and what comes out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

from tagrec.errors import InputError
from tagrec.formats import _limits
from tagrec.formats._place import Place
from tagrec.post import FIELDS, Post

POST_FIELDS = ("id", *FIELDS)

_SEPARATOR_NAMES = {"space": " ", "tab": "\t", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Each option settles something that is otherwise worked out from the file."""

    format: str | None = None
    folders_as_tags: bool = False
    # " " stands for any white space. A name such as "space" or "tab" will do too.
    tag_separator: str | None = None
    # A field of a post, and the column or key that holds it. `clues` takes several, with commas.
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: Literal["dmy", "mdy"] | None = None
    encoding: str | None = None
    # The file that gives Annif's subject URIs their labels.
    vocabulary: Path | None = None
    max_unpacked_bytes: int = _limits.UNPACKED_BYTES

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InputError(
                f"There is no encoding {self.encoding!r:.40}. Name one such as cp1252 or shift_jis."
            ) from None
        columns = {field.strip().lower(): name.strip() for field, name in self.columns.items()}
        if not (columns.keys() <= {*POST_FIELDS} and all(columns.values())):
            raise InputError(f"Give a column as FIELD=NAME, with one of {', '.join(POST_FIELDS)}.")
        separator = self.tag_separator or ""
        separator = _SEPARATOR_NAMES.get(separator.strip().lower(), separator)
        object.__setattr__(self, "columns", columns)
        object.__setattr__(self, "tag_separator", separator or None)

    @property
    def clue_columns(self) -> list[str]:
        return [name.strip() for name in self.columns.get("clues", "").split(",") if name.strip()]

    def named_columns(self) -> list[tuple[str, str]]:
        """Each field with each column that was named for it."""
        single = [(field, name) for field, name in self.columns.items() if field != "clues"]
        return single + [("clues", name) for name in self.clue_columns]


def columns_from(pairs: Iterable[str]) -> dict[str, str]:
    """The `columns` of texts such as tags=Topics."""
    columns: dict[str, str] = {}
    for part, _, name in (pair.partition("=") for pair in pairs):
        is_another = part == "clues" and part in columns
        columns[part] = f"{columns[part]},{name}" if is_another else name
    return columns


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that did not become a post. `line` is 0 where there is no line to name."""

    line: int
    reason: str
    file: str = field(default="", compare=False)  # as in a `Place`

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}" if self.line else self.reason


@dataclass(slots=True)
class Reading:
    format: str
    posts: list[Post] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # What the user should know about posts that were kept, such as a date that was unreadable.
    warnings: list[str] = field(default_factory=list)
    # One for each post.
    places: list[Place] = field(default_factory=list)
    # For each field, the columns or keys that it was taken from, where tagrec had to choose.
    columns: dict[str, list[str]] = field(default_factory=dict)
    # The files of a folder or ZIP that were not read, such as pictures and templates among notes.
    left_out: int = 0

    def choices(self) -> list[str]:
        """What the reading chose, in sentences for the user."""
        taken = [f"{field} from {' and '.join(names)}" for field, names in self.columns.items()]
        sentences = [f"Took {', '.join(taken)}."] if taken else []
        if self.left_out:
            sentences.append(f"Other files and templates left out: {self.left_out:,}.")
        return sentences


class Row(NamedTuple):
    """A post's fields as a reader found them, not yet checked.

    `place` is a line number, or words such as "item 3" where the parser gives no lines.
    The field `folders` lists the folders that the post is in, which become tags or clues.
    The field `evidence` has pairs of a name and whatever the file holds for it, which become clues.
    The field `id_scope` says where an `id` is unique. The default is `IdScope.EVERYWHERE`.
    """

    place: int | str
    fields: dict[str, Any]


def tidy_row(place: int | str, **fields: Any) -> Row:
    """A row without what the file's layout or the system that saved it left in its texts."""
    for name, value in fields.items():
        if isinstance(value, str):
            value = value.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").strip()
            value = value if name == "url" else normalize("NFC", value)
            fields[name] = " ".join(value.split()) if name == "title" else value
        elif isinstance(value, list):
            fields[name] = [normalize("NFC", t) if isinstance(t, str) else t for t in value]
    return Row(place, fields)


def skip(place: int | str, reason: str) -> Skipped:
    return Skipped(place, reason) if isinstance(place, int) else Skipped(0, f"{place}: {reason}")


def paragraphs(*texts: object) -> str:
    """The distinct texts among these, as one."""
    return "\n\n".join(dict.fromkeys(t.strip() for t in texts if isinstance(t, str) and t.strip()))


def doi_url(doi: str) -> str:
    doi = doi.strip()
    return f"https://doi.org/{doi}" if doi and "://" not in doi else doi


def text_fields(text: str) -> dict[str, str]:
    """A text that comes without a title: a short one serves as the title."""
    return {"title" if len(text) <= 300 else "text": text}
