"""Fusion of any methods: Harenslak's sections 4.4.1 and 4.4.2."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, cast

import numpy as np

from tagrec.errors import InputError
from tagrec.graph.memory import MemoryGraph
from tagrec.graph.store import Record, Store, View
from tagrec.graph.subjects import Subjects
from tagrec.methods import FITTED
from tagrec.methods.base import Method
from tagrec.methods.parts import mergers
from tagrec.methods.parts.held_out import HeldOut, best_of
from tagrec.methods.parts.logistic import fit_logistic, probability
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.rescorers import min_max
from tagrec.methods.parts.scorer import Scorer
from tagrec.methods.parts.scores import Floats, Scores, Trail
from tagrec.suggestion import Reason

_TAGS_OF_A_MEMBER = 20
_WEIGHTS = np.arange(1, 21) / 20


class Fusion(Scorer):
    """Its fit holds its members' fits, so that one name is stored for them all."""

    USUAL_MEMBERS = "harenslak+tfidf+user-popular"
    merge: Callable[..., Scores]
    learns = False  # whether it has a `learn`

    def __init__(self, members: Sequence[Method], weights: Sequence[float | None]) -> None:
        if any(weight is not None for weight in weights):
            raise InputError("Only linear takes weights, as in linear:0.7*harenslak+0.3*tfidf.")
        self.members = members
        self.fits = self.learns or any(member.fits for member in members)

    def combine(self, lists: Sequence[Scores], learnt: Sequence[float] | None) -> Scores:
        return self.merge(*lists)

    def learn(self, lists: Sequence[Scores], held_out: HeldOut) -> Floats:
        raise NotImplementedError

    def prepare(self, store: Store) -> None:
        for member in self.members:
            member.prepare(store)

    def score(self, questions: Questions) -> Scores:
        fitted = self.fitted(questions.view.state.settings) or {}
        return self.combine(self._ask(questions, fitted.get("members", {})), fitted.get("learnt"))

    def fit(
        self,
        records: Sequence[Record],
        settings: Mapping[str, Any],
        subjects: Subjects | None = None,
    ) -> Any:
        if not (self.learns and HeldOut.is_possible(records)):
            return {"members": self._fit_members(records, settings, subjects)}
        held_out = HeldOut(records, settings, subjects)
        members = self._fit_members(held_out.past, settings, subjects)
        learnt = self.learn(self._ask(held_out.questions, members), held_out)
        return {"members": members, "learnt": learnt.round(6).tolist()}

    def _fit_members(
        self, records: Sequence[Record], settings: Mapping[str, Any], subjects: Subjects | None
    ) -> Any:
        return {
            FITTED + member.name: {
                "posts": len(records),
                "model": member.fit(records, settings, subjects),
            }
            for member in self.members
            if member.fits
        }

    def _ask(self, questions: Questions, fits: Mapping[str, Any]) -> list[Scores]:
        view = cast(View, _WithSettings(questions.view, fits))
        return [min_max(_scores_of(member, view, questions)) for member in self.members]


class CombMin(Fusion):
    merge = staticmethod(mergers.comb_min)


class CombMax(Fusion):
    merge = staticmethod(mergers.comb_max)


class CombSum(Fusion):
    merge = staticmethod(mergers.comb_sum)


class CombAnz(Fusion):
    merge = staticmethod(mergers.comb_anz)


class CombMnz(Fusion):
    merge = staticmethod(mergers.comb_mnz)


class Linear(Fusion):
    """4.15. Weights that are not given are learnt by Recall@5."""

    def __init__(self, members: Sequence[Method], weights: Sequence[float | None]) -> None:
        self._given = [weight for weight in weights if weight is not None]
        if 0 < len(self._given) < len(members):
            raise InputError("Give every member of linear a weight, or none to have them learnt.")
        self.learns = not self._given
        super().__init__(members, ())

    def combine(self, lists: Sequence[Scores], learnt: Sequence[float] | None) -> Scores:
        weights = self._given or learnt or [1 / len(lists)] * len(lists)
        return mergers.comb_sum(*map(Scores.times, lists, weights))

    def learn(self, lists: Sequence[Scores], held_out: HeldOut) -> Floats:
        """Sets one weight at a time to its best value, twice over."""
        candidates = mergers.comb_sum(*lists)
        columns = np.array([scores.values_for(candidates) for scores in lists])
        weights = np.full(len(lists), 0.5)
        for member in [*range(len(lists))] * 2:
            others = weights @ columns - weights[member] * columns[member]
            trials = (others + weight * columns[member] for weight in _WEIGHTS)
            recalls = held_out.recalls(candidates, trials)
            weights[member] = best_of(_WEIGHTS, recalls, weights[member])
        return weights / weights.sum()


class Stacking(Fusion):
    """A logistic regression on each member's score, and on whether it offers the tag at all."""

    learns = True
    _UNFITTED: ClassVar = (-4.0, 2.0, 0.5)  # the constant, a score, an offer

    def combine(self, lists: Sequence[Scores], learnt: Sequence[float] | None) -> Scores:
        candidates, features = _features(lists)
        weights = learnt or np.repeat(self._UNFITTED, [1, len(lists), len(lists)])
        return candidates.scored(probability((features * weights).sum(axis=1)))

    def learn(self, lists: Sequence[Scores], held_out: HeldOut) -> Floats:
        candidates, features = _features(lists)
        start = np.zeros(features.shape[1])
        return fit_logistic(features, held_out.hits(candidates), start=start, ridge=1, steps=12)


def _features(lists: Sequence[Scores]) -> tuple[Scores, Floats]:
    candidates = mergers.comb_sum(*lists)
    offers = [scores.scored(np.ones(len(scores.values))) for scores in lists]
    columns = [scores.values_for(candidates) for scores in (*lists, *offers)]
    return candidates, np.column_stack([np.ones(len(candidates.values)), *columns])


def _scores_of(member: Method, view: View, questions: Questions) -> Scores:
    request = replace(questions.request, k=max(questions.k, _TAGS_OF_A_MEMBER))
    answers = member.suggest(view, questions.posts, request)
    suggestions = [suggestion for answer in answers for suggestion in answer]

    def why(row: int) -> list[Trail]:
        reasons = suggestions[row].reasons or (Reason("among its best tags", 1),)
        total = sum(abs(reason.strength) for reason in reasons) or 1
        return [
            Trail(
                reason.strength / total, (), replace(reason, text=f"{member.name}: {reason.text}")
            )
            for reason in reasons
        ]

    scores = questions.tags({each.tag: each.score for each in answer} for answer in answers)
    return replace(scores, why=why)


class _WithSettings:
    """A view in which the members find their fits."""

    def __init__(self, view: View, settings: Mapping[str, Any]) -> None:
        self._view = view
        self.is_for_fitting = isinstance(view, MemoryGraph)
        self.state = replace(view.state, settings={**view.state.settings, **settings})

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)
