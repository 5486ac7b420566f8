"""linkding's REST API."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from tagrec.services import paging
from tagrec.services.client import Fields, Shape
from tagrec.services.service import Entry, Item, Service, Spellings, Tag, changed, digest

PAGE_SIZE = 1_000

_TAG_LENGTH = 64
_BOOKMARK: Shape = {"id": int, "url": str, "title": str, "description": str, "tag_names": list}
_TAG: Shape = {"id": int, "name": str}


class Linkding(Service):
    name = "linkding"
    caution = "linkding runs your auto-tagging rules on each write. Undo leaves their tags."
    _listed: dict[str, Item]

    def entries(self) -> list[Entry]:
        self._drop_cached("_spellings")
        # `modified_since` would be quicker, but it shows neither deletions nor tags that were
        # renamed, merged or deleted: those leave the bookmarks' dates as they were.
        items = (
            self._item(bookmark)
            for path in ("bookmarks", "bookmarks/archived")
            for bookmark in paging.by_offset(
                self.client, path, _BOOKMARK, PAGE_SIZE, "date_added", sort="added_asc"
            )
        )
        self._listed = {item.id: item for item in items}
        return [item.entry() for item in self._listed.values()]

    def items(self, ids: Sequence[str]) -> Iterator[Item]:
        return (self._listed[id] for id in ids if id in self._listed)

    def stamp(self) -> str:
        return digest(self.client.call("GET", "bookmarks", limit=1, sort="modified_desc"))

    def accepts(self, item: Item, tag: str, *, create: bool) -> tuple[Tag, ...]:
        # A comma would make two tags, and the server turns spaces into hyphens.
        if "," in tag or len(tag) > _TAG_LENGTH:
            return ()
        return self._spellings.of(tag.replace(" ", "-"), create=create)

    def retag(self, item: Item, add: Sequence[Tag], remove: Sequence[Tag]) -> list[Tag]:
        names = [tag.name for tag in changed(item, add, remove)]
        reply = self.client.call("PATCH", f"bookmarks/{self._key(item.id)}", {"tag_names": names})
        # The user's auto-tagging rules run on every change, so there may be more than were sent.
        return [*self._item(self.client.checked(reply, _BOOKMARK)).tags]

    def _read(self, key: str) -> Item:
        reply = self.client.call("GET", f"bookmarks/{key}")
        return self._item(self.client.checked(reply, _BOOKMARK))

    @cached_property
    def _spellings(self) -> Spellings:
        tags = paging.by_offset(self.client, "tags", _TAG, PAGE_SIZE)
        return Spellings(tag["name"] for tag in tags)

    def _item(self, bookmark: Fields) -> Item:
        # Old versions keep what they found on the page apart from what the user typed.
        description = bookmark["description"] or bookmark.get("website_description")
        fields = {
            "title": bookmark["title"] or bookmark.get("website_title"),
            "text": "\n\n".join(filter(None, [description, bookmark.get("notes")])),
            "url": bookmark["url"],
            "user": self.user,
            "time": bookmark.get("date_added"),
        }
        tags = map(Tag, sorted(bookmark["tag_names"]))
        return Item(f"{self.id_prefix}{bookmark['id']}", fields, (*tags,))
