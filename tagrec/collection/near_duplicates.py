"""Finds tags that mean the same: spelling proposes a pair, and the graph confirms a loose one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, compress
from math import hypot, log
from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import Kind, as_kind
from tagrec.graph.store import Node, Store, View
from tagrec.graph.subjects import subjects_of
from tagrec.methods.variants import plain_name, singulars

_DIGITS = re.compile(r"\d+")

_TYPO_LENGTHS = range(6, 40)
_POPULAR = 1_000  # only these are searched for abbreviations
_CROWD = 12  # more tags than this, one letter apart, are a series and not typos
_COMPANY = 50  # how many of a tag's edges describe it

# How alike the company of two tags must be, for each way in which their names are alike.
_LEAST_LIKENESS = {"spelling": 0, "plural": 0, "word form": 0.3, "typo": 0.2, "abbreviation": 0.6}


_Reasons = dict[tuple[Node, Node], str]


class Pair(NamedTuple):
    tag: Node
    into: Node  # the more used of the two, or the one that is a subject
    reason: str
    likeness: float  # 0 to 1: how much the two go with the same other tags


def near_duplicates(store: Store) -> list[Pair]:
    """The pairs whose merging would change most posts come first."""
    tags, analyser = store.read(lambda view: (view.nodes(Kind.TAG), view.state.analyser))
    tags.sort(key=lambda tag: (-tag.posts, tag.name))
    plain = {tag: plain_name(tag.name) for tag in tags}
    names = dict(zip(tags, analyser.tag_names.many([*plain.values()]), strict=True))

    def stems(tag: Node) -> list[str]:
        return [names[tag].whole] if plain[tag].isalpha() else []

    proposals = {
        "spelling": _sharing(tags, lambda tag: [plain[tag]]),
        "plural": _sharing(tags, lambda tag: singulars(plain[tag])),
        "word form": _sharing(tags, stems),
        "typo": _sharing(tags, lambda tag: _with_a_letter_less(plain[tag])),
        "abbreviation": _abbreviations(tags[:_POPULAR], plain),
    }
    reasons: _Reasons = {}
    for reason, proposed in proposals.items():
        for into, tag in proposed:
            reasons.setdefault((tag, into), reason)
    reasons = store.read(lambda view: _unless_subjects(view, reasons))
    involved = [*{tag.id for pair in reasons for tag in pair}]
    company = store.read(lambda view: _company(view, involved, tags))
    pairs: dict[Node, Pair] = {}
    for (tag, into), reason in reasons.items():
        likeness = _likeness(company[tag.id], company[into.id], {tag.id, into.id})
        if likeness >= _LEAST_LIKENESS[reason]:
            pairs.setdefault(tag, Pair(tag, into, reason, likeness))
    return sorted(pairs.values(), key=lambda pair: (-pair.tag.posts, pair.tag.name))


def _unless_subjects(view: View, reasons: _Reasons) -> _Reasons:
    """A vocabulary has told its subjects apart on purpose, and a tag is merged into a subject."""
    if not (subjects := subjects_of(view)):
        return reasons
    nodes = [*{tag for pair in reasons for tag in pair}]
    known = {*compress(nodes, subjects.tags([node.id for node in nodes]))}
    return {
        (pair[::-1] if pair[0] in known else pair): reason
        for pair, reason in reasons.items()
        if not known.issuperset(pair)
    }


def _with_a_letter_less(name: str) -> list[str]:
    """Two names share one of these if a letter is missing, changed or swapped."""
    if len(name) not in _TYPO_LENGTHS:
        return []
    numbers = _DIGITS.findall(name)  # `python2` is no typo of `python3`
    return [f"{numbers}{name[:at]}{name[at + 1 :]}" for at in range(1, len(name) + 1)]


def _sharing(
    tags: list[Node], keys: Callable[[Node], Iterable[str]]
) -> Iterator[tuple[Node, Node]]:
    groups = defaultdict(list)
    for tag in tags:
        for key in dict.fromkeys(keys(tag)):
            groups[key].append(tag)
    for group in groups.values():
        if len(group) <= _CROWD:
            yield from combinations(group, 2)


def _abbreviations(tags: list[Node], plain: dict[Node, str]) -> Iterator[tuple[Node, Node]]:
    """Such as `js` and `javascript`. A whole start, as in `web` and `webdesign`, is not one."""
    for short in (tag for tag in tags if len(plain[tag]) in (2, 3) and plain[tag].isalpha()):
        name = plain[short]
        for long in tags:
            full = plain[long]
            if full[0] == name[0] and len(full) > 2 * len(name) and not full.startswith(name):
                letters = iter(full)
                if all(letter in letters for letter in name):
                    yield (long, short) if long.posts >= short.posts else (short, long)


def _company(view: View, ids: list[int], tags: list[Node]) -> dict[int, dict[int, float]]:
    """The tags that each tag goes with, the rare ones counting for more."""
    rarity = {tag.id: log(1 + view.state.tagged / tag.posts) for tag in tags}
    edges = view.traverse(as_kind(np.array(ids, np.int64), Kind.TAG_TAGS), _COMPANY)
    return {
        tag: {other: weight * rarity.get(other, 0) for other, weight in edges.of(index).items()}
        for index, tag in enumerate(ids)
    }


def _likeness(one: dict[int, float], other: dict[int, float], pair: set[int]) -> float:
    shared = sum(one[tag] * other[tag] for tag in (one.keys() & other.keys()) - pair)
    if not shared:
        return 0.0
    lengths = [hypot(*(side[tag] for tag in side.keys() - pair)) for side in (one, other)]
    return shared / (lengths[0] * lengths[1])
