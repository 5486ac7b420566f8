"""Pairs what is new in a source with what has gone from it, where it is the same post."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import TypeVar

from tagrec.collection import identity
from tagrec.post import Post

New = TypeVar("New", bound=Hashable)
Old = TypeVar("Old", bound=Hashable)

_TELLING_TEXT, _TELLING_LINE = 100, 20  # characters


def pairs(new: Mapping[New, Post], gone: Mapping[Old, Post], are_notes: bool) -> dict[New, Old]:
    """The surest likeness is tried first.

    A note's file is certainly gone, so less is needed than for a row, whose file may simply be
    another one under the same name.
    """
    new, gone, found = {**new}, {**gone}, dict[New, Old]()

    def take(paired: Iterator[tuple[New, Old]]) -> None:
        for one, other in [*paired]:
            found[one] = other
            del new[one], gone[other]

    for sign in (_whole, _page_and_content, _page, _content):
        take(_alike(new, gone, sign, identity.is_same))
    if are_notes:
        take(_alike(new, gone, lambda post: post.text))
        take(_sharing_text(new, gone))
        take(_alike(new, gone, lambda post: post.title))
    else:
        take(_alike(new, gone, _long_text, _has_one_address_at_most))
        take(_alike(new, gone, _title_and_time))
    return found


def _alike(
    new: Mapping[New, Post],
    gone: Mapping[Old, Post],
    sign: Callable[[Post], Hashable],
    agree: Callable[[Post, Post], bool] = lambda one, other: True,
) -> Iterator[tuple[New, Old]]:
    waiting: dict[Hashable, deque[Old]] = defaultdict(deque)
    for old, post in gone.items() if new else ():
        if mark := sign(post):
            waiting[mark].append(old)
    for one, post in new.items() if waiting else ():
        if (queue := waiting.get(sign(post))) and agree(post, gone[queue[0]]):
            yield one, queue.popleft()


def _sharing_text(new: Mapping[New, Post], gone: Mapping[Old, Post]) -> Iterator[tuple[New, Old]]:
    """Renamed and edited at once: most of the old text is there, in lines that no other has."""
    owners: dict[str, Old | None] = {}
    for old, post in gone.items() if new else ():
        for line in _lines(post):
            owners[line] = None if line in owners else old
    taken = set[Old]()
    for one, post in new.items() if owners else ():
        shared = Counter[Old]()
        for line in _lines(post):
            if (owner := owners.get(line)) is not None and owner not in taken:
                shared[owner] += len(line)
        for old, length in shared.most_common(1):
            if 2 * length > sum(map(len, _lines(gone[old]))):
                taken.add(old)
                yield one, old


def _lines(post: Post) -> set[str]:
    return {line for line in post.text.splitlines() if len(line) >= _TELLING_LINE}


def _whole(post: Post) -> Hashable:
    return post.title, post.tags, post.text, post.url, post.user, post.resource, post.time


def _page_and_content(post: Post) -> Hashable:
    return _page(post), _content(post)


def _page(post: Post) -> Hashable:
    return next(iter(identity.addresses_of(post)), None)


def _content(post: Post) -> Hashable:
    return identity.content_of(post), post.time and post.time.date()


def _long_text(post: Post) -> Hashable:
    return len(post.text) >= _TELLING_TEXT and (post.user, post.text)


def _title_and_time(post: Post) -> Hashable:
    return post.title and post.time and (post.user, post.title, post.time)


def _has_one_address_at_most(one: Post, other: Post) -> bool:
    return not (_page(one) and _page(other))
