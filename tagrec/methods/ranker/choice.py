"""From each candidate's probability to the tags that are shown."""

from itertools import pairwise

import numpy as np

from tagrec.methods.base import Request
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.evidence import Evidence
from tagrec.suggestion import Suggestion

LEAST_SHOWN = 0.04
LEAST_NEW = 0.15
LEAST_NEW_TO_FILL_K = 0.02
MOST_NEW = 3
MOST_SHOWN = 12

_RULED_OUT = np.float32(-1)


def choose(evidence: Evidence, chances: Floats, request: Request) -> list[list[Suggestion]]:
    known = evidence.tags.shape[1]
    posts = [question.post for question in evidence.questions]
    chances = np.where(evidence.is_filled, chances, _RULED_OUT)
    for number, post in enumerate(posts):
        if post.tags:
            names = evidence.names[number].tolist()
            barred = [
                at for at, name in enumerate(names) if name and not request.allows(post, name)
            ]
            chances[number, barred] = _RULED_OUT
    expected_tags = chances.clip(0).sum(1, keepdims=True)

    new = chances[:, known:]
    least = np.full((len(posts), 1), LEAST_NEW if request.new_tags else np.inf)
    if request.k and request.new_tags:  # Only those that can win a place need a name.
        least = np.sort(chances[:, :known])[:, -request.k, None].clip(LEAST_NEW_TO_FILL_K)
    new[new < least] = _RULED_OUT
    names = np.concatenate([evidence.names, np.empty(new.shape, object)], 1)
    for number, column in np.argwhere(new >= 0).tolist():
        name = names[number, known + column] = evidence.new_tag(number, known + column)
        if not request.allows(posts[number], name):
            new[number, column] = _RULED_OUT
    if not request.k:
        new[new < np.sort(new)[:, -MOST_NEW, None]] = _RULED_OUT

    columns = np.argsort(-chances, kind="stable")[:, : request.k or MOST_SHOWN]
    best = np.take_along_axis(chances, columns, 1)
    if request.k:
        numbers = (best >= 0).sum(1)
    else:
        numbers = np.minimum(_worth_showing(best, expected_tags), (best >= LEAST_SHOWN).sum(1))
        numbers *= evidence.knows_content
    is_shown = np.arange(best.shape[1]) < numbers[:, None]
    tags = np.take_along_axis(names, columns, 1)[is_shown].tolist()
    return grouped(numbers, tags, best[is_shown].tolist(), (columns[is_shown] >= known).tolist())


def grouped(
    numbers: np.ndarray, tags: list[str], scores: list[float], is_new: list[bool]
) -> list[list[Suggestion]]:
    """Suggestions for each post, from columns that list so many for each in turn."""
    shown = [*map(Suggestion, tags, scores, is_new)]
    ends = np.cumsum(numbers).tolist()
    return [shown[start:end] for start, end in pairwise([0, *ends])]


def _worth_showing(best: Floats, expected_tags: Floats) -> np.ndarray:
    """The number of tags with the highest expected F1: twice the hits over shown plus true."""
    hits = best.clip(0).cumsum(1)
    return (hits / (np.arange(1, best.shape[1] + 1) + expected_tags)).argmax(1) + 1
