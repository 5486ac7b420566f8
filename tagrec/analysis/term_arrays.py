"""Node ids for many posts at once: made one sort of term at a time, then sorted by post."""

import struct
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence, Sized
from itertools import chain, pairwise, starmap
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind, node_id, node_ids
from tagrec.analysis.memo import Memo
from tagrec.analysis.node_table import Table, place_of, table_for
from tagrec.kernels import Kernel

Item = TypeVar("Item", bound=Hashable)
Keys = Iterable[tuple[Kind, str]]

_pack_id = struct.Struct("<q").pack


class Column(NamedTuple):
    """Terms, each with the number of its post."""

    ids: Ids
    posts: Ids

    @classmethod
    def of(cls, kind: Kind, keys: Sequence[str], posts: Ids) -> "Column":
        return cls(node_ids(kind, keys), posts)


class Recurring(Generic[Item]):
    """Makes columns from items that recur, such as tags, so that each is hashed only once."""

    def __init__(self, keys_of: Callable[[Item], Keys]) -> None:
        self._packed = Memo[Item, bytes](lambda item: packed_ids(keys_of(item)))

    def column(self, items: Sequence[Item], posts: Ids) -> Column:
        ids, offsets = Terms.unpack([*map(self._packed.__getitem__, items)])
        return Column(ids, posts.repeat(offsets[1:] - offsets[:-1]))


class Terms(NamedTuple):
    """The node ids of many posts: those of post i are ids[offsets[i] : offsets[i + 1]]."""

    ids: Ids
    offsets: Ids

    @classmethod
    def by_post(cls, columns: Sequence[Column], posts: int) -> "Terms":
        """Each post's terms keep the order of the columns."""
        ids = np.concatenate([column.ids for column in columns])
        owners = np.concatenate([column.posts for column in columns])
        terms = cls(np.empty_like(ids), np.zeros(posts + 2, np.int64))
        _sort_by_post(ids, owners, terms)
        return cls(terms.ids, terms.offsets[:-1])

    @classmethod
    def unpack(cls, packed: Sequence[bytes]) -> "Terms":
        ids = np.frombuffer(bytearray().join(packed), "<i8")
        return cls(ids, ends_of(packed) // ids.itemsize)

    def pack(self) -> list[bytes]:
        """Each post's ids as bytes, the form in which they are stored."""
        packed = self.ids.astype("<i8", copy=False).tobytes()
        offsets = (self.offsets * self.ids.itemsize).tolist()
        return [packed[start:end] for start, end in pairwise(offsets)]

    def without_repeats(self, kinds: Collection[Kind]) -> "Terms":
        """A post keeps only its first of each term of these kinds."""
        kept = Terms(np.empty_like(self.ids), np.zeros_like(self.offsets))
        table = table_for(2 * self.longest())
        size = _drop_repeats(self, sum(1 << kind for kind in kinds), table, kept)
        return Terms(kept.ids[:size], kept.offsets)

    def longest(self) -> int:
        """The most terms that any one post has."""
        return int((self.offsets[1:] - self.offsets[:-1]).max(initial=0))


def packed_ids(keys: Keys) -> bytes:
    return b"".join(map(_pack_id, starmap(node_id, keys)))


def ends_of(pieces: Sequence[Sized]) -> Ids:
    """0, then where each piece ends once they are joined."""
    return np.fromiter(chain([0], map(len, pieces)), np.int64, len(pieces) + 1).cumsum()


def owners(each_post: Sequence[Collection[object]]) -> Ids:
    """For things listed post by post, the number of each one's post."""
    return np.arange(len(each_post)).repeat(np.fromiter(map(len, each_post), int, len(each_post)))


@Kernel
def _sort_by_post(ids: Ids, posts: Ids, terms: Terms) -> None:
    """A counting sort. `terms.offsets` has a spare place at its end."""
    for post in posts:
        terms.offsets[post + 2] += 1
    for place in range(2, len(terms.offsets)):
        terms.offsets[place] += terms.offsets[place - 1]
    for i in range(len(ids)):
        terms.ids[terms.offsets[posts[i] + 1]] = ids[i]
        terms.offsets[posts[i] + 1] += 1


@Kernel
def _drop_repeats(terms: Terms, kinds: int, table: Table, kept: Terms) -> int:
    size = 0
    for post in range(len(terms.offsets) - 1):
        for i in range(terms.offsets[post], terms.offsets[post + 1]):
            term = terms.ids[i]
            if kinds >> (term & KIND_MASK) & 1:
                place = place_of(table, kept.ids, term, kept.offsets[post])
                if table[place] > kept.offsets[post]:
                    continue
                table[place] = size + 1
            kept.ids[size] = term
            size += 1
        kept.offsets[post + 1] = size
    return size
