"""Accuracy against speed, as an SVG picture."""

from pathlib import Path
from statistics import fmean, geometric_mean

from benchmarks.corpora import SPEED_ONLY
from benchmarks.report import Results
from benchmarks.systems import PEERS, TITLES

_PANELS = {
    "batch_ms": "Suggesting in batch: milliseconds per post",
    "learn_s": "Learning a collection: seconds",
}


def draw(results: Results, path: Path) -> None:
    """One point for each system, averaged over the corpora that every system finished."""
    from matplotlib import rc_context, ticker
    from matplotlib.figure import Figure

    scored = [
        {name: figures for name, figures in systems.items() if "f1" in figures}
        for corpus, systems in results.items()
        if corpus not in SPEED_ONLY
    ]
    names = [name for name in TITLES if any(name in systems for systems in scored)]
    shared = [systems for systems in scored if names and len(systems) == len(names)]
    if not shared:
        path.unlink(missing_ok=True)
        return
    figure = Figure(figsize=(9.5, 4), layout="constrained")
    figure.suptitle(f"Higher and further left is better (corpora averaged: {len(shared)})")
    panels = figure.subplots(1, len(_PANELS), sharey=True)
    panels[0].set_ylabel("F1@5")
    for axes, (measure, label) in zip(panels, _PANELS.items(), strict=True):
        for name in names:
            time = geometric_mean(systems[name][measure] for systems in shared)
            f1 = fmean(systems[name]["f1"] for systems in shared)
            colour = "#57606a" if name in PEERS else "#0b62d6"
            axes.scatter(time, f1, color=colour, marker="o" if name in PEERS else "D", zorder=2)
            offset = {"xytext": (0, 7), "textcoords": "offset points"}
            axes.annotate(TITLES[name], (time, f1), color=colour, ha="center", **offset)
        axes.set(xscale="log", xlabel=label)
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(ticker.NullFormatter())
        axes.margins(0.15)
        axes.grid(color="#e4e7eb")
        axes.spines[["top", "right"]].set_visible(False)
    # Without a date or random ids, the same results give the same file.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "tagrec"}):
        figure.savefig(path, metadata={"Date": None})
