"""Why a tag was suggested: ask again without each clue, and see what the score loses."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from tagrec.analysis.kinds import Kind
from tagrec.analysis.terms import Question, Words
from tagrec.methods.ranker import features
from tagrec.methods.ranker.evidence import LEADERS, Evidence
from tagrec.methods.ranker.network import Network, probability
from tagrec.methods.ranker.paths import Clue, Paths, paths_to, share, worded
from tagrec.suggestion import Reason, Step, Suggestion

_MOST_CLUES_TRIED = 40
_MOST_REASONS = 5
_NO_CLUE = "a guess: nothing in this post points to it"
_LEAST_SHIFT = 0.1  # in log odds; a clue that moves a score less is no reason


def explained(
    gather: Callable[[Sequence[Question]], Evidence],
    network: Network,
    question: Question,
    answer: list[Suggestion],
) -> list[Suggestion]:
    if not answer:
        return answer
    whole = gather([question])
    tags = [suggestion.tag for suggestion in answer]
    leaders = [name for name in whole.names[0, :LEADERS] if name]
    paths = paths_to([*tags, *leaders], whole.analyser, question, whole.probes, whole.edges)
    words = whole.analyser.words_of(question)
    clues = _worth_trying(words, paths, answer)
    lacking = gather([_without(question, words, clue) for clue in clues] or [question])
    chances = probability(network.logits(lacking.table))
    alone = whole.table.copy()
    rows = slice(features.LEADERS, features.LEADERS + features.SET_ROWS)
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
                reason = _reason(clue, loss, suggestion, words, paths, companions)
                # A clue that helps with no path to show for it is named only if it helps most.
                if not reasons or (reason.path and all(reason.path != r.path for r in reasons)):
                    reasons.append(reason)
        if reasons and companions and all(len(reason.path) < 2 for reason in reasons):
            loss = score - float((chances_alone * whole.columns_of([[tag]])).sum())
            if loss > least:
                step = companions[0]
                text = f"it goes with “{step.source}”: {share(step, Kind.TAG_TAGS)}"
                reasons.append(Reason(text, min(loss, reasons[-1].strength), (step,)))
        if not reasons:
            popular = paths[Clue("collection"), tag]
            text = share(popular[0].step, Kind.ALL) if popular else _NO_CLUE
            reasons = [Reason(text, score, tuple(path.step for path in popular))]
        return suggestion._replace(reasons=tuple(reasons[:_MOST_REASONS]))

    return [*map(explain, answer)]


def _worth_trying(words: Words, paths: Paths, answer: Sequence[Suggestion]) -> list[Clue]:
    """Every title word, and then the clues with the strongest paths."""
    worth = defaultdict[Clue, float](float)
    for (clue, _), each in paths.items():
        worth[clue] = max(worth[clue], each[0].pull)
    new = [suggestion.tag for suggestion in answer if suggestion.new]
    for word in words.title + [w for w in words.text if any(w.spelling in tag for tag in new)]:
        worth[Clue("word", word.stem)] += 1
    worth.pop(Clue("collection"), None)
    return sorted(worth, key=lambda clue: (-worth[clue], clue))[:_MOST_CLUES_TRIED]


def _without(question: Question, words: Words, clue: Clue) -> Question:
    post = question.post
    match clue.role:
        case "word":
            rest = Words(*([w for w in field if w.stem != clue.key] for field in words))
            if rest.title[:1] != words.title[:1]:  # The title then opens with another word.
                post = replace(post, title=" ".join(word.spelling for word in rest.title))
            words = rest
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
    return question._replace(post=post, edited=words)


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
    words: Words,
    paths: Paths,
    companions: Sequence[Step],
) -> Reason:
    if direct := paths[clue, suggestion.tag]:
        return worded(direct, loss, words.title)
    for first, second in _detours(clue, paths, companions):
        text = f"“{first.source}” points to “{first.target}”, and {share(second, Kind.TAG_TAGS)}"
        return Reason(text, loss, (first, second))
    spelt = next((word.spelling for word in chain(*words) if word.stem == clue.key), "")
    label = spelt or clue.key or f"the {clue.role}"
    if suggestion.new and spelt and spelt in suggestion.tag:
        text = f"“{label}” stands out in this post, and no tag of yours covers it"
        return Reason(text, loss)
    return Reason(f"“{label}” suits this tag better than its rivals", loss)


def _detours(clue: Clue, paths: Paths, companions: Sequence[Step]) -> Iterator[tuple[Step, Step]]:
    return ((path.step, step) for step in companions for path in paths[clue, step.source][:1])
