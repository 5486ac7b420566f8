"""Logistic regression."""

import numpy as np
from numpy.typing import ArrayLike


def probability(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def fit_logistic(
    rows: np.ndarray,
    truth: np.ndarray,
    *,
    start: ArrayLike,
    ridge: float,
    steps: int,
    importance: ArrayLike = 1.0,
) -> np.ndarray:
    """A weight for each column, by Newton's method. `ridge` holds the weights near `start`."""
    weights = np.array(start, float)
    for _ in range(steps):
        chances = probability(rows @ weights)
        gradient = rows.T @ ((chances - truth) * importance) + ridge * (weights - start)
        curvature = rows.T * (chances * (1 - chances) * importance) @ rows
        weights -= np.linalg.solve(curvature + ridge * np.eye(len(weights)), gradient)
    return weights
