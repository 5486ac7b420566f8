"""Stored posts that some rows might be, held so that thousands with one title cost no more."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice

from tagrec.collection import identity
from tagrec.collection.history import Kept
from tagrec.graph.store import Record
from tagrec.post import Post

_MOST_TRIED = 32


class Lookalikes:
    def __init__(self, records: Iterable[Record]) -> None:
        self._queues: dict[Hashable, deque[Kept]] = defaultdict(deque)
        for record in records:
            kept = Kept.of(record)
            versions = kept.post, *(origin.said for origin in kept.imported)
            for key in (*record.lookups, *{key for post in versions for key in _finer_keys(post)}):
                self._queues[key].append(kept)

    def has_any(self, lookups: Iterable[int]) -> bool:
        return any(map(self._queues.get, lookups))

    def of(
        self, post: Post, lookups: Sequence[int], is_spent: Callable[[Kept], bool]
    ) -> Iterator[Kept]:
        """The most alike come first. One that is spent may be dropped for good."""
        for queue in filter(None, map(self._queues.get, [*_finer_keys(post), *lookups])):
            while queue and is_spent(queue[0]):
                queue.popleft()
            yield from islice(queue, _MOST_TRIED)


def _finer_keys(post: Post) -> list[Hashable]:
    addresses = (*identity.addresses_of(post),)
    day = None if addresses else post.time and post.time.date()
    return [(addresses, identity.content_of(post), day, tags) for tags in (post.tags, None)]
