"""A post: one bookmark, paper, question or document, with the tags that its owner gave it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import orjson
from xxhash import xxh3_64_hexdigest

from tagrec import limits
from tagrec.errors import InputError, LimitError

FIELDS = ("title", "tags", "text", "url", "user", "resource", "time", "clues")
"""All but the id."""

Clues = tuple[tuple[str, str], ...]
"""Names and values, such as ("author", "Lovelace"), in order of name. A name may repeat."""

_LONGEST = {
    "id": limits.ID_LENGTH,
    "title": limits.TITLE_LENGTH,
    "text": limits.TEXT_LENGTH,
    "url": limits.URL_LENGTH,
    "user": limits.ID_LENGTH,
    "resource": limits.ID_LENGTH,
}.items()
_is_folded_word = re.compile(rf"[!-@\[-~]{{1,{limits.TAG_LENGTH}}}").fullmatch  # as most tags are


def fold(text: str) -> str:
    """The form in which tags are compared: no letter case, Unicode form or extra spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())
    return " ".join(text.lower().split())


@dataclass(frozen=True, slots=True)
class Post:
    """Every field is optional. `from_json` checks them; a post made by hand is checked on use."""

    id: str = ""
    title: str = ""
    tags: tuple[str, ...] = ()
    text: str = ""
    url: str = ""
    user: str = ""
    resource: str = ""
    time: datetime | None = None
    clues: Clues = ()
    _is_checked: bool = field(default=False, init=False, repr=False, compare=False)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Post":
        """Check and tidy a post's fields. Keys that a post does not have are ignored."""
        if not isinstance(fields, (dict, Mapping)):
            raise InputError('A post must be an object, like {"title": "...", "tags": ["..."]}.')
        get, texts = fields.get, []
        for name, longest in _LONGEST:
            value = get(name, "")
            is_plain = type(value) is str and len(value) <= longest and value.isascii()
            texts.append(value if is_plain else _text(name, value, longest))
        post_id, title, text, url, user, resource = texts
        tags, time, clues = distinct(get("tags")), _time(get("time")), checked_clues(get("clues"))
        post = cls(post_id, title, tags, text, url, user, resource, time, clues)
        object.__setattr__(post, "_is_checked", True)
        return post

    def with_tags(self, tags: tuple[str, ...]) -> "Post":
        """As `dataclasses.replace` does, in a third of the time."""
        return Post(
            self.id, self.title, tags, self.text, self.url, self.user, self.resource, self.time,
            self.clues,
        )  # fmt: skip

    def with_id(self, post_id: str) -> "Post":
        if post_id == self.id:
            return self
        return Post(
            post_id, self.title, self.tags, self.text, self.url, self.user, self.resource,
            self.time, self.clues,
        )  # fmt: skip

    def with_clues(self, clues: Mapping[str, Any]) -> "Post":
        """With these names' values in place of its own. A name with no values is removed."""
        names = {*map(fold, clues)}
        others = [clue for clue in self.clues if clue[0] not in names]
        return replace(self, clues=checked_clues((*others, *clues.items())))

    def without_clues(self) -> "Post":
        return replace(self, clues=()) if self.clues else self

    def clues_by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for name, value in self.clues:
            by_name.setdefault(name, []).append(value)
        return by_name

    def filled(self, names: Iterable[str], other: "Post") -> "Post":
        """With these fields from another post, where that has them."""
        taken = {name: getattr(other, name) for name in names if getattr(other, name)}
        return replace(self, **taken) if taken else self

    def to_json(self) -> dict[str, Any]:
        """The fields that are set, and always `tags`."""
        fields: dict[str, Any] = {"id": self.id, "title": self.title, "tags": list(self.tags)}
        if not self.id:
            del fields["id"]
        if not self.title:
            del fields["title"]
        for name in ("text", "url", "user", "resource"):
            if value := getattr(self, name):
                fields[name] = value
        if self.time:
            fields["time"] = self.time.isoformat().replace("+00:00", "Z")
        if self.clues:
            fields["clues"] = self.clues_by_name()
        return fields

    def dumps(self) -> bytes:
        return orjson.dumps(self.to_json())

    @classmethod
    def loads(cls, stored: bytes | str) -> "Post":
        """The reverse of `dumps`, with no checks."""
        fields = orjson.loads(stored)
        fields["tags"] = tuple(fields["tags"])
        if "time" in fields:
            fields["time"] = datetime.fromisoformat(fields["time"])
        if clues := fields.get("clues"):
            fields["clues"] = tuple([(name, value) for name in clues for value in clues[name]])
        return cls(**fields)

    def version(self) -> str:
        """Changes whenever the post does."""
        return xxh3_64_hexdigest(self.dumps())

    def natural_id(self) -> str:
        """The id that a new post gets if it came without one, and if no other has it."""
        address = self.resource or self.url
        identity = [self.user, address] if address else [self.user, self.title, self.text]
        return xxh3_64_hexdigest(orjson.dumps(identity))


