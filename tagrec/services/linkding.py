"""linkding's REST API."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from tagrec.post import fold
from tagrec.services.client import Shape
from tagrec.services.service import Entry, Fields, Service, digest

PAGE_SIZE = 1_000

_TAG_LENGTH = 64
_BOOKMARK: Shape = {"id": int, "url": str, "title": str, "description": str, "tag_names": list}
_TAG: Shape = {"id": int, "name": str}


class Linkding(Service):
    name = "linkding"
    _listed: dict[str, Fields]

    def entries(self) -> list[Entry]:
        # `modified_since` would be quicker, but it shows neither deletions nor tags that were
        # renamed, merged or deleted: those leave the bookmarks' dates as they were.
        items = [
            self._item(bookmark)
            for path in ("bookmarks", "bookmarks/archived")
            for bookmark in self.client.listing(path, _BOOKMARK, _page, sort="added_asc")
        ]
        self._listed = {item["id"]: item for item in items}
        return [Entry(id, digest(item), bool(item["tags"])) for id, item in self._listed.items()]

    def items(self, ids: Sequence[str]) -> Iterator[Fields]:
        return (self._listed[id] for id in ids)

    def accepts(self, tag: str, *, create: bool) -> tuple[str, ...]:
        # A comma would make two tags, and the server turns spaces into hyphens.
        tag = tag.replace(" ", "-")
        if "," in tag or len(tag) > _TAG_LENGTH:
            return ()
        spelling = self._spellings.get(fold(tag), tag if create else "")
        return (spelling,) if spelling else ()

    def retag(self, item: Fields, add: Sequence[str] = (), remove: Sequence[str] = ()) -> list[str]:
        removed = set(map(fold, remove))
        tags = [*(tag for tag in item["tags"] if fold(tag) not in removed), *add]
        reply = self.client.call(
            "PATCH", f"bookmarks/{self._number(item['id'])}", {"tag_names": tags}
        )
        # The user's auto-tagging rules run on every change, so there may be more than were sent.
        return list(self.client.checked(reply, _BOOKMARK)["tag_names"])

    def _read(self, number: int) -> Fields:
        reply = self.client.call("GET", f"bookmarks/{number}")
        return self._item(self.client.checked(reply, _BOOKMARK))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {fold(tag["name"]): tag["name"] for tag in self.client.listing("tags", _TAG, _page)}

    def _item(self, bookmark: Fields) -> Fields:
        # Old versions keep what they found on the page apart from what the user typed.
        description = bookmark["description"] or bookmark.get("website_description")
        return {
            "id": f"{self.prefix}{bookmark['id']}",
            "title": bookmark["title"] or bookmark.get("website_title"),
            "tags": sorted(bookmark["tag_names"]),
            "text": "\n\n".join(filter(None, [description, bookmark.get("notes")])),
            "url": bookmark["url"],
            "user": self.user,
            "time": bookmark.get("date_added"),
        }


def _page(received: int) -> dict[str, int]:
    return {"limit": PAGE_SIZE, "offset": received}
