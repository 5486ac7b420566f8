"""The numbers that weigh one list against another, and how they are learnt.

A method is written once, against a `Tuning`. Fitting runs it with a `Learner`, which measures each
number on held-out posts at the moment that the method asks for it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from tagrec.graph.store import Record
from tagrec.graph.subjects import Subjects
from tagrec.methods.parts.held_out import MOST_POSTS, HeldOut, best_of
from tagrec.methods.parts.mergers import comb_max, sum_prob
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.rescorers import leading
from tagrec.methods.parts.scorer import Scorer
from tagrec.methods.parts.scores import Floats, Scores

# Not 0 or 1, which would leave no order to a post that only the silenced list can answer.
_COEFFICIENTS = np.arange(1, 100) / 100
_WORD_COEFFICIENTS = np.array([0.1, 0.3, 0.5, 0.7, 0.85, 0.95])  # each costs a run of the method
_CONTENDERS = 15


class Tuning:
    def __init__(self, numbers: Mapping[str, float]) -> None:
        self.numbers = dict(numbers)

    def merge(self, name: str, left: Scores, right: Scores) -> Scores:
        """SumProb of two lists, led by the merge coefficient p and by 1 - p."""
        coefficient = self.numbers[name]
        return sum_prob(leading(left, coefficient), leading(right, 1 - coefficient))

    def merge_words(self, name: str, left: Scores, right: Scores, onward: "Onward") -> Scores:
        """The same for lists of words, which are judged by the tags that `onward` makes of them."""
        return Tuning.merge(self, name, left, right)

    def precision(self, name: str, scores: Scores, k: int) -> float:
        """How many of this source's best k tags are right, as a share."""
        return self.numbers[name]


Onward = Callable[[Tuning, Scores], Scores]


class Learner(Tuning):
    def __init__(self, numbers: Mapping[str, float], held_out: HeldOut) -> None:
        super().__init__(numbers)
        self._held_out = held_out
        self.learnt: dict[str, float] = {}

    def merge(self, name: str, left: Scores, right: Scores) -> Scores:
        """Harenslak's algorithm 10, for all posts at once."""
        candidates = comb_max(left.best(_CONTENDERS), right.best(_CONTENDERS))
        lefts, rights = (leading(side).values_for(candidates) for side in (left, right))
        trials = (1 - (1 - p * lefts) * (1 - (1 - p) * rights) for p in _COEFFICIENTS)
        self._choose(name, _COEFFICIENTS, self._held_out.recalls(candidates, trials))
        return super().merge(name, left, right)

    def merge_words(self, name: str, left: Scores, right: Scores, onward: Onward) -> Scores:
        trials = (Tuning({**self.numbers, name: p}) for p in _WORD_COEFFICIENTS)
        found = (onward(trial, trial.merge(name, left, right)) for trial in trials)
        self._choose(name, _WORD_COEFFICIENTS, np.array([*map(self._held_out.recall, found)]))
        return super().merge(name, left, right)

    def _choose(self, name: str, options: Floats, recalls: Floats) -> None:
        self.learnt[name] = self.numbers[name] = best_of(options, recalls, self.numbers[name])

    def precision(self, name: str, scores: Scores, k: int) -> float:
        if measured := self._held_out.precision(scores, k):
            self.learnt[name] = self.numbers[name] = measured
        return super().precision(name, scores, k)


class Tuned(Scorer):
    """A method with numbers to learn. Until they are learnt, it has `UNFITTED`."""

    fits = True
    UNFITTED: ClassVar[Mapping[str, float]]

    @property
    def most_held_out(self) -> int:
        return MOST_POSTS

    def flow(self, questions: Questions, tuning: Tuning) -> Scores:
        raise NotImplementedError

    def score(self, questions: Questions) -> Scores:
        learnt = self.fitted(questions.view.state.settings) or {}
        return self.flow(questions, Tuning({**self.UNFITTED, **learnt}))

    def fit(
        self,
        records: Sequence[Record],
        settings: Mapping[str, Any],
        subjects: Subjects | None = None,
    ) -> Any:
        if not HeldOut.is_possible(records):
            return None
        held_out = HeldOut(records, settings, subjects, self.most_held_out)
        learner = Learner(self.UNFITTED, held_out)
        self.flow(held_out.questions, learner)
        return learner.learnt
