"""Zotero's web API, for one user's or group's library."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

from tagrec import formats
from tagrec.batching import batches
from tagrec.errors import InputError
from tagrec.services.client import Fields, OutdatedError, Shape
from tagrec.services.service import Entry, Item, Service, Spellings, Tag, changed, digest

if TYPE_CHECKING:
    from tagrec.services._pyzotero import Library

PAGE_SIZE = 50

_AUTOMATIC = 1
_ITEM: Shape = {"key": str, "version": int, "tags": list}
_COLLECTION: Shape = {"key": str, "name": str}
# A case, a statute and an e-mail have a title by another name.
_TITLES = ("title", "caseName", "nameOfAct", "subject")
_JOURNALS = ("publicationTitle", "proceedingsTitle", "bookTitle", "blogTitle", "websiteTitle")


class Zotero(Service):
    name = "zotero"
    example = "https://api.zotero.org/users/123"
    _route = "/{}"
    _token_kind = "Bearer"

    def __init__(self, address: str, token: str, user: str = "") -> None:
        super().__init__(address, token, user)
        if not (library := re.search(r"/(user|group)s/(\d+)$", self.client.address)):
            raise InputError(
                f"Give the library's address like {self.example}, or with /groups/ for a group. "
                "Your user ID is on Zotero's page of API keys."
            )
        self._kind, self._number = library.groups()
        # As in Zotero's CSV, so that a library that was learnt from an export keeps its posts.
        self.id_prefix = "zotero:"

    def entries(self) -> list[Entry]:
        versions = self._versions("top")
        self._drop_cached("_spellings", "_collections")
        # Renaming a collection leaves the versions of its items as they were.
        names = digest(sorted(self._collections.items()))
        return [Entry(self.id_prefix + key, f"{each} {names}") for key, each in versions.items()]

    def items(self, ids: Sequence[str]) -> Iterator[Item]:
        rows = self._objects("items", "itemKey", map(self._key, ids), _ITEM)
        return filter(None, map(self._item, rows))

    def stamp(self) -> str:
        self._call("top", format="versions", limit=1)
        return str(self._library.request.headers.get("Last-Modified-Version"))

    def accepts(self, item: Item, tag: str, *, create: bool) -> tuple[Tag, ...]:
        return self._spellings.of(tag, create=create)

    def retag(self, item: Item, add: Sequence[Tag], remove: Sequence[Tag]) -> list[Tag]:
        tags = changed(item, add, remove)
        sent = [{"tag": t.name} if t.own else {"tag": t.name, "type": _AUTOMATIC} for t in tags]
        try:
            change = {"key": self._key(item.id), "version": item.context, "tags": sent}
            self._call("update_item", change)
        except OutdatedError:
            # A write whose reply was lost is sent again, and then meets its own result.
            if not (now := self.read(item.id)) or {*now.tags} != {*tags}:
                raise
        return tags

    def _read(self, key: str) -> Item | None:
        return self._item(self._data(self._call("item", key), _ITEM))

    @cached_property
    def _library(self) -> "Library":
        from tagrec.services._pyzotero import Library

        return Library(self.client, self._kind, self._number)

    @cached_property
    def _spellings(self) -> Spellings:
        names: dict[str, None] = {}
        for start in count(0, 2 * PAGE_SIZE):
            known = len(names)
            page = self._call("tags", start=start, limit=2 * PAGE_SIZE, sort="title")
            names |= dict.fromkeys(page)
            if len(page) < 2 * PAGE_SIZE or len(names) == known:
                break
        return Spellings(names)

    @cached_property
    def _collections(self) -> dict[str, str]:
        keys = self._versions("collections")
        rows = self._objects("collections", "collectionKey", keys, _COLLECTION)
        return {row["key"]: row["name"] for row in rows}

    def _call(self, method: str, *arguments: object, **query: object) -> Any:
        try:
            return getattr(self._library, method)(*arguments, **query)
        except (ValueError, KeyError, TypeError):  # from pyzotero's reading of the reply
            raise self.client.not_json() from None

    def _versions(self, method: str) -> Fields:
        """By key. They come in one reply however many there are."""
        versions = self.client.checked(self._call(method, format="versions", limit=None), {})
        return self.client.checked(versions, dict.fromkeys(versions, int))

    def _objects(self, method: str, by: str, keys: Iterable[str], shape: Shape) -> Iterator[Fields]:
        for batch in batches([*keys], PAGE_SIZE):
            yield from (
                self._data(row, shape) for row in self._call(method, **{by: ",".join(batch)})
            )

    def _data(self, row: object, shape: Shape) -> Fields:
        return self.client.checked(self.client.checked(row, {"data": dict})["data"], shape)

    def _item(self, data: Fields) -> Item | None:
        """None for one that is in the bin, or has become another's note or attachment."""
        if data.get("deleted") or data.get("parentItem"):
            return None
        fields = {
            "title": _first(data, _TITLES),
            "text": formats.plain_if_html(_first(data, ("abstractNote", "note"))),
            "url": data.get("url") or formats.doi_url(data.get("DOI", "")),
            "user": self.user,
            "time": data.get("dateAdded"),
        }
        rows = (self.client.checked(tag, {"tag": str}) for tag in data["tags"])
        tags = tuple(Tag(row["tag"], row.get("type") != _AUTOMATIC) for row in rows)
        evidence = [
            ("author", data.get("creators")),
            ("journal", _first(data, _JOURNALS)),
            ("publisher", data.get("publisher")),
            ("folder", [self._collections.get(key) for key in data.get("collections", ())]),
            ("keyword", [tag.name for tag in tags if not tag.own]),
        ]
        return Item(self.id_prefix + data["key"], fields, tags, evidence, context=data["version"])


def _first(data: Fields, names: Sequence[str]) -> str:
    return next(filter(None, map(data.get, names)), "")
