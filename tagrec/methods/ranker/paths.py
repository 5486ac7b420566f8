"""The edges that a traversal followed from one post to its tags, and how to say them."""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import Kind, edge_type, kind_of
from tagrec.analysis.terms import Analyser
from tagrec.graph.store import Edges
from tagrec.methods.ranker.origins import PERIODS, Clue, Origin, Origins
from tagrec.methods.ranker.sources import Sources, prominence
from tagrec.suggestion import Reason, Step

_NAME_STRENGTHS = {Kind.NAME: 1.0, Kind.OTHER_NAME: 0.9, Kind.NAME_PART: 0.15, Kind.NAME_GRAM: 0.05}
_CLUE_STRENGTHS = {
    Kind.PAIR: 0.6,
    Kind.AFFIX: 0.2,
    Kind.OPENING: 0.2,
    Kind.TEXT_WORD: 0.8,
    Kind.URL_WORD: 0.7,
}
# The role of each kind of clue, and how to say which posts have it.
_CLUES = {
    Kind.WORD: ("word", "with “{}” in the title"),
    Kind.PAIR: ("phrase", "with “{}” in the title"),
    Kind.AFFIX: ("word", "with a title word that starts or ends like “{}”"),
    Kind.OPENING: ("word", "whose title starts like this one"),
    Kind.TEXT_WORD: ("text", "with “{}” in the text"),
    Kind.URL_WORD: ("url", "with “{}” in the URL"),
    Kind.SITE: ("site", "from {}"),
    Kind.USER: ("user", "by {}"),
    Kind.RESOURCE: ("resource", "about {}"),
    Kind.REVISIT: ("user", "by {} about the same resource"),
    Kind.CLUE: ("clue", "with the {}"),
    Kind.TAG_TAGS: ("tag", "tagged “{}”"),
    **dict.fromkeys(PERIODS, ("time", "from {}")),
    Kind.ALL: ("collection", "in {}"),
}
_NAMES = {
    Kind.NAME: "the {} names it: “{}”",
    Kind.OTHER_NAME: "the {} has another of its labels: “{}”",
    Kind.NAME_PART: "the {} has part of its name: “{}”",
    Kind.NAME_GRAM: "the {} has a word like its name: “{}”",
}


class _Start(NamedTuple):
    """A source of the traversal that the graph knows."""

    node: int
    kind: Kind
    origin: Origin
    posts: int
    weights: dict[int, int]  # by tag id, the strongest first
    prominence: float

    def strength(self, tag: int) -> float:
        """A rough measure of the path to a tag, to pick the one that is put into words."""
        if self.kind in _NAME_STRENGTHS:
            return _NAME_STRENGTHS[self.kind] * self.prominence
        return _CLUE_STRENGTHS.get(self.kind, 1) * self.weights[tag] / (self.posts + 2)


class Path(NamedTuple):
    start: _Start
    tag: str
    weight: int
    strength: float

    @property
    def step(self) -> Step:
        kind, label = self.start.kind, self.start.origin.label
        role = _CLUES[kind][0] if kind in _CLUES else "name"
        return Step(edge_type(kind), role, label, self.tag, self.weight, self.start.posts)


class Paths:
    """Of a traversal from one question."""

    def __init__(
        self, analyser: Analyser, origins: Origins, sources: Sources, edges: Edges
    ) -> None:
        self.words, terms = origins.words, sources.terms
        self._tag_id = analyser.tag_id
        self._starts = defaultdict[Clue, list[_Start]](list)
        for source in np.flatnonzero(edges.counts).tolist():
            node, term, weights = (
                sources.ids.item(source),
                sources.term_of[source],
                edges.of(source),
            )
            term_id, posts = terms.ids.item(term), edges.counts.item(source)
            weight = prominence(terms, term, sources.text_lengths.item(0))
            for origin in origins.of(term_id, kind_of(term_id), terms.places.item(term)):
                start = _Start(node, kind_of(node), origin, posts, weights, weight)
                self._starts[origin.clue].append(start)

    def between(self, clue: Clue, tag: str) -> list[Path]:
        """The strongest first."""
        target = self._tag_id(tag)
        paths = [
            Path(start, tag, start.weights[target], start.strength(target))
            for start in self._starts.get(clue, ())
            if target in start.weights
        ]
        return sorted(paths, key=lambda path: -path.strength)

    def to(self, tag: str) -> list[list[Path]]:
        """The paths from each clue that has any, the strongest first."""
        found = filter(None, (self.between(clue, tag) for clue in self._starts))
        return sorted(found, key=lambda paths: -paths[0].strength)

    def strengths(self, tags: Set[int]) -> dict[Clue, float]:
        """For each clue that leads to any of these ids, the strength of its strongest path."""
        found: dict[Clue, float] = {}
        for clue, starts in self._starts.items():
            for start in starts:
                if tag := next(filter(tags.__contains__, start.weights), None):
                    found[clue] = max(found.get(clue, 0), start.strength(tag))
        return found


def worded(paths: Sequence[Path], strength: float) -> Reason:
    """One clue's paths to a tag, as a reason."""
    best, step = paths[0].start, paths[0].step
    if best.kind not in _NAMES:
        return Reason(share(step, best.kind), strength, (step,), best.node)
    field = "URL" if best.origin.field == "url" else best.origin.field
    text = _NAMES[best.kind].format(field, step.source)
    clues = [path for path in paths if path.start.kind not in _NAMES]
    counted = max(clues, key=lambda path: path.start.origin.label == step.source, default=None)
    if not counted:
        return Reason(text, strength, (step,))
    start, step = counted.start, counted.step
    return Reason(f"{text}; {share(step, start.kind)}", strength, (step,), start.node)


def share(step: Step, kind: Kind) -> str:
    having = _CLUES[kind][1].format(step.source)
    if step.count == 1:
        return f"the one post {having} has this tag"
    verb = "has" if step.weight == 1 else "have"
    return f"{step.weight:,} of {step.count:,} posts {having} {verb} this tag"
