"""Reports that set methods side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from tagrec.evaluation.checkup import K
from tagrec.evaluation.metrics import RULES, Estimate, best_number
from tagrec.evaluation.report import Column, Plot, Report, Table
from tagrec.evaluation.trial import Trial

Curves = Mapping[str, Sequence[dict[str, float]]]

_METHOD = Column("method", "Method")
_MEASURES = {"f1": "F1", "precision": "Precision", "recall": "Recall", "ndcg": "nDCG", "map": "MAP"}


def check_up_report(result: Mapping[str, Any]) -> Report:
    """What `check_up` gave, laid out."""
    rows = [
        row | {"first_right": Estimate(row["first_right"], *row["first_right_interval"])}
        for row in result["methods"]
    ]
    methods = Table(
        "methods",
        "Against simple baselines",
        [
            Column("label", "Method"),
            Column("first_right", "First is right", ".0%"),
            Column("any_right", f"One of {K} is right", ".0%"),
            Column("recall", f"Your tags found in {K}", ".0%"),
            Column("f1", f"F1@{K}"),
        ],
        rows,
        plot=Plot("bars", "Share of test posts", ("first_right", "any_right")),
    )
    confidences = Table(
        "confidences",
        "What tagrec apply would do",
        [
            Column("confidence", "Confidence", ".1f"),
            Column("right", "Tags right", ".0%"),
            Column("posts_tagged", "Posts tagged", ".0%"),
            Column("tags", "Tags added", ","),
        ],
        result["confidences"],
        plot=Plot("lines", "Share", ("right", "posts_tagged")),
    )
    tables = [methods, confidences] if result["enough"] else []
    return Report("How good are the suggestions?", result["summary"], tables, result)


def compare(
    trials: Sequence[Trial], protocol: str, *, k: int = K, scoring: str = "standard", seed: int = 0
) -> Report:
    """Every measure of every trial. `protocol` is a sentence on how the posts were split."""
    scores = {trial.method: trial.scores(RULES[scoring]) for trial in trials}
    curves = {method: each.curve() for method, each in scores.items()}
    ranked = sorted(curves, key=lambda method: -curves[method][k - 1]["f1"])
    rows = [{"method": method, **scores[method].intervals(k, seed)} for method in ranked]
    curves, best = {method: curves[method] for method in ranked}, ranked[0]
    tested = scores[best].posts
    measures = [Column(name, f"{label}@{k}") for name, label in _MEASURES.items()]
    accuracy = Table(
        "accuracy",
        f"Accuracy at {k} tags" if k > 1 else "Accuracy at one tag",
        [_METHOD, measures[0], Column("p1", "P@1"), *measures[1:]],
        rows,
        "Ranges are 95% bootstrap intervals over the test posts.",
        Plot("bars", f"F1@{k}", ("f1",)),
    )
    summary = [protocol, f"{tested:,} posts were scored, by the {scoring} rules."]
    if len(trials) > 1:
        summary.append(f"`{best}` has the highest F1@{k}, {curves[best][k - 1]['f1']:.3f}.")
    tables = [accuracy, best_numbers(curves), _costs(trials)]
    tables += [curve_table(curves, name, detail=True) for name in ("f1", "precision", "recall")]
    facts = {"k": k, "scoring": scoring, "seed": seed, "tested": tested}
    return Report("Methods compared", summary, tables, facts)


def best_numbers(curves: Curves) -> Table:
    numbers = {method: best_number(curve) for method, curve in curves.items()}
    names = ("f1", "precision", "recall")
    return Table(
        "best_number",
        "The best number of tags",
        [_METHOD, Column("k", "Tags", "d"), *(Column(name, _MEASURES[name]) for name in names)],
        [
            {"method": method, "k": k, **{name: curves[method][k - 1][name] for name in names}}
            for method, k in numbers.items()
        ],
        "Where F1 peaks on the test posts, which flatters it a little.",
    )


def curve_table(curves: Curves, measure: str, detail: bool = False) -> Table:
    label = _MEASURES[measure]
    return Table(
        f"{measure}_by_k",
        f"{label} by number of tags",
        [Column("k", "Tags", "d"), *(Column(method, method) for method in curves)],
        [
            {"k": k, **{method: at[measure] for method, at in zip(curves, figures, strict=True)}}
            for k, figures in enumerate(zip(*curves.values(), strict=True), 1)
        ],
        plot=Plot("lines", label),
        detail=detail,
    )


def _costs(trials: Sequence[Trial]) -> Table:
    return Table(
        "cost",
        "Time and memory",
        [
            _METHOD,
            Column("fit_seconds", "Fitting (s)", ",.2f"),
            Column("ms_per_post", "Answering (ms a post)", ",.3f"),
            Column("memory_mb", "Memory (MB)", ",.1f"),
        ],
        [
            {
                "method": trial.method,
                "fit_seconds": trial.fit_seconds,
                "ms_per_post": 1000 * trial.answer_seconds / len(trial.posts),
                "memory_mb": trial.memory_bytes and trial.memory_bytes / 1e6,
            }
            for trial in trials
        ],
        f"Counting the posts took {trials[0].learn_seconds:,.1f} s, once for all methods. Memory"
        " is the peak that a method allocates beyond that graph.",
    )
