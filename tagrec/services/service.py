"""What `sync` and `apply` need from a server."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self
from urllib.parse import quote

import orjson
from xxhash import xxh3_64_hexdigest

from tagrec.analysis.found_clues import clues_of
from tagrec.errors import NotFoundError
from tagrec.post import fold
from tagrec.services.client import Client, Fields


class Entry(NamedTuple):
    """An item, as far as a listing tells."""

    id: str
    # Changes whenever the item's post would.
    version: str
    # None where the listing does not show tags.
    tagged: bool | None = None


class Tag(NamedTuple):
    """A tag as it stands on an item."""

    name: str
    # False for a marker, and for what a program attached. Those are never learnt.
    own: bool = True
    # Where a name is not enough to tell which tag it is.
    number: int | None = None


class Item(NamedTuple):
    id: str
    # The unchecked fields of its post, but for the id, the tags and the clues.
    fields: Fields
    tags: tuple[Tag, ...]
    # Names, each with whatever the server holds for it, which become its clues.
    evidence: Sequence[tuple[str, Any]] = ()
    # False while nobody has looked at its tags.
    reviewed: bool = True
    # False while the server is still filling it in.
    ready: bool = True
    # Whatever else the service needs to change it.
    context: Any = None

    @property
    def names(self) -> list[str]:
        return sorted(tag.name for tag in self.tags if tag.own)

    def to_json(self) -> Fields:
        clues = clues_of(self.evidence)
        return {"id": self.id, **self.fields, "tags": self.names, "clues": clues}

    def entry(self) -> Entry:
        return Entry(self.id, digest([self.to_json(), self.reviewed]), bool(self.names))


class Spellings:
    """A server's tag names. Of several that differ only in case, the first is the usual one."""

    def __init__(self, names: Iterable[str]) -> None:
        self._all = dict.fromkeys(names)
        self._usual = {fold(name): name for name in reversed(self._all)}

    def of(self, tag: str, *, create: bool) -> tuple[Tag, ...]:
        name = tag if tag in self._all else self._usual.get(fold(tag), tag if create else "")
        return (Tag(name),) if name else ()


class Service(ABC):
    """One account on one server."""

    name: str
    example = "https://host/path"
    # What a write sets off on the server, for the preview to tell.
    caution = ""
    _route = "/api/{}/"
    _token_kind = "Token"

    def __init__(self, address: str, token: str, user: str = "") -> None:
        self.client = Client(address, token, self._route, self._token_kind)
        self.user = user
        account = f"{quote(user, safe='')}@" if user else ""
        # No scheme, so that a move to HTTPS keeps the ids. No address can hold the "#", so no
        # source's prefix begins with another's.
        self.prefix = f"{self.name}:{account}{self.client.address.partition('://')[2]}#"
        self.id_prefix = self.prefix

    @abstractmethod
    def entries(self) -> list[Entry]:
        """Every item, or an error: never a part of them. Tag names are then read anew."""

    @abstractmethod
    def items(self, ids: Sequence[str]) -> Iterator[Item]:
        """These items of the last listing, but for any that have gone since."""

    @abstractmethod
    def stamp(self) -> str:
        """A mark that costs one small call, and changes at least when an item arrives."""

    @abstractmethod
    def _read(self, key: str) -> Item | None: ...

    @abstractmethod
    def accepts(self, item: Item, tag: str, *, create: bool) -> tuple[Tag, ...]:
        """This tag as the server has it, and then any that come with it. None if it is unfit."""

    @abstractmethod
    def retag(self, item: Item, add: Sequence[Tag], remove: Sequence[Tag]) -> list[Tag]:
        """Change the tags of an item that was just read, and give those it has now."""

    def may_guess(self, tag: Tag) -> bool:
        """False for a tag that the user wants to give by hand only."""
        return True

    def obstacle(self, item: Item, add: Sequence[Tag], remove: Sequence[Tag]) -> str:
        """Why this change could not be made exactly, or not be undone."""
        return ""

    def read(self, id: str) -> Item | None:
        """The item as it is at this moment, or None if it is gone."""
        try:
            return self._read(self._key(id))
        except NotFoundError:
            return None

    def _key(self, id: str) -> str:
        """The server's own id, fit for a path."""
        return quote(id.removeprefix(self.id_prefix), safe="")

    def _drop_cached(self, *names: str) -> None:
        for name in names:
            vars(self).pop(name, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()


def changed(item: Item, add: Sequence[Tag], remove: Sequence[Tag]) -> list[Tag]:
    return [*(tag for tag in item.tags if tag not in remove), *add]


def digest(value: object) -> str:
    return xxh3_64_hexdigest(orjson.dumps(value))
