"""The items of one delivery, and the stored post that each has been found to be so far."""

from typing import NamedTuple

from tagrec.collection import sources
from tagrec.collection.history import Kept, Origin
from tagrec.collection.imports.delivery import Delivery, Item
from tagrec.collection.sources import Source, Sources, joined
from tagrec.formats import IdScope


class Match(NamedTuple):
    item: Item
    post_id: str
    slot: tuple[str, str]  # the source and file that it is recorded under
    kept: Kept | None = None  # as it was found; None for a new post
    origin: Origin | None = None  # the one that the item carries on
    is_in_trash: bool = False


class Member(NamedTuple):
    """A stored post, and one of the places that it came from."""

    kept: Kept
    origin: Origin


class Claims:
    """Items are known by their index. A post is one row of each file, or one note of a folder."""

    def __init__(self, delivery: Delivery, home: Source, known: Sources) -> None:
        self.delivery, self.items, self.home, self.sources = delivery, delivery.items, home, known
        self.found: dict[int, Match] = {}
        self.are_notes = delivery.has_notes()
        # The delivery's path within its home.
        self.folder = delivery.source.address.removeprefix(home.address).lstrip("/")
        self._taken: set[tuple[str, str]] = set()

    def left(self) -> list[int]:
        return [index for index in range(len(self.items)) if index not in self.found]

    def left_without_global_ids(self) -> list[int]:
        """An id that is unique everywhere never changes, so only these can have been renamed."""
        return [i for i in self.left() if self.items[i].scope in (IdScope.FILE, IdScope.NOTE)]

    def is_free(self, index: int, kept: Kept) -> bool:
        return self._claim(index, kept) not in self._taken

    def is_spent(self, index: int, kept: Kept) -> bool:
        """Whether no other item can be this post either."""
        return self.has_one_claim_a_post and not self.is_free(index, kept)

    def take(
        self, index: int, kept: Kept, origin: Origin | None, is_in_trash: bool = False
    ) -> None:
        item = self.items[index]
        slot = self.slot_of(item)
        # A file that lies in a mirror stays with it, whichever folder it is read through.
        is_elsewhere = (
            origin and origin.source != slot[0] and self.address_of(origin) == self.file_of(item)
        )
        if origin and is_elsewhere and self.sources[origin.source].mirror:
            slot = origin.slot
        self._taken.add(self._claim(index, kept))
        self.found[index] = Match(item, kept.post.id, slot, kept, origin, is_in_trash)

    def slot_of(self, item: Item) -> tuple[str, str]:
        return self.home.id, joined(self.folder, item.place.file)

    def file_of(self, item: Item) -> str:
        return joined(self.delivery.source.address, item.place.file)

    def address_of(self, origin: Origin) -> str:
        return sources.address_of(origin, self.sources)

    def is_gone(self, origin: Origin) -> bool:
        return sources.is_gone(origin, self.sources)

    @property
    def has_one_claim_a_post(self) -> bool:
        return self.are_notes or not self.items[0].place.file

    def _claim(self, index: int, kept: Kept) -> tuple[str, str]:
        return kept.post.id, "" if self.are_notes else self.items[index].place.file
