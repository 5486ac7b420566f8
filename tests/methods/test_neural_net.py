import numpy as np
import pytest

from tagrec.methods.parts.logistic import fit_logistic, probability
from tagrec.methods.ranker.neural_net import NeuralNet, forward, gradients


@pytest.mark.parametrize("widths", [(), (5,), (6, 4)])
def test_gradients_match_finite_differences(widths):
    random = np.random.default_rng(0)
    rows = random.normal(size=(30, 7))
    truth, importance = random.integers(0, 2, 30), random.uniform(0.5, 3, 30)
    layers = [random.normal(size=each.shape) for each in NeuralNet.untrained(rows, widths).layers]

    def loss():
        (logits,) = forward(layers, rows.T)[-1]
        return importance @ (np.logaddexp(0, logits) - truth * logits)

    for layer, gradient in zip(layers, gradients(layers, rows.T, truth, importance), strict=True):
        measured = np.zeros_like(layer)
        for at, value in np.ndenumerate(layer.copy()):
            layer[at] = value + 1e-6
            above = loss()
            layer[at] = value - 1e-6
            measured[at], layer[at] = (above - loss()) / 2e-6, value
        assert measured.any()
        np.testing.assert_allclose(gradient, measured, rtol=1e-5, atol=1e-6)


def test_it_learns_calibrated_odds():
    random = np.random.default_rng(0)
    rows = random.normal(size=(20_000, 3)).astype(np.float32)
    chance = probability(2 * np.abs(rows[:, 0]) - rows[:, 1] - 2)
    truth = (random.random(len(rows)) < chance).astype(np.float32)
    net = NeuralNet.untrained(rows, [8]).trained(
        rows, truth, np.ones_like(truth), steps=600, rate=0.02, batch=256
    )
    assert np.abs(net.probabilities(rows.T) - chance).mean() < 0.02


def test_a_logistic_fit_finds_the_odds_and_stays_at_its_start_without_rows():
    rows, truth = np.ones((2, 1)), np.array([1, 0])
    options = {"start": [0.5], "ridge": 1e-9, "steps": 12}
    assert fit_logistic(rows, truth, importance=[3, 1], **options) == pytest.approx(np.log(3))
    assert fit_logistic(rows[:0], truth[:0], **options) == 0.5
