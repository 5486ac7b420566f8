"""Clocks for the benchmarks."""

from collections.abc import Callable, Iterable
from math import inf
from statistics import median
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")


def timed(action: Callable[[], T]) -> tuple[float, T]:
    """The seconds that an action takes, and its result."""
    start = perf_counter()
    result = action()
    return perf_counter() - start, result


def median_seconds(
    action: Callable[[T], object], inputs: Iterable[T], budget: float = inf
) -> float:
    """The median time of an action on one input after another, until the budget is spent."""
    times = []
    for item in inputs:
        start = perf_counter()
        action(item)
        times.append(perf_counter() - start)
        if sum(times) > budget:
            break
    return median(times)
