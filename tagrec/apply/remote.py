"""A linkding or paperless-ngx server as a target."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tagrec.apply.history import Applied
from tagrec.apply.target import EDITED, Edit, LeftAloneError, Outcome, Tags
from tagrec.errors import InputError, NotFoundError
from tagrec.post import Post, fold
from tagrec.services.client import RefusedError
from tagrec.services.service import Fields, Service, digest
from tagrec.services.sync import compare

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


class Remote:
    def __init__(self, recommender: "Recommender", service: Service) -> None:
        self.key = service.prefix
        self.problems: list[str] = []
        self._recommender = recommender
        self._service = service
        self._contents: dict[str, str] = {}

    def backlog(self) -> list[Post]:
        _, entries = compare(self._recommender, self._service)
        untagged = [id for id, entry in entries.items() if not entry.tagged]
        posts = []
        for item in self._service.items(untagged):
            try:
                posts.append(Post.from_json(item))
            except InputError as error:
                self.problems.append(f"{item['id']}: {error}")
            self._contents[item["id"]] = _content(item)
        return posts

    def current(self, ids: Collection[str]) -> dict[str, Post]:
        items = (self._service.read(id) for id in ids if id.startswith(self.key))
        return {item["id"]: Post.from_json(item) for item in items if item}

    def accepts(self, post: Post, tag: str, *, create: bool) -> tuple[str, ...]:
        return self._service.accepts(tag, create=create)

    def edits(self, tags: Tags, outcome: Outcome) -> Iterator[Edit]:
        for id in tags:
            yield Edit({id: self._contents[id]}, partial(self._add, id, tags[id]))

    def revert(self, applied: Mapping[str, Applied], outcome: Outcome) -> Iterator[int]:
        for id, entry in applied.items():
            item = self._service.read(id)
            if item and _content(item) == entry.change and _same(item["tags"], entry.tags):
                try:
                    kept = self._retag(item, remove=entry.tags)
                    outcome.done[id] = tuple(tag for tag in item["tags"] if tag not in kept)
                except LeftAloneError as error:
                    outcome.leave([id], str(error))
            yield 1

    def _add(self, id: str, tags: Sequence[str]) -> Tags:
        # Neither server has a conditional write, so the item is read at the last moment.
        item = self._service.read(id)
        if not item or item["tags"] or _content(item) != self._contents[id]:
            raise LeftAloneError(EDITED)
        return {id: self._retag(item, add=tags)}

    def _retag(self, item: Fields, **changes: Sequence[str]) -> list[str]:
        try:
            return self._service.retag(item, **changes)
        except RefusedError as error:
            raise LeftAloneError(str(error)) from None
        except NotFoundError:
            raise LeftAloneError(EDITED) from None


def _content(item: Fields) -> str:
    return digest({**item, "tags": None})


def _same(tags: Sequence[str], others: Sequence[str]) -> bool:
    return set(map(fold, tags)) == set(map(fold, others))
