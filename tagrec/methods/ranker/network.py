"""The ranker: a small neural network from a candidate's features to the odds that it is right.

It is a few matrix products, which scores a candidate many times faster than boosted trees do,
and a network fitted ahead of time can go on learning from one collection in a few steps.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tagrec.methods.ranker.candidates import Floats

_LEAST_SHOWN_LOGIT = -3
_CAUTION = 10


class Network(NamedTuple):
    """Features lie along the second axis from the end, and candidates along the last."""

    centre: Floats
    spread: Floats
    layers: list[Floats]  # weights, biases, weights, biases...

    @classmethod
    def untrained(cls, rows: Floats, widths: Sequence[int], seed: int = 0) -> "Network":
        random, sizes, layers = np.random.default_rng(seed), [rows.shape[1], *widths, 1], []
        for inputs, outputs in pairwise(sizes):
            layers += [random.normal(0, inputs**-0.5, (outputs, inputs)), np.zeros((outputs, 1))]
        sample = rows[:: len(rows) // 100_000 + 1].astype(np.float32)
        centre, spread = sample.mean(0)[:, None], sample.std(0)[:, None] + np.float32(0.3)
        return cls(centre, spread, [layer.astype(np.float32) for layer in layers])

    @classmethod
    def from_json(cls, stored: Any) -> "Network":
        centre, spread, *layers = (np.array(array, np.float32) for array in stored)
        return cls(centre, spread, layers)

    def to_json(self) -> Any:
        arrays = [self.centre, self.spread, *self.layers]
        return [array.astype(np.float64).round(4).tolist() for array in arrays]

    def logits(self, table: Floats) -> Floats:
        # Scaling the first layer is less work than scaling the table.
        weights = self.layers[0] / self.spread.T
        layers = [weights, self.layers[1] - weights @ self.centre, *self.layers[2:]]
        return _forward(layers, table)[-1][..., 0, :]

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
    ) -> "Network":
        """AdamW on the log loss, with a rate that falls to 0. Here each candidate is a row."""
        random = np.random.default_rng(0)
        values = np.concatenate([layer.ravel() for layer in self.layers])
        ends = np.cumsum([layer.size for layer in self.layers])[:-1]
        layers = [*map(np.reshape, np.split(values, ends), (layer.shape for layer in self.layers))]
        momentum, energy = np.zeros_like(values), np.zeros_like(values)
        order = np.resize(random.permutation(len(rows)), (steps, batch))
        centre, scale = self.centre.T, 1 / self.spread.T
        for step, some in enumerate(order, 1):
            inputs = rows[some]
            inputs -= centre
            inputs *= scale
            outputs = _forward(layers, inputs.T)
            error = (probability(outputs.pop()) - truth[some]) * importance[some] / batch
            slopes: list[np.ndarray] = []
            for weights in layers[-2::-2]:
                inputs = outputs.pop()
                slopes[:0] = [(error @ inputs.T).ravel(), error.sum(1)]
                if outputs:
                    error = (weights.T @ error) * (inputs > 0)
            slope = np.concatenate(slopes)
            momentum += 0.1 * (slope - momentum)
            energy += 0.01 * (slope * slope - energy)
            pace = rate * min(step / 10, 1) * (1 - step / (steps + 1))
            values *= 1 - pace * decay
            values -= pace * momentum / (np.sqrt(energy / (1 - 0.99**step)) + 1e-6)
        return self._replace(layers=layers)

    def calibrated(self, rows: Floats, truth: Floats, importance: Floats) -> "Network":
        """Scale and shift the logits to fit these rows best, which changes no order."""
        logits = self.logits(rows.T)
        matters = logits > _LEAST_SHOWN_LOGIT
        inputs = np.stack([logits[matters], np.ones(matters.sum())])
        truth, importance, unchanged = truth[matters], importance[matters], np.array([1.0, 0.0])
        line = unchanged
        for _ in range(4):  # Newton's method, held near to no change where rows are few.
            chances = probability(line @ inputs)
            slope = inputs @ (importance * (chances - truth)) + _CAUTION * (line - unchanged)
            curve = (inputs * importance * chances * (1 - chances)) @ inputs.T
            line = line - np.linalg.solve(curve + _CAUTION * np.eye(2), slope)
        scale, shift = np.float32(max(line[0], 0.5)), np.float32(line[1])
        *hidden, weights, bias = self.layers
        return self._replace(layers=[*hidden, weights * scale, bias * scale + shift])


def probability(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def _forward(layers: Sequence[Floats], table: Floats) -> list[Floats]:
    outputs = [table]
    for at in range(0, len(layers), 2):
        output = layers[at] @ outputs[-1]
        output += layers[at + 1]
        outputs.append(np.maximum(output, 0, out=output) if at + 2 < len(layers) else output)
    return outputs
