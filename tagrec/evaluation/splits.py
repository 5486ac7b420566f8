"""Ways to divide tagged posts into those to learn from and those to test on."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tagrec.analysis.clues import resource_of
from tagrec.errors import InputError
from tagrec.post import Post, fold

TEST_SHARE = 0.2


class Split(NamedTuple):
    """With a `step`, the test posts are learnt too, that many at a time, once they are answered."""

    train: Sequence[Post]
    test: Sequence[Post]
    step: int | None = None


def k_fold(posts: Iterable[Post], folds: int = 5, seed: int = 0) -> list[Split]:
    """Random folds, in which each post is tested once."""
    tagged = _tagged(posts)
    if not 2 <= folds <= len(tagged):
        raise InputError(f"Use from 2 to {len(tagged):,} folds, the number of tagged posts.")
    order = _shuffled(len(tagged), seed)
    return [_holding_out(tagged, {*order[first::folds]}) for first in range(folds)]


def at_random(posts: Iterable[Post], share: float = TEST_SHARE, seed: int = 0) -> Split:
    tagged = _tagged(posts)
    return _holding_out(tagged, {*_shuffled(len(tagged), seed)[: _test_size(tagged, share)]})


def by_time(posts: Iterable[Post], share: float = TEST_SHARE) -> Split:
    """Tests the latest posts. Undated ones count as the oldest, and ties keep their order."""
    tagged = sorted(_tagged(posts), key=lambda post: (post.time is not None, post.time))
    return _holding_out(tagged, {*range(len(tagged) - _test_size(tagged, share), len(tagged))})


def replay(posts: Iterable[Post], share: float = TEST_SHARE, step: int = 1) -> Split:
    """A time split as in live use: each test post is answered, and then learnt."""
    if step < 1:
        raise InputError("A replay's step must be at least 1.")
    return by_time(posts, share)._replace(step=step)


def given(train: Iterable[Post], test: Iterable[Post]) -> Split:
    """Tests these posts, tagged or not. Any copy of one is left out of the training posts."""
    test = [*test]
    copies = {*map(_content, test)}
    edited = {(post.id, post.natural_id()) for post in test if post.id}
    kept = [
        post
        for post in train
        if post.tags and _content(post) not in copies and (post.id, post.natural_id()) not in edited
    ]
    return Split(kept, test)


def post_core(posts: Iterable[Post], level: int) -> list[Post]:
    """The most that can be kept so that each user, resource and tag is in `level` posts or more.

    A rare tag is taken off its posts. A post without a user, or a resource, need not share one.
    """
    core = [(post, resource_of(post), {*map(fold, post.tags)}) for post in posts if post.tags]
    while True:
        users = Counter(post.user for post, _, _ in core)
        resources = Counter(resource for _, resource, _ in core)
        uses = Counter(tag for _, _, tags in core for tag in tags)
        rare = {tag for tag, number in uses.items() if number < level}
        users[""] = resources[""] = level
        kept = [
            (post, resource, tags - rare)
            for post, resource, tags in core
            if users[post.user] >= level and resources[resource] >= level and tags - rare
        ]
        if len(kept) == len(core) and not rare:
            return [
                replace(post, tags=tuple(tag for tag in post.tags if fold(tag) in tags))
                for post, _, tags in core
            ]
        core = kept


def is_dated(posts: Sequence[Post]) -> bool:
    """Whether most posts have a time, and not all the one at which they were imported."""
    times = [post.time for post in posts if post.time]
    return len(times) > len(posts) / 2 and len({*times}) > 1


def _tagged(posts: Iterable[Post]) -> list[Post]:
    tagged = [post for post in posts if post.tags]
    if len(tagged) < 2:
        raise InputError("It takes at least two tagged posts to test anything. Learn some first.")
    return tagged


def _test_size(posts: Sequence[Post], share: float) -> int:
    if not 0 < share < 1:
        raise InputError("The share of posts to test must be between 0 and 1, such as 0.2.")
    return min(max(round(len(posts) * share), 1), len(posts) - 1)


def _shuffled(size: int, seed: int) -> list[int]:
    return random.Random(seed).sample(range(size), size)


def _holding_out(posts: Sequence[Post], places: set[int]) -> Split:
    """A bookmark that was imported from two files must not be learnt from one and tested."""
    test = [post for place, post in enumerate(posts) if place in places]
    addresses = {post.resource or post.url for post in test} - {""}
    copies = {*map(_content, test)}
    train = [
        post
        for place, post in enumerate(posts)
        if place not in places
        and not ((post.resource or post.url) in addresses and _content(post) in copies)
    ]
    return Split(train, test)


def _content(post: Post) -> Hashable:
    return post.natural_id(), fold(post.title), post.time, frozenset(map(fold, post.tags))
