"""Karakeep's REST API."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from tagrec.errors import ServiceError
from tagrec.services import paging
from tagrec.services.client import Fields, RefusedError, Shape
from tagrec.services.service import Entry, Item, Service, Spellings, Tag, changed, digest

PAGE_SIZE = 100

_BOOKMARK: Shape = {"id": str, "createdAt": str, "tags": list, "content": dict}
_ATTACHED: Shape = {"name": str, "attachedBy": str}
_TAG: Shape = {"name": str}
# Older versions send each page's whole HTML unless they are told not to.
_BRIEFLY = {"includeContent": "false"}


class Karakeep(Service):
    name = "karakeep"
    caution = "Karakeep runs your rules and webhooks on each write. Undo takes back only the tags."
    _route = "/api/v1/{}"
    _token_kind = "Bearer"
    _listed: dict[str, Item]

    def entries(self) -> list[Entry]:
        self._drop_cached("_spellings")
        rows = paging.by_cursor(self.client, "bookmarks", _BOOKMARK, limit=PAGE_SIZE, **_BRIEFLY)
        self._listed = {item.id: item for item in reversed([*map(self._item, rows)])}
        return [item.entry() for item in self._listed.values()]

    def items(self, ids: Sequence[str]) -> Iterator[Item]:
        return (self._listed[id] for id in ids if id in self._listed)

    def stamp(self) -> str:
        return digest(self.client.call("GET", "bookmarks", limit=1, **_BRIEFLY))

    def accepts(self, item: Item, tag: str, *, create: bool) -> tuple[Tag, ...]:
        # The server drops every "#" that a name starts with.
        return self._spellings.of(tag.lstrip("# "), create=create)

    def retag(self, item: Item, add: Sequence[Tag], remove: Sequence[Tag]) -> list[Tag]:
        """To pass between the AI and the user, a tag must be taken off and put on again.

        In this order, a change that is cut short leaves the user's earlier tags in place.
        """
        passed = {tag.name for tag in add} & {tag.name for tag in remove}
        steps = [
            ("POST", [tag for tag in add if tag.name not in passed]),
            ("DELETE", [tag for tag in remove if tag.name in passed]),
            ("POST", [tag for tag in add if tag.name in passed]),
            ("DELETE", [tag for tag in remove if tag.name not in passed]),
        ]
        for done, (method, tags) in enumerate(step for step in steps if step[1]):
            named = [{"tagName": t.name, "attachedBy": "human" if t.own else "ai"} for t in tags]
            try:
                self.client.call(method, f"bookmarks/{self._key(item.id)}/tags", {"tags": named})
            except RefusedError as error:
                # A refusal would be taken to mean that nothing has changed.
                raise ServiceError(str(error)) if done else error from None
        return changed(item, add, remove)

    def _read(self, key: str) -> Item:
        reply = self.client.call("GET", f"bookmarks/{key}", **_BRIEFLY)
        return self._item(self.client.checked(reply, _BOOKMARK))

    @cached_property
    def _spellings(self) -> Spellings:
        """With no limit they come in one page. The user's spellings go before the AI's."""
        rows = sorted(paging.by_cursor(self.client, "tags", _TAG), key=_uses_by_hand, reverse=True)
        return Spellings(row["name"] for row in rows)

    def _item(self, bookmark: Fields) -> Item:
        content = bookmark["content"]
        texts = [content.get("description"), content.get("text"), bookmark.get("note")]
        fields = {
            "title": bookmark.get("title") or content.get("title") or content.get("fileName"),
            "text": "\n\n".join(filter(None, texts)),
            # Several excerpts may have one `sourceUrl`, which is therefore not their address.
            "url": content.get("url"),
            "user": self.user,
            "time": bookmark["createdAt"],
        }
        evidence = [(name, content.get(name)) for name in ("author", "publisher")]
        attached = (self.client.checked(tag, _ATTACHED) for tag in bookmark["tags"])
        tags = sorted(Tag(tag["name"], tag["attachedBy"] == "human") for tag in attached)
        ready = content.get("crawlStatus") != "pending"
        return Item(f"{self.id_prefix}{bookmark['id']}", fields, (*tags,), evidence, ready=ready)


def _uses_by_hand(tag: Fields) -> int:
    return (tag.get("numBookmarksByAttachedType") or {}).get("human") or 0
