"""A service as a target."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from tagrec.apply.history import Applied
from tagrec.apply.plan import Plan
from tagrec.apply.renames import Renames
from tagrec.apply.target import EDITED, Edit, LeftAloneError, Outcome, Tags
from tagrec.collection.history import Kept
from tagrec.collection.imports.delivery import Delivery
from tagrec.collection.imports.matching import match
from tagrec.errors import NotFoundError
from tagrec.post import Post, fold
from tagrec.services.client import OutdatedError, RefusedError
from tagrec.services.service import Item, Service, Tag, digest
from tagrec.services.sync import delivery_of, ids_of, source_of

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


class _Change(NamedTuple):
    add: list[Tag]
    remove: list[Tag]


class Remote:
    def __init__(
        self, recommender: "Recommender", service: Service, among: Sequence[Item] | None = None
    ) -> None:
        """With `among`, the backlog is taken from these items, and the service is not listed."""
        self.key = service.prefix
        self.problems: list[str] = []
        self._recommender = recommender
        self._service = service
        self._among = among
        self._items: dict[str, Item] = {}  # by post id, as they were last read
        self._planned: dict[str, Item] = {}  # as they were when the tags were chosen

    def backlog(self, *, tagged: bool = False) -> list[Post]:
        # Tags that nobody has looked at are not the user's yet, so nothing is built on them.
        items = (item for item in self._listed(tagged) if item.reviewed or not tagged)
        return self._planning([item for item in items if bool(item.names) == tagged])

    def current(self, ids: Collection[str]) -> dict[str, Post]:
        read = {id: item for id, key in self.keys(ids).items() if (item := self._service.read(key))}
        # To confirm an item's tags is to look at them.
        self._items |= {id: item._replace(reviewed=True) for id, item in read.items()}
        return {id: Post.from_json({**item.to_json(), "id": id}) for id, item in read.items()}

    def delivery(self, ids: Collection[str]) -> Delivery:
        return delivery_of(self._service, (self._items[id] for id in ids), {}, {})

    def was(self, key: str) -> bool:
        return False

    def accepts(self, post: Post, tag: str, *, create: bool) -> tuple[str, ...]:
        tags = self._service.accepts(self._planned[post.id], tag, create=create)
        return _names(tags) if tags and self._service.may_guess(tags[0]) else ()

    def edits(self, tags: Tags, outcome: Outcome) -> Iterator[Edit]:
        for id, names in tags.items():
            item = self._planned[id]
            change = self._change(item, names)
            if obstacle := self._service.obstacle(item, *change):
                outcome.leave([id], obstacle)
                continue
            earlier = [[*tag] for tag in item.tags if tag.own or tag in change.remove]
            yield Edit({id: [_content(item), *earlier]}, partial(self._commit, id, change))

    def revert(self, applied: Mapping[str, Applied], outcome: Outcome) -> Iterator[int]:
        keys = self.keys(applied)
        for id, entry in applied.items():
            item = self._service.read(keys[id]) if id in keys else None
            # An undo that was cut short may have given an item its old names already.
            if item and (change := _way_back(item, entry)) and (any(change) or entry.renamed):
                try:
                    kept = self._retag(item, change) if any(change) else []
                    outcome.done[id] = _names([tag for tag in change.remove if tag not in kept])
                except LeftAloneError as error:
                    outcome.leave([id], str(error))
            yield 1

    def keys(self, ids: Collection[str]) -> dict[str, str]:
        """The server's own ids for those of these posts that it has."""
        records = self._recommender.store.read(lambda view: view.records([*ids]))
        slot = source_of(self._service).id, ""
        origins = {id: Kept.of(records[id]).origin_at(slot) for id in ids if id in records}
        return {id: origin.key for id, origin in origins.items() if origin}

    def _listed(self, tagged: bool) -> Iterator[Item]:
        if self._among is not None:
            return iter(self._among)
        return self._service.items(ids_of(self._recommender, self._service, tagged=tagged))

    def _planning(self, wanted: Sequence[Item]) -> list[Post]:
        items, skipped = {item.id: item for item in wanted}, dict[str, str]()
        delivery = delivery_of(self._service, wanted, {}, skipped)
        found = match(self._recommender.store, delivery).found
        self.problems = [self._service.caution] if found and self._service.caution else []
        self.problems += [f"{key}: {reason}" for key, reason in skipped.items()]
        self._planned = {each.post_id: items[each.item.key] for each in found}
        self._items |= self._planned
        return [Post.from_json({**item.to_json(), "id": id}) for id, item in self._planned.items()]

    def _change(self, item: Item, names: Sequence[str]) -> _Change:
        """A tag that a program attached makes way for the user's own of the same name."""
        add: list[Tag] = []
        for name in names:
            if name not in (*item.names, *_names(add)):
                tags = self._service.accepts(item, name, create=True)
                add += [tag for tag in tags if tag not in (*item.tags, *add)]
        return _Change(add, [tag for tag in item.tags if tag._replace(own=True) in add])

    def _commit(self, id: str, change: _Change) -> Tags:
        # Only Zotero has a conditional write, so the item is read at the last moment.
        planned = self._planned[id]
        item = self._service.read(planned.id)
        if not item or _standing(item, change) != _standing(planned, change):
            raise LeftAloneError(EDITED)
        return {id: self._written(item, [tag for tag in self._retag(item, change) if tag.own])}

    def _written(self, item: Item, now: Sequence[Tag]) -> Sequence[str]:
        return _names([tag for tag in now if tag not in item.tags])

    def _retag(self, item: Item, change: _Change) -> list[Tag]:
        try:
            return self._service.retag(item, *change)
        except RefusedError as error:
            raise LeftAloneError(str(error)) from None
        except (NotFoundError, OutdatedError):
            raise LeftAloneError(EDITED) from None


