"""Mixes a net's probabilities with the plain habit, as far as the latest posts bear that out."""

from typing import NamedTuple

import numpy as np

from tagrec.methods.ranker import features
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.examples import Examples
from tagrec.methods.ranker.neural_net import NeuralNet

_HABIT = "context.habit"
_SHARES = np.linspace(0, 0.9, 10)
_CLEAR_GAIN = 2  # in log likelihood; less could be chance


class Blend(NamedTuple):
    net: NeuralNet
    habit_share: float = 0

    @classmethod
    def best_for(cls, net: NeuralNet, examples: Examples) -> "Blend":
        table, truth, importance = examples.rows.T, examples.truth, examples.importance
        chances = np.outer(1 - _SHARES, net.probabilities(table)) + np.outer(_SHARES, _habit(table))
        likelihoods = np.log(np.where(truth, chances, 1 - chances).clip(1e-6)) @ importance
        likelihoods[0] += _CLEAR_GAIN
        return cls(net, round(_SHARES.item(likelihoods.argmax()), 1))

    def probabilities(self, table: Floats) -> Floats:
        chances = self.net.probabilities(table)
        if self.habit_share:
            chances += self.habit_share * (_habit(table) - chances)
        return chances


def _habit(table: Floats) -> Floats:
    logarithms = table[..., features.ROWS[_HABIT], :]
    return (np.exp(logarithms) - features.FLOORS[_HABIT]).clip(0, 1)
