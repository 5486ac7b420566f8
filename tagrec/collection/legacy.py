"""Posts from format 1, which know no source: only a fingerprint of the copy last imported."""

from dataclasses import replace

from xxhash import xxh3_64_intdigest

from tagrec.collection.history import Kept
from tagrec.collection.rules import unmerged
from tagrec.post import Post


def is_last_copy(kept: Kept, post: Post) -> bool:
    """Format 1 kept no clues."""
    fingerprint = xxh3_64_intdigest(post.without_clues().with_id(kept.post.id).dumps()) >> 1
    return fingerprint == kept.legacy


def untitled(post: Post) -> Post:
    """As the readers of format 1 gave a row whose title they missed, or took for its text."""
    return replace(post, title="", text=post.text or post.title)


def last_copy(kept: Kept) -> Post | None:
    """It is known only if the post has not been edited since."""
    post = unmerged(kept).post.without_clues()
    return post if is_last_copy(kept, post) else None
