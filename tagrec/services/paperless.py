"""paperless-ngx's REST API. The fields used are the same in all its versions, so none is named."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from tagrec import limits
from tagrec.batching import batches
from tagrec.errors import NotFoundError
from tagrec.services import paging
from tagrec.services.client import Fields, RefusedError, Shape
from tagrec.services.paperless_tags import TagTree
from tagrec.services.service import Entry, Item, Service, Tag, changed, digest

PAGE_SIZE = 100

# Names can tie, and no other order is offered, so lists of names are read in the largest pages.
_ALL_AT_ONCE = 100_000
_TAG_LENGTH = 128
_NEVER_MATCH = 0
_CLUES = ("correspondent", "document_type")
_DOCUMENT: Shape = {"id": int, "title": str, "tags": list, "content": str, "added": str}
_FIELDS = ",".join([*_DOCUMENT, *_CLUES, "owner"])
_NAMED: Shape = {"id": int, "name": str}
_TAG: Shape = {**_NAMED, "is_inbox_tag": bool, "matching_algorithm": int}


class Paperless(Service):
    name = "paperless"
    caution = (
        'Each write runs your paperless-ngx workflows for "document updated", and moves the file '
        "if its name or storage path holds tags. Undo takes back only the tags."
    )

    def __init__(self, address: str, token: str, user: str = "") -> None:
        super().__init__(address, token, user)
        # How many documents of each owner have each tag.
        self._uses = Counter[tuple[int | None, int]]()

    def entries(self) -> list[Entry]:
        # Reprocessing, bulk edits and renamed tags all leave `modified` as it was, so everything
        # is compared. Of the text, only a digest is kept.
        documents = [{**row, "content": digest(row["content"])} for row in self._documents()]
        # Read after the documents, so that every name on them is among these.
        self._drop_cached("_tags", "_clue_names")
        self._uses = Counter((row.get("owner"), tag) for row in documents for tag in row["tags"])
        return [self._item(document).entry() for document in documents]

    def items(self, ids: Sequence[str]) -> Iterator[Item]:
        for batch in batches(ids, PAGE_SIZE):
            yield from map(self._item, self._documents(id__in=",".join(map(self._key, batch))))

    def stamp(self) -> str:
        latest = {"ordering": "-modified", "fields": "id,modified", "page_size": 1}
        return digest(self.client.call("GET", "documents", **latest))

    def accepts(self, item: Item, tag: str, *, create: bool) -> tuple[Tag, ...]:
        if not (known := self._meant(item, tag)):
            # The new tag would be this user's, and so hidden from any other owner.
            is_mine = self._me is None or item.context in (None, self._me)
            return (Tag(tag),) if create and is_mine and len(tag) <= _TAG_LENGTH else ()
        itself, *above = map(self._tags.tag, self._tags.lineage(known["id"]))
        tags = (itself, *(each for each in above if each not in item.tags))
        return tags if all(each.own and each.name for each in tags) else ()

    def may_guess(self, tag: Tag) -> bool:
        row = self._tags.visible.get(tag.number or 0, {})
        return row.get("matching_algorithm") != _NEVER_MATCH

    def obstacle(self, item: Item, add: Sequence[Tag], remove: Sequence[Tag]) -> str:
        before, added, removed = map(_numbers, (item.tags, add, remove))
        after = self._tags.edited(before, added, removed)
        is_exact = after == (before - removed) | added
        if is_exact and self._tags.edited(after, removed, added) == before:
            return ""
        return "Its tags are nested so that others would come or go too. Change them by hand."

    def retag(self, item: Item, add: Sequence[Tag], remove: Sequence[Tag]) -> list[Tag]:
        add = [self._existing(item, tag) for tag in add]
        changes = {"add_tags": sorted(_numbers(add)), "remove_tags": sorted(_numbers(remove))}
        # Unlike PATCH, this leaves every other tag alone, those hidden from this user included.
        edit = {"documents": [int(self._key(item.id))], "method": "modify_tags"}
        self.client.call("POST", "documents/bulk_edit", {**edit, "parameters": changes})
        return changed(item, add, remove)

    def _meant(self, item: Item, name: str) -> Fields | None:
        """Of the tags of this name, the one that the document's owner would pick, if any."""
        owner = self._me if item.context is None else item.context

        def merit(row: Fields) -> tuple[bool, bool, int, bool, bool]:
            return (
                any(tag.number == row["id"] for tag in item.tags),
                row.get("owner") == owner,
                self._uses[item.context, row["id"]],
                row.get("owner") is None,
                row["name"] == name,
            )

        # An administrator sees the private tags of every user. Anyone else sees only shared ones.
        fit = [row for row in self._tags.named(name) if any(merit(row)[:-1]) or self._me is None]
        return max(fit, key=merit, default=None)

    def _existing(self, item: Item, tag: Tag) -> Tag:
        """It may be new, or have been deleted after a merge that is now undone."""
        if tag.number in self._tags.visible:
            return tag
        row = self._meant(item, tag.name)
        if not row or any(each.number == row["id"] for each in item.tags):
            row = self.client.checked(self.client.call("POST", "tags", {"name": tag.name}), _TAG)
            self._tags.add(row)
        return self._tags.tag(row["id"])

    def _read(self, key: str) -> Item:
        reply = self.client.call("GET", f"documents/{key}", fields=_FIELDS)
        return self._item(self.client.checked(reply, _DOCUMENT))

    def _documents(self, **query: str) -> Iterator[Fields]:
        choices = {"page_size": PAGE_SIZE, "fields": _FIELDS, "ordering": "id", **query}
        return paging.by_number(self.client, "documents", _DOCUMENT, **choices)

    @cached_property
    def _tags(self) -> TagTree:
        return TagTree(paging.by_number(self.client, "tags", _TAG, page_size=_ALL_AT_ONCE))

    @cached_property
    def _clue_names(self) -> dict[tuple[str, int], str]:
        """Those that this user may see."""
        names: dict[tuple[str, int], str] = {}
        for clue in _CLUES:
            with suppress(RefusedError, NotFoundError):
                rows = paging.by_number(self.client, f"{clue}s", _NAMED, page_size=_ALL_AT_ONCE)
                names |= {(clue, row["id"]): row["name"] for row in rows}
        return names

    @cached_property
    def _me(self) -> int | None:
        """The token's user. One who may not ask is no administrator."""
        try:
            reply = self.client.call("GET", "ui_settings")
        except (RefusedError, NotFoundError):
            return None
        return int(self.client.checked(reply.get("user"), {"id": int})["id"])

    def _item(self, document: Fields) -> Item:
        tags = tuple(map(self._tags.tag, sorted(document["tags"])))
        named = (clue for clue in _CLUES if document.get(clue))
        fields = {
            "title": document["title"],
            "text": document["content"][: limits.TEXT_LENGTH],
            "user": self.user,
            "time": document["added"],
        }
        evidence = [(c.replace("_", " "), self._clue_names.get((c, document[c]))) for c in named]
        id, reviewed = f"{self.id_prefix}{document['id']}", all(tag.own for tag in tags)
        return Item(id, fields, tags, evidence, reviewed, context=document.get("owner"))


def _numbers(tags: Iterable[Tag]) -> set[int]:
    return {tag.number for tag in tags if tag.number is not None}
