"""A hold-out of the latest posts that takes seconds, whatever the size of the collection."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from tagrec import limits
from tagrec.evaluation import splits
from tagrec.post import Post

FEWEST_POSTS = 20
MOST_TESTED = 500
# Learning costs about this much per post, in words, before any of its own words are counted.
_WORDS_PER_POST = 30
_WORDS_TO_LEARN = 400_000


def quick_split(posts: Sequence[Post]) -> splits.Split:
    """Of many tagged posts it learns only some."""
    share = min(splits.TEST_SHARE, MOST_TESTED / max(len(posts), 1))
    if not splits.is_dated(posts):
        # Their order may be by time, or as well by folder, so half are the last and half random.
        undated, cut = [replace(p, time=None) for p in posts], round(len(posts) * (1 - share / 2))
        posts = random.Random(0).sample(undated[:cut], cut) + undated[cut:]
    train, test, _ = splits.by_time(posts, share)
    spent = accumulate(map(_words_in, reversed(train)))
    affordable = sum(1 for _ in takewhile(lambda words: words <= _WORDS_TO_LEARN, spent))
    return splits.Split(train[len(train) - affordable :], test)


def _words_in(post: Post) -> int:
    in_text = post.text.count(" ")
    # The words of a long text that are not counted cost far less.
    words = post.title.count(" ") + min(in_text, limits.COUNTED_TEXT_WORDS + in_text // 8)
    return _WORDS_PER_POST + words + len(post.tags)
