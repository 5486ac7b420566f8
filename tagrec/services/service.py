"""What `sync` and `apply` need from a server."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self
from urllib.parse import quote

import orjson
from xxhash import xxh3_64_hexdigest

from tagrec.errors import NotFoundError
from tagrec.services.client import Client

Fields = dict[str, Any]


class Entry(NamedTuple):
    """An item, as far as a listing tells."""

    id: str
    # Changes whenever the item's post would.
    version: str
    tagged: bool
    # False while nobody has looked at the item's tags.
    reviewed: bool = True


class Service(ABC):
    """One account on one server. Items are given as the unchecked fields of a post."""

    name: str

    def __init__(self, address: str, token: str, user: str = "") -> None:
        self.client = Client(address, token)
        self.user = user
        account = f"{quote(user, safe='')}@" if user else ""
        # No scheme, so that a move to HTTPS keeps the ids. No address can hold the "#", so no
        # source's prefix begins with another's.
        self.prefix = f"{self.name}:{account}{self.client.address.partition('://')[2]}#"

    @abstractmethod
    def entries(self) -> list[Entry]:
        """Every item, or an error: never a part of them."""

    @abstractmethod
    def items(self, ids: Sequence[str]) -> Iterator[Fields]:
        """These items of the last listing, but for any that have gone since."""

    @abstractmethod
    def _read(self, number: int) -> Fields: ...

    @abstractmethod
    def accepts(self, tag: str, *, create: bool) -> tuple[str, ...]:
        """The tags that an item gains with this one, as the server spells them, or none."""

    @abstractmethod
    def retag(self, item: Fields, add: Sequence[str] = (), remove: Sequence[str] = ()) -> list[str]:
        """Change the tags of an item that was just read, and give those it has now."""

    def read(self, id: str) -> Fields | None:
        """The item as it is at this moment, or None if it is gone."""
        try:
            return self._read(self._number(id))
        except NotFoundError:
            return None

    def _number(self, id: str) -> int:
        return int(id.removeprefix(self.prefix))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()


def digest(value: object) -> str:
    return xxh3_64_hexdigest(orjson.dumps(value))