def as_post(post: Post | Mapping[str, Any]) -> Post:
    if not isinstance(post, Post):
        return Post.from_json(post)
    if post._is_checked:
        return post
    return Post.from_json({name: getattr(post, name) for name in Post.__match_args__})


def _text(name: str, value: object, longest: int) -> str:
    if not isinstance(value, str):
        if value is None:
            return ""
        if isinstance(value, bool) or not isinstance(value, int):
            raise InputError(f"A post's {name} must be text, not {type(value).__name__}.")
        value = str(value)
    if len(value) > longest:
        raise LimitError(
            f"A post's {name} has {len(value):,} characters; the limit is {longest:,}."
        )
    # Half a surrogate pair, as left by a title cut inside an emoji, cannot be stored.
    return value if value.isascii() else value.encode(errors="replace").decode()


def distinct(value: Any) -> tuple[str, ...]:
    """Checked tags, each in the first of its spellings."""
    if value is None:
        return ()
    if type(value) is not list and (
        isinstance(value, str | Mapping) or not isinstance(value, Iterable)
    ):
        raise InputError('A post\'s tags must be a list, like ["bread", "baking"].')
    spellings: dict[str, str] = {}
    for tag in value:
        if type(tag) is str and _is_folded_word(tag):
            spellings.setdefault(tag, tag)
        elif spelling := " ".join(_text("tag", tag, limits.TAG_LENGTH).split()):
            spellings.setdefault(fold(spelling), spelling)
    if len(spellings) > limits.TAGS_PER_POST:
        raise LimitError(
            f"A post has {len(spellings):,} tags; the limit is {limits.TAGS_PER_POST}."
        )
    return tuple(spellings.values())


def checked_clues(given: Any) -> Clues:
    """From a mapping, or a tuple of pairs, that gives each name a value or a list of them.

    Names are folded, and values compared, as tags are.
    """
    if given is None or given == ():
        return ()
    pairs = (*given.items(),) if isinstance(given, Mapping) else given
    if type(pairs) is not tuple or not all(type(p) is tuple and len(p) == 2 for p in pairs):
        raise InputError('A post\'s clues must be an object, like {"author": ["Lovelace"]}.')
    clues: dict[str, tuple[str, str]] = {}
    for written, values in pairs:
        name = _clue_text(fold(_clue_text(written)))  # Folding can make it longer.
        for value in map(_clue_text, values if isinstance(values, list | tuple) else [values]):
            if name and value:
                clues.setdefault(clue_key((name, value)), (name, value))
    if len(clues) > limits.CLUES_PER_POST:
        raise LimitError(f"A post has {len(clues):,} clues; the limit is {limits.CLUES_PER_POST}.")
    return tuple(sorted(clues.values(), key=itemgetter(0)))


def united_clues(*each: Iterable[tuple[str, str]]) -> Clues:
    """Checked clues as those of one post. Past the limit, the last are left out."""
    clues: dict[str, tuple[str, str]] = {}
    for clue in chain(*each):
        clues.setdefault(clue_key(clue), clue)
    return tuple(sorted(islice(clues.values(), limits.CLUES_PER_POST), key=itemgetter(0)))


def clues_from(pairs: Iterable[str]) -> Clues:
    """The clues of texts such as author=Lovelace."""
    parts = [pair.partition("=") for pair in pairs]
    if not all(name and mark for name, mark, _ in parts):
        raise InputError("Give a clue as NAME=VALUE, like author=Lovelace.")
    return checked_clues(tuple((name, value) for name, _, value in parts))


def clue_key(clue: tuple[str, str]) -> str:
    """The form in which clues are compared, and the key of their nodes."""
    return f"{clue[0]}: {fold(clue[1])}"


def _clue_text(value: object) -> str:
    return " ".join(_text("clue", value, limits.CLUE_LENGTH).split())


def _time(value: Any) -> datetime | None:
    """A time in UTC, from ISO 8601 or seconds since 1970. One without a zone is taken as UTC."""
    if value is None or value == "":
        return None
    try:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return datetime.fromtimestamp(value, UTC)
        time = value if isinstance(value, datetime) else datetime.fromisoformat(value)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, TypeError, OverflowError, OSError):
        raise InputError(
            f"A post's time must look like 2024-05-31T09:30:00Z, not {str(value)[:40]!r}."
        ) from None
