"""Why a tag was suggested: the post is asked again without each clue, to see what the score loses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tagrec.graph.kinds import KEY_MASK, Ids, Kind, edge_type, kind_of, node_id
from tagrec.graph.store import Graph
from tagrec.methods.ranker import features
from tagrec.methods.ranker.evidence import LEADERS, Evidence, gather
from tagrec.methods.ranker.network import Network, probability
from tagrec.methods.ranker.probes import ORIGIN
from tagrec.suggestion import Reason, Step, Suggestion
from tagrec.terms import Question, resource_of, split_url

_MOST_CLUES_TRIED = 40
_MOST_REASONS = 5
_LEAST_SHIFT = 0.1  # in log odds; a clue that moves a score less is no reason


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


def explained(
    graph: Graph,
    network: Network,
    question: Question,
    never: Ids,
    answer: list[Suggestion],
    width: int,
) -> list[Suggestion]:
    if not answer:
        return answer
    whole = gather(graph, [question], never, width)
    tags = [suggestion.tag for suggestion in answer]
    leaders = [name for name in whole.names[0, :LEADERS] if name]
    paths = _paths(whole, {*tags, *leaders})
    clues = _worth_trying(question, paths, answer)
    lacking = gather(
        graph, [_without(question, clue) for clue in clues] or [question], never, width
    )
    chances = probability(network.logits(lacking.table))
    alone = whole.table.copy()
    rows = slice(features.LEADERS, features.LEADERS + 8)
    alone[:, rows] = np.log(features.FLOORS[rows, None])
    chances_alone = probability(network.logits(alone))

    def explain(suggestion: Suggestion) -> Suggestion:
        tag, score = suggestion.tag, suggestion.score
        losses = score - (chances * lacking.columns_of([[tag]] * len(chances))).sum(1)
        companions = _companions(whole, tag)
        least = _LEAST_SHIFT * score * (1 - score)
        reasons: list[Reason] = []
        for loss, clue in sorted(zip(losses.tolist(), clues, strict=False), reverse=True):
            if loss > (least if reasons else 0):
                reason = _reason(clue, loss, suggestion, question, paths, companions)
                if all(reason.text != other.text for other in reasons):
                    reasons.append(reason)
        if reasons and companions and all(len(reason.path) < 2 for reason in reasons):
            loss = score - float((chances_alone * whole.columns_of([[tag]])).sum())
            if loss > least:
                step = companions[0]
                text = f"it goes with “{step.source}”: {_share(step, Kind.TAG_TAGS)}"
                reasons.append(Reason(text, min(loss, reasons[-1].strength), (step,)))
        if not reasons:
            popular = paths[Clue("collection"), tag]
            text = _share(popular[0].step, Kind.ALL) if popular else "it is among your tags"
            reasons = [Reason(text, score, tuple(path.step for path in popular))]
        return suggestion._replace(reasons=tuple(reasons[:_MOST_REASONS]))

    return [*map(explain, answer)]


def _paths(evidence: Evidence, tags: set[str]) -> dict[tuple[Clue, str], list[Path]]:
    """The edges that the traversal followed to these tags, by the clue that they start from."""
    analyser, edges = evidence.analyser, evidence.edges
    names = {analyser.tag_id(tag): tag for tag in tags}
    owners = _owners(evidence)
    paths = defaultdict(list)
    for probe in np.flatnonzero(edges.counts).tolist():
        term, origin = (
            int(evidence.probes.sources[probe]),
            Kind(evidence.probes.facts[probe, ORIGIN]),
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


def _owners(evidence: Evidence) -> dict[int, dict[tuple[Clue, str], None]]:
    """For each term, the clues that it would vanish with, and how the user wrote it."""
    (question,), analyser = evidence.questions, evidence.analyser
    post, owners = question.post, defaultdict[int, dict[tuple[Clue, str], None]](dict)
    spans = {Kind.PAIR: 2, Kind.TITLE_PHRASE: 3, Kind.TEXT_PHRASE: 2, Kind.URL_PHRASE: 2}
    fields = {"title": question.title, "text": question.text, "URL": question.url}
    which = "same" if post.time == question.time else "latest"
    others = {
        Kind.SITE: (Clue("site"), split_url(post.url)[0]),
        Kind.USER: (Clue("user"), post.user),
        Kind.RESOURCE: (Clue("resource" if post.resource else "site"), resource_of(post)),
        Kind.ALL: (Clue("collection"), "the collection"),
        **{kind: (Clue("time"), f"the {which} {span}") for kind, span in _PERIODS.items()},
    }
    for kind, keys in analyser.asked(question)[0]:
        for place, key in enumerate(keys):
            found: list[tuple[Clue, str]]
            if kind in others:
                found = [others[kind]]
            elif kind == Kind.OPENING:
                found = [(Clue("word", word.stem), word.spelling) for word in question.title[:1]]
            elif kind == Kind.TAG_TAGS:
                found = [(Clue("tag", post.tags[place]), post.tags[place])]
            elif kind in (Kind.AFFIX, Kind.NAME_GRAM):
                pieces = analyser.affixes if kind == Kind.AFFIX else analyser.grams
                words = question.title + (question.url if kind == Kind.NAME_GRAM else [])
                found = [
                    (Clue("word", w.stem), w.spelling) for w in words if key in pieces[w.spelling]
                ]
            else:
                words = fields[_FIELDS.get(kind, "title")][place : place + spans.get(kind, 1)]
                label = " ".join(word.spelling for word in words)
                found = [(Clue("word", word.stem), label) for word in words]
            owners[node_id(kind, key)] |= dict.fromkeys(found)
    return owners


def _worth_trying(
    question: Question, paths: dict[tuple[Clue, str], list[Path]], answer: Sequence[Suggestion]
) -> list[Clue]:
    """Every title word, and then the clues with the strongest paths."""
    worth = defaultdict[Clue, float](float)
    for (clue, _), each in paths.items():
        worth[clue] = max(worth[clue], each[0].pull)
    new = [suggestion.tag for suggestion in answer if suggestion.new]
    for word in question.title + [
        w for w in question.text if any(w.spelling in tag for tag in new)
    ]:
        worth[Clue("word", word.stem)] += 1
    worth.pop(Clue("collection"), None)
    return sorted(worth, key=lambda clue: (-worth[clue], clue))[:_MOST_CLUES_TRIED]


def _without(question: Question, clue: Clue) -> Question:
    post = question.post
    match clue.role:
        case "word":
            fields = (question.title, question.text, question.url)
            title, text, url = ([w for w in words if w.stem != clue.key] for words in fields)
            if title[:1] != question.title[:1]:  # The title then opens with another word.
                post = replace(post, title=" ".join(word.spelling for word in title))
            return question._replace(post=post, title=title, text=text, url=url)
        case "time":
            return question._replace(time=None)
        case "tag":
            post = replace(post, tags=tuple(tag for tag in post.tags if tag != clue.key))
        case "site":
            post = replace(post, url="")
        case "user":
            post = replace(post, user="")
        case _:
            post = replace(post, resource="")
    return question._replace(post=post)


def _companions(evidence: Evidence, tag: str) -> list[Step]:
    """The TAG_TO_TAG edges from the leading candidates to this tag, strongest first."""
    target, leaders = evidence.analyser.tag_id(tag), evidence.leaders
    steps = [
        Step("TAG_TO_TAG", "tag", name, tag, weight, int(leaders.counts[rank]))
        for rank, name in enumerate(evidence.names[0, :LEADERS])
        if (weight := leaders.of(rank).get(target))
    ]
    return sorted(steps, key=lambda step: -step.weight / (step.count + 2))


def _reason(
    clue: Clue,
    loss: float,
    suggestion: Suggestion,
    question: Question,
    paths: dict[tuple[Clue, str], list[Path]],
    companions: Sequence[Step],
) -> Reason:
    direct = paths[clue, suggestion.tag]
    if direct:
        best = direct[0]
        counted = next((path for path in direct if path.kind not in _NAMES), None)
        if best.kind not in _NAMES:
            return Reason(_share(best.step, best.kind), loss, (best.step,), best.term)
        text = _NAMES[best.kind].format(_field(best, question), best.step.source)
        if not counted:
            return Reason(text, loss, (best.step,))
        return Reason(
            f"{text}; {_share(counted.step, counted.kind)}", loss, (counted.step,), counted.term
        )
    for first, second in _detours(clue, paths, companions):
        text = f"“{first.source}” points to “{first.target}”, and {_share(second, Kind.TAG_TAGS)}"
        return Reason(text, loss, (first, second))
    words = [
        w.spelling for w in question.title + question.text + question.url if w.stem == clue.key
    ]
    label = words[0] if words else clue.key or f"the {clue.role}"
    if suggestion.new and words and label in suggestion.tag:
        text = f"“{label}” stands out in this post, and no tag of yours covers it"
        return Reason(text, loss, (Step("CLUE_TO_TAG", "name", label, suggestion.tag, 0, 0),))
    return Reason(f"“{label}” speaks against other tags more than against this one", loss)


def _detours(
    clue: Clue, paths: dict[tuple[Clue, str], list[Path]], companions: Sequence[Step]
) -> Iterator[tuple[Step, Step]]:
    return ((path.step, step) for step in companions for path in paths[clue, step.source][:1])


def _field(path: Path, question: Question) -> str:
    in_title = any(word.spelling == path.step.source for word in question.title)
    return (
        "URL" if path.kind == Kind.NAME_GRAM and not in_title else _FIELDS.get(path.origin, "title")
    )


def _share(step: Step, kind: Kind) -> str:
    having = _CLUES[kind][1].format(step.source)
    if step.count == 1:
        return f"the one post {having} has this tag"
    return f"{step.weight:,} of {step.count:,} posts {having} {'has' if step.weight == 1 else 'have'} this tag"