class RemoteMerging(Remote):
    """Its backlog is the items that still have a tag which a merge did away with."""

    def __init__(self, recommender: "Recommender", service: Service) -> None:
        super().__init__(recommender, service)
        self._renames = Renames(recommender)

    def backlog(self, *, tagged: bool = False) -> list[Post]:
        return self._planning([i for i in self._listed(True) if self._renames.touch(i.names)])

    def propose(self, recommender: "Recommender", only: Collection[str] = ()) -> Plan:
        plan = self._renames.plan(self, only, partial(self.accepts, create=True))
        plan.proposals = [
            each for each in plan.proposals if self._is_possible(each.post, each.tags)
        ]
        return plan

    def accepts(self, post: Post, tag: str, *, create: bool) -> tuple[str, ...]:
        """The name is the user's choice, so a tag that is never guessed will do."""
        return _names(self._service.accepts(self._planned[post.id], tag, create=create))

    def _is_possible(self, post: Post, names: Sequence[str]) -> bool:
        item = self._planned[post.id]
        if obstacle := self._service.obstacle(item, *self._change(item, names)):
            self.problems.append(f"{post.id}: {obstacle}")
        return not obstacle

    def _change(self, item: Item, names: Sequence[str]) -> _Change:
        add, remove = super()._change(item, names)
        old = (tag for tag in item.tags if tag.own and self._renames.touch([tag.name]))
        return _Change(add, [*remove, *(tag for tag in old if tag.name not in names)])

    def _written(self, item: Item, now: Sequence[Tag]) -> Sequence[str]:
        return _names(now)


def _way_back(item: Item, entry: Applied) -> _Change | None:
    """None if the item has been edited since."""
    content, *tags = _as_list(entry.change)
    earlier = [Tag(*tag) for tag in tags]
    before = _folded([tag.name for tag in earlier if tag.own])
    now, written = _folded(item.names), _folded(entry.tags)
    change = _Change(
        [tag for tag in earlier if tag not in item.tags],
        [tag for tag in item.tags if tag.own and tag not in earlier],
    )
    is_as_left = now in (before, written if entry.renamed else before | written)
    # A change that takes several calls, or its undo, may have stopped between them.
    is_partway = (entry.pending or entry.renamed) and before <= now <= before | written
    has_new_hidden_tag = not all(tag.name for tag in change.remove)
    is_unedited = (is_as_left or is_partway) and _content(item) == content
    return change if is_unedited and not has_new_hidden_tag else None


def _as_list(change: Any) -> list[Any]:
    """0.2.0 tagged only untagged items, and so kept the content alone."""
    return change if isinstance(change, list) else [change]


def _content(item: Item) -> str:
    """Stored, so its order is fixed. A server's rules may set clues because of the tags."""
    return digest({"id": item.id, "title": None, "tags": None, **item.fields})


def _standing(item: Item, change: _Change) -> object:
    """All that a change counts on."""
    named = _names([*change.add, *change.remove])
    return _content(item), {tag for tag in item.tags if tag.own or tag.name in named}


def _names(tags: Sequence[Tag]) -> tuple[str, ...]:
    return tuple(tag.name for tag in tags if tag.name)


def _folded(names: Sequence[str]) -> set[str]:
    return {fold(name) for name in names if name}
