"""Cuts a long job into batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def weighed_batches(
    items: Sequence[T], size: int, weigh: Callable[[T], int], most: int
) -> Iterator[Sequence[T]]:
    """A batch also ends with the item that brings its weight to `most`."""
    start = weight = 0
    for end, item in enumerate(items, 1):
        weight += weigh(item)
        if weight >= most or end - start == size or end == len(items):
            yield items[start:end]
            start, weight = end, 0
