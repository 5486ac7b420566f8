"""Bounds the work of one request, and does it in short pieces, so that other requests pass."""

from collections.abc import Callable, Sequence
from math import inf
from time import monotonic
from typing import TypeVar

from tagrec.errors import LimitError
from tagrec.server import limits

Item = TypeVar("Item")
Result = TypeVar("Result")

_PIECE_SECONDS = 0.05
_GROWTH, _LARGEST_PIECE = 8, 256
_TRIAL_SECONDS, _TRIAL_PIECES = 2, 3
_TAGS_WORTH_SHOWING = 10  # what a question without `k` is counted as


def check_reasons(posts: int, k: int | None) -> None:
    if posts > (most := limits.EXPLAINED // (k or _TAGS_WORTH_SHOWING)):
        raise LimitError(
            f"A request may ask for the reasons of {limits.EXPLAINED:,} suggestions."
            f" Send at most {most:,} posts at once, or lower k."
        )


def in_pieces(
    answer: Callable[[Sequence[Item]], list[Result]], posts: Sequence[Item]
) -> list[Result]:
    """The answers in order, or a LimitError once it is clear that they would take too long."""
    # The first is not timed, since a method may have to load something once.
    answers = answer(posts[:1])
    began, best_pace, size, pieces = monotonic(), inf, 1, 0
    while piece := posts[len(answers) : len(answers) + size]:
        start = monotonic()
        answers += answer(piece)
        now = monotonic()
        pace, spent, pieces = max(now - start, 1e-9) / len(piece), now - began, pieces + 1
        best_pace = min(best_pace, pace)
        size = max(1, min(int(_PIECE_SECONDS / pace), _GROWTH * size, _LARGEST_PIECE))
        is_pace_known = spent > _TRIAL_SECONDS and pieces >= _TRIAL_PIECES
        left = len(posts) - len(answers)
        if left and spent + is_pace_known * left * best_pace > limits.BATCH_SECONDS:
            fitting = max(1, int(len(answers) * limits.BATCH_SECONDS / spent / 2))
            raise LimitError(
                f"A batch may take {limits.BATCH_SECONDS} seconds, and this one would take longer."
                f" Send about {fitting:,} at once."
            )
    return answers
