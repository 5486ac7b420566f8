"""How well ranked tags match the tags that people gave."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagrec.errors import InputError
from tagrec.post import fold

MOST_TAGS = 20
RESAMPLES = 1000

Floats = NDArray[np.float64]


def challenge_key(tag: str) -> str:
    """The 2009 challenge compares only letters and digits, so to it `c` and `c++` are one tag."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", tag).casefold()))


@dataclass(frozen=True)
class Rules:
    key: Callable[[str], str] = fold  # the form in which tags are compared
    out_of_k: bool = True  # whether precision divides by k, or by the number of tags offered
    f1_of_means: bool = True  # whether F1 comes from mean precision and recall, or is itself a mean


RULES = {
    "standard": Rules(),
    "thesis": Rules(out_of_k=False, f1_of_means=False),
    "challenge": Rules(challenge_key, out_of_k=False),
}


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


class Scores:
    """Answers compared with the truth, post by post. Posts with no true tag are left out."""

    def __init__(
        self,
        truths: Iterable[Iterable[str]],
        answers: Iterable[Iterable[str]],
        rules: Rules = RULES["standard"],
        depth: int = MOST_TAGS,
    ) -> None:
        rows, wanted, offered = [], [], []
        for truth, answer in zip(truths, answers, strict=True):
            if true := {*map(rules.key, truth)} - {""}:
                tags = [*dict.fromkeys(filter(None, map(rules.key, answer)))][:depth]
                rows.append([tag in true for tag in tags] + [False] * (depth - len(tags)))
                wanted.append(len(true))
                offered.append(len(tags))
        if not rows:
            raise InputError("None of the test posts has tags, so there is nothing to score.")
        self.rules, self.depth, self.posts = rules, depth, len(rows)
        self._hits = np.array(rows, bool)
        self._wanted, self._offered = np.array(wanted), np.array(offered)

    def at(self, k: int) -> dict[str, float]:
        """`p1`, and at k tags `precision`, `recall`, `f1`, `ndcg`, `map` and `any_right`."""
        measures = self._by_post(k)
        means = self._finished({name: values.mean() for name, values in measures.items()})
        return {name: float(mean) for name, mean in means.items()}

    def curve(self) -> list[dict[str, float]]:
        """The figures at each number of tags, from 1."""
        return [self.at(k) for k in range(1, self.depth + 1)]

    def intervals(self, k: int, seed: int = 0) -> dict[str, Estimate]:
        """The figures at k tags, each with a percentile bootstrap interval over posts."""
        measures = self._by_post(k)
        # Few posts differ in their figures, so resampling counts of alike posts is much quicker.
        kinds, counts = np.unique(np.column_stack([*measures.values()]), axis=0, return_counts=True)
        draws = np.random.default_rng(seed).multinomial(self.posts, counts / self.posts, RESAMPLES)
        means = self._finished(dict(zip(measures, (draws @ kinds).T / self.posts, strict=True)))
        return {
            name: Estimate(value, *np.percentile(means[name], [2.5, 97.5]).tolist())
            for name, value in self.at(k).items()
        }

    def _by_post(self, k: int) -> dict[str, Floats]:
        if not 1 <= k <= self.depth:
            raise InputError(f"k must be from 1 to {self.depth}.")
        hits, ranks = self._hits[:, :k], np.arange(1, k + 1)
        right, possible = hits.sum(axis=1), np.minimum(self._wanted, k)
        precision = right / (k if self.rules.out_of_k else self._offered.clip(1, k))
        recall = right / self._wanted
        gains = 1 / np.log2(ranks + 1)
        return {
            "p1": hits[:, 0].astype(float),
            "precision": precision,
            "recall": recall,
            "f1": harmonic_mean(precision, recall),
            "ndcg": (hits * gains).sum(axis=1) / gains.cumsum()[possible - 1],
            "map": (hits * hits.cumsum(axis=1) / ranks).sum(axis=1) / possible,
            "any_right": (right > 0).astype(float),
        }

    def _finished(self, means: dict[str, Any]) -> dict[str, Any]:
        if self.rules.f1_of_means:
            means["f1"] = harmonic_mean(means["precision"], means["recall"])
        return means


def harmonic_mean(precision: Any, recall: Any) -> Any:
    total = precision + recall
    return 2 * precision * recall / (total + (total == 0))


def best_number(curve: Sequence[dict[str, float]]) -> int:
    """The smallest number of tags that gives the highest F1."""
    return int(np.argmax([figures["f1"] for figures in curve])) + 1


def wilson_interval(share: float, size: float, deviations: float = 1.96) -> tuple[float, float]:
    """95% by default. Unlike the bootstrap's, it is not empty when all ten of ten are right."""
    spread = deviations**2 / size
    middle, half = share + spread / 2, (spread * share * (1 - share) + spread**2 / 4) ** 0.5
    return max((middle - half) / (1 + spread), 0), min((middle + half) / (1 + spread), 1)
