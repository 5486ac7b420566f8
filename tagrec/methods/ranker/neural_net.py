"""A small neural net from a candidate's features to the odds that it is right.

It is a few matrix products, which scores a candidate many times faster than boosted trees do,
and a net fitted ahead of time can go on learning from one collection in a few steps.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tagrec.methods.parts.logistic import fit_logistic, probability
from tagrec.methods.ranker.arrays import Floats

_LEAST_SHOWN_LOGIT = -3
# BLAS would share a wider product among threads, which then mostly wait for each other.
_COLUMNS_AT_ONCE = 40


class NeuralNet(NamedTuple):
    centre: Floats  # of each feature
    spread: Floats
    layers: list[Floats]  # weights, biases, weights, biases...

    @classmethod
    def untrained(cls, rows: Floats, widths: Sequence[int], seed: int = 0) -> "NeuralNet":
        random, sizes, layers = np.random.default_rng(seed), [rows.shape[1], *widths, 1], []
        for inputs, outputs in pairwise(sizes):
            layers += [random.normal(0, inputs**-0.5, (outputs, inputs)), np.zeros((outputs, 1))]
        sample = rows[:: len(rows) // 100_000 + 1].astype(np.float32)
        centre, spread = sample.mean(0)[:, None], sample.std(0)[:, None] + np.float32(0.3)
        return cls(centre, spread, [layer.astype(np.float32) for layer in layers])

    @classmethod
    def from_json(cls, stored: Any) -> "NeuralNet":
        centre, spread, *layers = (np.array(array, np.float32) for array in stored)
        return cls(centre, spread, layers)

    def to_json(self) -> Any:
        arrays = [self.centre, self.spread, *self.layers]
        return [array.astype(np.float64).round(4).tolist() for array in arrays]

    def logits(self, table: Floats) -> Floats:
        """The table has features along its last axis but one, and candidates along its last."""
        # Scaling the first layer is less work than scaling the table.
        weights = self.layers[0] / self.spread.T
        layers = [weights, self.layers[1] - weights @ self.centre, *self.layers[2:]]
        logits = np.empty((*table.shape[:-2], table.shape[-1]), np.float32)
        for start in range(0, table.shape[-1], _COLUMNS_AT_ONCE):
            columns = slice(start, start + _COLUMNS_AT_ONCE)
            logits[..., columns] = forward(layers, table[..., columns])[-1][..., 0, :]
        return logits

    def probabilities(self, table: Floats) -> Floats:
        return probability(self.logits(table))

    def trained(
        self,
        rows: Floats,
        truth: Floats,
        importance: Floats,
        *,
        steps: int,
        rate: float,
        batch: int,
        decay: float = 0,
    ) -> "NeuralNet":
        """AdamW on the log loss, with a rate that falls to 0. Here each candidate is a row."""
        # The layers are views of one array, so that each update is a few operations in all.
        values = np.concatenate(self.layers, axis=None)
        ends = np.cumsum([layer.size for layer in self.layers])[:-1]
        layers = [*map(np.reshape, np.split(values, ends), (layer.shape for layer in self.layers))]
        mean, mean_square = np.zeros_like(values), np.zeros_like(values)  # of recent gradients
        order = np.resize(np.random.default_rng(0).permutation(len(rows)), (steps, batch))
        centre, scale = self.centre.T, 1 / self.spread.T
        for step, some in enumerate(order, 1):
            inputs = rows[some]
            inputs -= centre
            inputs *= scale
            by_layer = gradients(layers, inputs.T, truth[some], importance[some] / batch)
            gradient = np.concatenate(by_layer, axis=None)
            mean += 0.1 * (gradient - mean)
            mean_square += 0.01 * (gradient * gradient - mean_square)
            step_size = rate * min(step / 10, 1) * (1 - step / (steps + 1))
            values *= 1 - step_size * decay
            values -= step_size * mean / (np.sqrt(mean_square / (1 - 0.99**step)) + 1e-6)
        return self._replace(layers=layers)

    def calibrated(self, rows: Floats, truth: Floats, importance: Floats) -> "NeuralNet":
        """Scale and shift the logits to fit these rows best, which changes no order."""
        logits = self.logits(rows.T)
        matters = logits > _LEAST_SHOWN_LOGIT
        inputs = np.column_stack([logits[matters], np.ones(matters.sum())])
        line = fit_logistic(
            inputs, truth[matters], importance=importance[matters], start=[1, 0], ridge=10, steps=4
        )
        scale, shift = np.float32(max(line[0], 0.5)), np.float32(line[1])
        *hidden, weights, bias = self.layers
        return self._replace(layers=[*hidden, weights * scale, bias * scale + shift])


def forward(layers: Sequence[Floats], inputs: Floats) -> list[Floats]:
    """The inputs, then each layer's outputs. The last are logits, and the others are rectified."""
    outputs = [inputs]
    for at in range(0, len(layers), 2):
        output = layers[at] @ outputs[-1]
        output += layers[at + 1]
        outputs.append(np.maximum(output, 0, out=output) if at + 2 < len(layers) else output)
    return outputs


def gradients(
    layers: Sequence[Floats], inputs: Floats, truth: Floats, importance: np.ndarray
) -> list[Floats]:
    """For each of the layers, the gradient of the log loss summed over the inputs' columns."""
    outputs = forward(layers, inputs)
    error = (probability(outputs.pop()) - truth) * importance
    found: list[Floats] = []
    for weights in layers[-2::-2]:
        below = outputs.pop()
        found[:0] = [error @ below.T, error.sum(1, keepdims=True)]
        if outputs:
            error = (weights.T @ error) * (below > 0)
    return found
