"""The arrays that the ranker's kernels work on."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tagrec.analysis.kinds import KIND_MASK, Kind

Floats = NDArray[np.float32]

# Kernels keep to float32, since NumPy and Numba would widen a mixture in different ways.
ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)


def kind_set(*kinds: Kind) -> int:
    """A set that a kernel can read: `1 << kind & kinds` is 0 unless the kind is in it."""
    return sum(1 << kind for kind in kinds)


def by_kind(values: Mapping[Kind, float], other: float = 0, dtype: DTypeLike = "f4") -> np.ndarray:
    """A table that a kind, or an array of kinds, can index."""
    table = np.full(KIND_MASK + 1, other, dtype)
    table[[*values]] = [*values.values()]
    return table
