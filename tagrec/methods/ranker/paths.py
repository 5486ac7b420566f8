"""The edges that a traversal followed from one post to its tags, and how to say them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tagrec.analysis.clues import affixes_of, grams_of, resource_of, split_url
from tagrec.analysis.kinds import KEY_MASK, Kind, edge_type, kind_of
from tagrec.analysis.terms import Analyser, Question
from tagrec.analysis.words import Word
from tagrec.graph.store import Edges
from tagrec.methods.ranker.probes import ORIGIN, Probes
from tagrec.suggestion import Reason, Step


class Clue(NamedTuple):
    """Something that can be taken out of a question: a word's stem, a chosen tag or a field."""

    role: str
    key: str = ""


class Path(NamedTuple):
    step: Step
    term: int  # the node that it starts at
    kind: Kind
    origin: Kind  # the kind of the term that led to that node

    @property
    def pull(self) -> float:
        """A rough worth, to pick the one path that is put into words."""
        if self.kind in _NAME_PULL:
            return _NAME_PULL[self.kind]
        return _CLUE_PULL.get(self.kind, 1) * self.step.weight / (self.step.count + 2)


Paths = dict[tuple[Clue, str], list[Path]]
"""By clue and tag, the weightiest first."""

_NAME_PULL = {Kind.NAME: 1.0, Kind.NAME_PART: 0.15, Kind.NAME_GRAM: 0.05}
_CLUE_PULL = {
    Kind.PAIR: 0.6,
    Kind.AFFIX: 0.2,
    Kind.OPENING: 0.2,
    Kind.TEXT_WORD: 0.8,
    Kind.URL_WORD: 0.7,
}
_PERIODS = {
    Kind.HOUR: "hour or two",
    Kind.DAY: "day or two",
    Kind.WEEK: "week or two",
    Kind.SEASON: "few months",
    Kind.YEAR: "year or two",
}
# The role of each kind of clue, and how to say which posts have it.
_CLUES = {
    Kind.WORD: ("word", "with “{}” in the title"),
    Kind.PAIR: ("phrase", "with “{}” in the title"),
    Kind.AFFIX: ("word", "with a title word like “{}”"),
    Kind.OPENING: ("word", "whose title opens like “{}”"),
    Kind.TEXT_WORD: ("text", "with “{}” in the text"),
    Kind.URL_WORD: ("url", "with “{}” in the URL"),
    Kind.SITE: ("site", "from {}"),
    Kind.USER: ("user", "by {}"),
    Kind.RESOURCE: ("resource", "about {}"),
    Kind.TAG_TAGS: ("tag", "tagged “{}”"),
    **dict.fromkeys(_PERIODS, ("time", "from {}")),
    Kind.ALL: ("collection", "in {}"),
}
_NAMES = {
    Kind.NAME: "the {} names it: “{}”",
    Kind.NAME_PART: "the {} has part of its name: “{}”",
    Kind.NAME_GRAM: "the {} has a word like its name: “{}”",
}
_FIELDS = {
    Kind.TEXT_WORD: "text",
    Kind.TEXT_PHRASE: "text",
    Kind.URL_WORD: "URL",
    Kind.URL_PHRASE: "URL",
}


def paths_to(
    tags: Iterable[str], analyser: Analyser, question: Question, probes: Probes, edges: Edges
) -> Paths:
    """The edges that the traversal followed to these tags, by the clue that they start from."""
    names = {analyser.tag_id(tag): tag for tag in tags}
    owners = _owners(analyser, question)
    paths = defaultdict(list)
    for probe in np.flatnonzero(edges.counts).tolist():
        term, origin = (
            int(probes.sources[probe]),
            Kind(probes.facts[probe, ORIGIN]),
        )
        kind, weights = kind_of(term), edges.of(probe)
        role = _CLUES[kind][0] if kind in _CLUES else "name"
        for clue, label in owners[term & KEY_MASK | origin]:
            for tag in names.keys() & weights.keys():
                step = Step(
                    edge_type(kind), role, label, names[tag], weights[tag], int(edges.counts[probe])
                )
                paths[clue, names[tag]].append(Path(step, term, kind, origin))
    for each in paths.values():
        each.sort(key=lambda path: -path.pull)
    return paths


def _owners(analyser: Analyser, question: Question) -> dict[int, dict[tuple[Clue, str], None]]:
    """For each term, the clues that it would vanish with, and how the user wrote it."""
    post, owners = question.post, defaultdict[int, dict[tuple[Clue, str], None]](dict)
    spans = {Kind.PAIR: 2, Kind.TITLE_PHRASE: 3, Kind.TEXT_PHRASE: 2, Kind.URL_PHRASE: 2}
    title, text, url = analyser.words_of(question)
    fields = {"title": title, "text": text, "URL": url}
    which = "same" if post.time == question.time else "latest"
    others = {
        Kind.SITE: (Clue("site"), split_url(post.url)[0]),
        Kind.USER: (Clue("user"), post.user),
        Kind.RESOURCE: (Clue("resource" if post.resource else "site"), resource_of(post)),
        Kind.ALL: (Clue("collection"), "the collection"),
        **{kind: (Clue("time"), f"the {which} {span}") for kind, span in _PERIODS.items()},
    }
    for ids, _, keys in analyser.asked([question])[0]:
        for place, (term, key) in enumerate(zip(ids.tolist(), keys, strict=True)):
            kind = kind_of(term)
            found: list[tuple[Clue, str]]
            if kind in others:
                found = [others[kind]]
            elif kind == Kind.OPENING:
                found = [(Clue("word", word.stem), word.spelling) for word in title[:1]]
            elif kind == Kind.TAG_TAGS:
                found = [(Clue("tag", post.tags[place]), post.tags[place])]
            elif kind in (Kind.AFFIX, Kind.NAME_GRAM):
                pieces = affixes_of if kind == Kind.AFFIX else grams_of
                words = title + (url if kind == Kind.NAME_GRAM else [])
                found = [
                    (Clue("word", w.stem), w.spelling) for w in words if key in pieces(w.spelling)
                ]
            else:
                words = fields[_FIELDS.get(kind, "title")][place : place + spans.get(kind, 1)]
                label = " ".join(word.spelling for word in words)
                found = [(Clue("word", word.stem), label) for word in words]
            owners[term] |= dict.fromkeys(found)
    return owners


def worded(direct: Sequence[Path], strength: float, title: Sequence[Word]) -> Reason:
    """One clue's paths to a tag, as a reason."""
    best = direct[0]
    if best.kind not in _NAMES:
        return Reason(share(best.step, best.kind), strength, (best.step,), best.term)
    text = _NAMES[best.kind].format(_field(best, title), best.step.source)
    clues = [path for path in direct if path.kind not in _NAMES]
    counted = max(clues, key=lambda path: path.step.source == best.step.source, default=None)
    if not counted:
        return Reason(text, strength, (best.step,))
    return Reason(
        f"{text}; {share(counted.step, counted.kind)}", strength, (counted.step,), counted.term
    )


def _field(path: Path, title: Sequence[Word]) -> str:
    in_title = any(word.spelling == path.step.source for word in title)
    return (
        "URL" if path.kind == Kind.NAME_GRAM and not in_title else _FIELDS.get(path.origin, "title")
    )


def share(step: Step, kind: Kind) -> str:
    having = _CLUES[kind][1].format(step.source)
    if step.count == 1:
        return f"the one post {having} has this tag"
    verb = "has" if step.weight == 1 else "have"
    return f"{step.weight:,} of {step.count:,} posts {having} {verb} this tag"
