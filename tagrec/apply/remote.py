"""A linkding or paperless-ngx server as a target."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tagrec.apply.history import Applied
from tagrec.apply.target import EDITED, Edit, LeftAloneError, Outcome, Tags
from tagrec.collection.history import Kept
from tagrec.collection.imports.delivery import Delivery
from tagrec.collection.imports.matching import match
from tagrec.errors import NotFoundError
from tagrec.post import Post, fold
from tagrec.services.client import RefusedError
from tagrec.services.service import Fields, Service, digest
from tagrec.services.sync import compare, delivery_of, source_of

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


class Remote:
    def __init__(self, recommender: "Recommender", service: Service) -> None:
        self.key = service.prefix
        self.problems: list[str] = []
        self._recommender = recommender
        self._service = service
        self._items: dict[str, Fields] = {}  # by post id, as they were last read
        self._contents: dict[str, str] = {}  # as they were when the tags were chosen

    def backlog(self, *, tagged: bool = False) -> list[Post]:
        _, entries = compare(self._recommender, self._service)
        # Tags that nobody has looked at are not the user's yet, so nothing is built on them.
        wanted = [
            key for key, e in entries.items() if e.tagged == tagged and (e.reviewed or not tagged)
        ]
        items, skipped = (
            {item["id"]: item for item in self._service.items(wanted)},
            dict[str, str](),
        )
        delivery = delivery_of(self._service, items.values(), {}, skipped)
        self.problems += [f"{key}: {reason}" for key, reason in skipped.items()]
        found = match(self._recommender.store, delivery).found
        self._items = {each.post_id: items[each.item.key] for each in found}
        self._contents = {id: _content(item) for id, item in self._items.items()}
        return [each.item.post.with_id(each.post_id) for each in found]

    def current(self, ids: Collection[str]) -> dict[str, Post]:
        read = {
            id: item for id, key in self._keys(ids).items() if (item := self._service.read(key))
        }
        self._items |= read
        return {id: Post.from_json({**item, "id": id}) for id, item in read.items()}

    def delivery(self, ids: Collection[str]) -> Delivery:
        return delivery_of(self._service, (self._items[id] for id in ids), {}, {})

    def was(self, key: str) -> bool:
        return False

    def accepts(self, post: Post, tag: str, *, create: bool) -> tuple[str, ...]:
        return self._service.accepts(tag, create=create)

    def edits(self, tags: Tags, outcome: Outcome) -> Iterator[Edit]:
        for id in tags:
            yield Edit({id: self._contents[id]}, partial(self._add, id, tags[id]))

    def revert(self, applied: Mapping[str, Applied], outcome: Outcome) -> Iterator[int]:
        keys = self._keys(applied)
        for id, entry in applied.items():
            item = self._service.read(keys[id]) if id in keys else None
            if item and _content(item, entry.tags) == entry.change and _has(item, entry.tags):
                try:
                    kept = self._retag(item, remove=entry.tags)
                    outcome.done[id] = tuple(tag for tag in item["tags"] if tag not in kept)
                except LeftAloneError as error:
                    outcome.leave([id], str(error))
            yield 1

    def _keys(self, ids: Collection[str]) -> dict[str, str]:
        """The server's own ids for those of these posts that it has."""
        records = self._recommender.store.read(lambda view: view.records([*ids]))
        slot = source_of(self._service).id, ""
        origins = {id: Kept.of(records[id]).origin_at(slot) for id in ids if id in records}
        return {id: origin.key for id, origin in origins.items() if origin}

    def _add(self, id: str, tags: Sequence[str]) -> Tags:
        # Neither server has a conditional write, so the item is read at the last moment.
        item = self._service.read(self._items[id]["id"])
        if not item or _content(item) != self._contents[id]:
            raise LeftAloneError(EDITED)
        return {id: [tag for tag in self._retag(item, add=tags) if not _has(item, [tag])]}

    def _retag(self, item: Fields, **changes: Sequence[str]) -> list[str]:
        try:
            return self._service.retag(item, **changes)
        except RefusedError as error:
            raise LeftAloneError(str(error)) from None
        except NotFoundError:
            raise LeftAloneError(EDITED) from None


def _content(item: Fields, written: Sequence[str] = ()) -> str:
    """The same before tags are written and, given those, afterwards."""
    own = {*map(fold, item["tags"])} - {*map(fold, written)}
    return digest({**item, "tags": sorted(own) or None})


def _has(item: Fields, tags: Sequence[str]) -> bool:
    return {*map(fold, tags)} <= {*map(fold, item["tags"])}
