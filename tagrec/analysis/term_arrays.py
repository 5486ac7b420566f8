"""Node ids for many posts at once: made one sort of term at a time, then sorted by post."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import chain, pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from xxhash import xxh3_64_intdigest

from tagrec.analysis.kinds import KEY_MASK, KIND_MASK, Ids, Kind
from tagrec.analysis.words import Memo
from tagrec.kernels import Kernel

Item = TypeVar("Item", bound=Hashable)
Keys = Iterable[tuple[Kind, str]]

NO_POST = -1


class Column(NamedTuple):
    """Terms, each with the number of its post. One with NO_POST is left out."""

    ids: Ids
    posts: Ids
    keys: Iterable[str] = ()  # can be read once, and costs nothing until then

    @classmethod
    def of(cls, kinds: Kind | Ids, keys: Sequence[str], posts: Ids) -> "Column":
        return cls.of_encoded(kinds, [*map(str.encode, keys)], posts)

    @classmethod
    def of_encoded(cls, kinds: Kind | Ids, keys: Sequence[bytes], posts: Ids) -> "Column":
        hashes = np.fromiter(map(xxh3_64_intdigest, keys), np.uint64, len(keys)).view(np.int64)
        return cls(hashes & KEY_MASK | np.int64(kinds), posts, map(bytes.decode, keys))


class Recurring(Generic[Item]):
    """Makes columns from items that recur, such as tags, so that each is hashed only once."""

    def __init__(self, keys_of: Callable[[Item], Keys]) -> None:
        self._keys_of = keys_of
        self._packed = Memo[Item, bytes](lambda item: packed_ids(keys_of(item)))

    def column(self, items: Sequence[Item], posts: Ids) -> Column:
        ids, offsets = Terms.unpack([*map(self._packed.__getitem__, items)])
        keys = (key for item in items for _, key in self._keys_of(item))
        return Column(ids, posts.repeat(offsets[1:] - offsets[:-1]), keys)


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
        return cls(terms.ids[: _sort_by_post(ids, owners, terms)], terms.offsets[:-1])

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
        size = _drop_repeats(self, sum(1 << kind for kind in kinds), self.hash_table(), kept)
        return Terms(kept.ids[:size], kept.offsets)

    def hash_table(self) -> Ids:
        """Two rows of -1, whose length is a power of two and twice that of any post."""
        longest = (self.offsets[1:] - self.offsets[:-1]).max(initial=0)
        return np.full((2, 2 << int(longest).bit_length()), -1)


def packed_ids(keys: Keys) -> bytes:
    return b"".join(
        [
            (xxh3_64_intdigest(key.encode()) & KEY_MASK | kind).to_bytes(8, "little")
            for kind, key in keys
        ]
    )


def ends_of(pieces: Sequence[bytes]) -> Ids:
    """0, then where each piece ends once they are joined."""
    return np.fromiter(chain([0], map(len, pieces)), np.int64, len(pieces) + 1).cumsum()


def owners(each_post: Sequence[Collection[object]]) -> Ids:
    """For things listed post by post, the number of each one's post."""
    return np.arange(len(each_post)).repeat(np.fromiter(map(len, each_post), int, len(each_post)))


@Kernel
def _sort_by_post(ids: Ids, posts: Ids, terms: Terms) -> int:
    """A counting sort. `terms.offsets` has a spare place at its end."""
    for post in posts:
        if post != NO_POST:
            terms.offsets[post + 2] += 1
    for place in range(2, len(terms.offsets)):
        terms.offsets[place] += terms.offsets[place - 1]
    for i in range(len(ids)):
        if posts[i] != NO_POST:
            terms.ids[terms.offsets[posts[i] + 1]] = ids[i]
            terms.offsets[posts[i] + 1] += 1
    return terms.offsets[-1]


@Kernel
def _drop_repeats(terms: Terms, kinds: int, table: Ids, kept: Terms) -> int:
    seen, seen_in, mask, size = table[0], table[1], table.shape[1] - 1, 0
    for post in range(len(terms.offsets) - 1):
        for term in terms.ids[terms.offsets[post] : terms.offsets[post + 1]]:
            if kinds >> (term & KIND_MASK) & 1:
                at = (term >> 8) & mask
                while seen_in[at] == post and seen[at] != term:
                    at = (at + 1) & mask
                if seen_in[at] == post:
                    continue
                seen[at], seen_in[at] = term, post
            kept.ids[size] = term
            size += 1
        kept.offsets[post + 1] = size
    return size
