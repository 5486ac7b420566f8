"""paperless-ngx's REST API. The fields used are the same in all its versions, so none is named."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from tagrec import limits
from tagrec.batching import batches
from tagrec.post import fold
from tagrec.services.client import Shape
from tagrec.services.service import Entry, Fields, Service, digest

PAGE_SIZE = 1_000

_DOCUMENTS_PER_CALL = 100
_TAG_LENGTH = 128
_NEVER_MATCH = 0
_LISTED: Shape = {"id": int, "title": str, "tags": list, "modified": str}
_DOCUMENT: Shape = {"id": int, "title": str, "tags": list, "content": str, "added": str}
_TAG: Shape = {"id": int, "name": str, "is_inbox_tag": bool, "matching_algorithm": int}


class Paperless(Service):
    name = "paperless"

    def entries(self) -> list[Entry]:
        documents = list(self._documents(_LISTED))
        # Read after the documents, so that every tag on them is among these.
        self._forget_tags()
        inbox = {number for number, tag in self._tags.items() if tag["is_inbox_tag"]}
        entries = []
        for document in documents:
            tags, reviewed = self._names(document), inbox.isdisjoint(document["tags"])
            # Bulk edits and renamed tags leave `modified` as it was.
            version = digest([document["modified"], document["title"], tags, reviewed])
            entries.append(Entry(f"{self.prefix}{document['id']}", version, bool(tags), reviewed))
        return entries

    def items(self, ids: Sequence[str]) -> Iterator[Fields]:
        for batch in batches(ids, _DOCUMENTS_PER_CALL):
            numbers = (str(self._number(id)) for id in batch)
            yield from map(self._item, self._documents(_DOCUMENT, id__in=",".join(numbers)))

    def accepts(self, tag: str, *, create: bool) -> tuple[str, ...]:
        if not (known := self._by_name.get(fold(tag))):
            return (tag,) if create and len(tag) <= _TAG_LENGTH else ()
        if known["is_inbox_tag"] or known["matching_algorithm"] == _NEVER_MATCH:
            return ()
        # The server adds a tag's ancestors with it.
        names: list[str] = []
        while known and known["name"] not in names:
            names.append(known["name"])
            known = self._tags.get(known.get("parent", 0))
        return tuple(names)

    def retag(self, item: Fields, add: Sequence[str] = (), remove: Sequence[str] = ()) -> list[str]:
        for name in add:
            if fold(name) not in self._by_name:
                tag = self.client.checked(self.client.call("POST", "tags", {"name": name}), _TAG)
                self._tags[tag["id"]] = self._by_name[fold(name)] = tag
        removed = set(map(fold, remove))
        changes = {
            "add_tags": [self._by_name[fold(name)]["id"] for name in add],
            "remove_tags": [n for n, tag in self._tags.items() if fold(tag["name"]) in removed],
        }
        # Unlike PATCH, this leaves every other tag alone, those hidden from this user included.
        self.client.call(
            "POST",
            "documents/bulk_edit",
            {
                "documents": [self._number(item["id"])],
                "method": "modify_tags",
                "parameters": changes,
            },
        )
        return [*(tag for tag in item["tags"] if fold(tag) not in removed), *add]

    def _read(self, number: int) -> Fields:
        reply = self.client.call("GET", f"documents/{number}", fields=",".join(_DOCUMENT))
        return self._item(self.client.checked(reply, _DOCUMENT))

    def _documents(self, shape: Shape, **query: str) -> Iterator[Fields]:
        return self.client.listing(
            "documents", shape, _page, fields=",".join(shape), ordering="id", **query
        )

    @cached_property
    def _tags(self) -> dict[int, Fields]:
        return {tag["id"]: tag for tag in self.client.listing("tags", _TAG, _page)}

    @cached_property
    def _by_name(self) -> dict[str, Fields]:
        return {fold(tag["name"]): tag for tag in self._tags.values()}

    def _forget_tags(self) -> None:
        vars(self).pop("_tags", None)
        vars(self).pop("_by_name", None)

    def _names(self, document: Fields) -> list[str]:
        """An inbox tag is a marker and is left out. One that this user may not see has no name."""
        hidden = {"name": "", "is_inbox_tag": False}
        tags = (self._tags.get(number, hidden) for number in document["tags"])
        return sorted(str(tag["name"]) for tag in tags if not tag["is_inbox_tag"])

    def _item(self, document: Fields) -> Fields:
        return {
            "id": f"{self.prefix}{document['id']}",
            "title": document["title"],
            "tags": self._names(document),
            "text": document["content"][: limits.TEXT_LENGTH],
            "user": self.user,
            "time": document["added"],
        }


def _page(received: int) -> dict[str, int]:
    return {"page_size": PAGE_SIZE, "page": -(-received // PAGE_SIZE) + 1}
