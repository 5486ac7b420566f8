"""Why a tag was suggested: ask again without each clue, and see what the score loses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagrec.analysis.filler import is_filler
from tagrec.analysis.kinds import Kind
from tagrec.analysis.terms import Question
from tagrec.methods.ranker import features
from tagrec.methods.ranker.about_candidates import LEADERS
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.blend import Blend
from tagrec.methods.ranker.evidence import Evidence
from tagrec.methods.ranker.features.relatives import RELATIONS
from tagrec.methods.ranker.origins import Clue, Origins, Words
from tagrec.methods.ranker.paths import Paths, share, worded
from tagrec.post import clue_key
from tagrec.suggestion import Reason, Step, Suggestion

_MOST_CLUES_TRIED, _FEWEST_CLUES_TRIED, _MOST_WORDS_TRIED = 40, 6, 100_000
_MOST_REASONS = 5
_NO_CLUE = "a guess: nothing in this post points to it"
_LEAST_SHIFT = 0.1  # in log odds; a clue that moves a score less is no reason
_LEAST_NEARING = 0.02  # how much nearer to a tag a word must bring the post, to be named for it
_RELATED = {"broader": "broader than", "narrower": "narrower than", "related": "related to"}


class _Loss(NamedTuple):
    """What a suggestion loses without a clue."""

    score: float
    nearness: float
    clue: Clue


def explained(
    gather: Callable[[Sequence[Question]], Evidence],
    net: Blend,
    question: Question,
    answer: list[Suggestion],
) -> list[Suggestion]:
    if not answer:
        return answer
    whole = gather([question])
    explainer = _Explainer(whole)
    clues = explainer.clues_worth_trying(answer)
    lacking = gather([_without(question, explainer.words, clue) for clue in clues] or [question])
    without_clues = _scores(answer, lacking, net.probabilities(lacking.table))
    nearing = np.zeros_like(without_clues)
    if whole.nearness is not None and lacking.nearness is not None:
        nearing = _scores(answer, whole, whole.nearness) - _scores(
            answer, lacking, lacking.nearness
        )

    def without_family(prefix: str) -> list[float]:
        rows = [row for name, row in features.ROWS.items() if name.startswith(prefix)]
        table = whole.table.copy()
        table[:, rows] = features.BLANK[rows, None]
        return _scores(answer, whole, net.probabilities(table))[:, 0].tolist()

    def explain(
        suggestion: Suggestion, scores: Floats, nearer: Floats, *alone: float
    ) -> Suggestion:
        losses = map(_Loss, (suggestion.score - scores).tolist(), nearer.tolist(), clues)
        reasons = explainer.reasons(suggestion, sorted(losses, reverse=True), *alone)
        return suggestion._replace(reasons=tuple(reasons))

    alone = map(without_family, ("clues.leaders.", "relatives."))
    return [*map(explain, answer, without_clues, nearing, *alone)]


class _Explainer:
    """Puts into words what the traversals found for one question."""

    def __init__(self, evidence: Evidence) -> None:
        found, (question,) = evidence.found, evidence.questions
        self._tag_id, self._evidence = evidence.analyser.tag_id, evidence
        origins = Origins(question, evidence.fields)
        self._paths = Paths(evidence.analyser, origins, found.sources, found.edges)
        self.words = self._paths.words
        self._spellings = {word.stem: word.spelling for word in [*chain(*self.words)][::-1]}
        self._leaders = [
            (name, found.leader_edges.counts.item(rank), found.leader_edges.of(rank))
            for rank, name in enumerate(evidence.names[0, :LEADERS])
            if name
        ]

    def clues_worth_trying(self, answer: Sequence[Suggestion]) -> list[Clue]:
        """Every title word, and then the clues with the strongest paths."""
        tags = [each.tag for each in answer] + [name for name, _, _ in self._leaders]
        worth = self._paths.strengths({*map(self._tag_id, tags)})
        new = [suggestion.tag for suggestion in answer if suggestion.new]
        in_new = [word for word in self.words.text if any(word.spelling in tag for tag in new)]
        for clue in (Clue("word", word.stem) for word in self.words.title + in_new):
            worth[clue] = worth.get(clue, 0) + 1
        if self._evidence.nearness is not None:  # A word may then count with no path at all.
            for place, word in enumerate(self.words.text[: 2 * _MOST_CLUES_TRIED]):
                clue, guess = Clue("word", word.stem), len(word.spelling) / (20 + place)
                worth[clue] = max(worth.get(clue, 0), guess)
        worth.pop(Clue("collection"), None)
        affordable = max(_MOST_WORDS_TRIED // (len(self.words.text) + 1), _FEWEST_CLUES_TRIED)
        ordered = sorted(worth, key=lambda clue: (-worth[clue], clue))
        return ordered[: min(affordable, _MOST_CLUES_TRIED)]

    def reasons(
        self,
        suggestion: Suggestion,
        losses: Sequence[_Loss],
        without_leaders: float,
        without_relatives: float,
    ) -> list[Reason]:
        """`losses` has what the score loses without each clue, the greatest first."""
        score, companions = suggestion.score, self._companions(suggestion.tag)
        least = _LEAST_SHIFT * score * (1 - score)
        reasons: list[Reason] = []
        for loss, nearing, clue in losses:
            if loss <= (least if reasons else 0) or len(reasons) == _MOST_REASONS:
                break
            is_near = nearing >= _LEAST_NEARING and clue.role == "word"
            reason = self._reason(clue, loss, suggestion, [] if is_near else companions)
            if reasons and self._is_filler(clue, reason):
                continue
            if is_near and not reason.path:
                text = f"“{self._spellings[clue.key]}” is close to this tag in meaning"
                reasons.append(Reason(text, loss))
            # A clue that helps with no path to show for it is named only if it helps most.
            elif not reasons or (reason.path and all(reason.path != r.path for r in reasons)):
                reasons.append(reason)
        if not reasons:
            popular = [
                path.step for path in self._paths.between(Clue("collection"), suggestion.tag)
            ]
            text = share(popular[0], Kind.ALL) if popular else _NO_CLUE
            return [Reason(text, score, tuple(popular))]
        loss = score - without_leaders
        if companions and loss > least and all(len(reason.path) < 2 for reason in reasons):
            step = companions[0]
            text = f"“{step.source}” may fit too, and {share(step, Kind.TAG_TAGS)}"
            reasons.append(Reason(text, min(loss, reasons[-1].strength), (step,)))
        loss = score - without_relatives
        if loss > least and (relation := self._relation(suggestion.tag)):
            reasons.append(Reason(relation, min(loss, reasons[-1].strength)))
        return reasons[:_MOST_REASONS]

    def _is_filler(self, clue: Clue, reason: Reason) -> bool:
        """A stop word may help a little, but it is worth naming only if it helps most."""
        if clue.role != "word":
            return False
        step = reason.path[0] if reason.path else None
        words = step.source if step else self._spellings[clue.key]
        is_name = step is not None and step.role == "name"
        return not is_name and is_filler(words, self._evidence.analyser.settings.language)

    def _relation(self, tag: str) -> str | None:
        """How the vocabulary ties this tag to the first leader that it ties it to."""
        found, names = self._evidence.found, self._evidence.names[0]
        if links := found.relative_links:
            leaders = np.arange(LEADERS).repeat(np.diff(links.offsets))
            for leader, column, weight in zip(leaders, links.columns, links.weights, strict=True):
                if names[column] == tag:
                    relation = _RELATED[RELATIONS[int(weight)]]
                    return f"in the vocabulary it is {relation} “{names[leader]}”"
        return None

    def _companions(self, tag: str) -> list[Step]:
        """The TAG_TO_TAG edges from the leading candidates to this tag, strongest first."""
        target = self._tag_id(tag)
        steps = [
            Step("TAG_TO_TAG", "tag", name, tag, weights[target], posts)
            for name, posts, weights in self._leaders
            if target in weights
        ]
        return sorted(steps, key=lambda step: -step.weight / (step.count + 2))

    def _reason(
        self, clue: Clue, loss: float, suggestion: Suggestion, companions: Sequence[Step]
    ) -> Reason:
        if direct := self._paths.between(clue, suggestion.tag):
            return worded(direct, loss)
        for second in companions:
            if detours := self._paths.between(clue, second.source):
                first = detours[0].step
                text = f"“{first.source}” points to “{first.target}”"
                return Reason(f"{text}, and {share(second, Kind.TAG_TAGS)}", loss, (first, second))
        spelt = self._spellings.get(clue.key, "")
        label = spelt or clue.key or f"the {clue.role}"
        if suggestion.new and spelt and spelt in suggestion.tag:
            return Reason(f"“{label}” stands out in this post, and no tag of yours covers it", loss)
        return Reason(f"“{label}” makes this tag more likely than others", loss)


def _scores(answer: Sequence[Suggestion], evidence: Evidence, chances: Floats) -> Floats:
    """A row for each suggestion: its score for each question, or 0 where it is no candidate."""
    ids = np.array([evidence.analyser.tag_id(each.tag) for each in answer])
    order = ids.argsort()
    rows = order[ids.searchsorted(evidence.tags, sorter=order) % len(ids)]
    questions, columns = np.nonzero(ids[rows] == evidence.tags)
    scores = np.zeros((len(answer), len(chances)), np.float32)
    scores[rows[questions, columns], questions] = chances[questions, columns]
    for row, suggestion in enumerate(answer):
        if suggestion.new:
            scores[row] = (chances * evidence.columns_of([[suggestion.tag]] * len(chances))).sum(1)
    return scores


def _without(question: Question, words: Words, clue: Clue) -> Question:
    post = question.post
    match clue.role:
        case "word":
            spellings = {word.spelling: word for word in chain(*words) if word.stem == clue.key}
            opens = any(word.stem == clue.key for word in words.title[:1])
            return question._replace(without=(*spellings.values(),), has_opening=not opens)
        case "time":
            return question._replace(time=None)
        case "tag":
            post = replace(post, tags=tuple(tag for tag in post.tags if tag != clue.key))
        case "site":
            return question._replace(has_site=False)
        case "clue":
            post = replace(post, clues=tuple(c for c in post.clues if clue_key(c) != clue.key))
        case "user":
            post = replace(post, user="")
        case _:
            post = replace(post, resource="")
    return question._replace(post=post)
