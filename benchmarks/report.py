"""Results as Markdown: each figure by system and corpus, then tagrec's lead over each peer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Any

from benchmarks.corpora import SPEED_ONLY
from benchmarks.systems import PEERS, TITLES

Figures = Mapping[str, Any]
# By corpus, then by system.
Results = Mapping[str, Mapping[str, Figures]]

MEASURES = {
    "f1": "F1@5",
    "learn_s": "Learning, up to the first answer (s)",
    "batch_ms": "Batch, per post (ms)",
    "single_ms": "One suggestion, median (ms)",
    "command_s": "One command from a cold process (s)",
    "memory_mb": "Peak memory while answering (MiB)",
    "start_s": "Imports and warming up, before the other clocks start (s)",
}
_BEST_PEER = "best peer"
_MISSING = "–"


@dataclass(frozen=True)
class Lead:
    """How many times better one of tagrec's systems is than a peer. Above 1, tagrec is ahead."""

    what: str
    measure: str
    ours: str
    peer: str

    @property
    def heading(self) -> str:
        return f"{self.what}: {TITLES.get(self.peer, self.peer)}"

    def ratio(self, systems: Mapping[str, Figures], peer_suffix: str = "") -> float | None:
        rivals = systems.keys() & PEERS if self.peer == _BEST_PEER else [self.peer]
        theirs = [systems.get(name, {}).get(self.measure + peer_suffix, 0) for name in rivals]
        ours = systems.get(self.ours, {}).get(self.measure)
        # A peer that was stopped might have been the best one.
        if ours is None or not theirs or not all(theirs):
            return None
        return float(ours / max(theirs) if self.measure == "f1" else theirs[0] / ours)


LEADS = {
    "The default method's lead": [
        Lead("F1@5", "f1", "tagrec", _BEST_PEER),
        Lead("Batch", "batch_ms", "tagrec", "omikuji"),
        Lead("Batch", "batch_ms", "tagrec", "annif"),
        Lead("Learning", "learn_s", "tagrec", "omikuji"),
        Lead("Learning", "learn_s", "tagrec", "annif"),
        Lead("Command", "command_s", "tagrec", "annif"),
        Lead("Memory", "memory_mb", "tagrec", "annif"),
        Lead("One suggestion through Neo4j", "single_ms", "tagrec-neo4j", "annif"),
    ],
    "The quick method's lead": [
        Lead(what, measure, "tagrec-quick", peer)
        for peer in ("fasttext", "napkinxc")
        for what, measure in [("F1@5", "f1"), ("Learning", "learn_s"), ("Batch", "batch_ms")]
    ],
}


def markdown(results: Results) -> str:
    sections = {title: _figures_table(results, measure) for measure, title in MEASURES.items()}
    sections |= {title: _leads_table(results, leads) for title, leads in LEADS.items()}
    sections["Notes"] = "\n".join(f"- {note}" for note in _notes(results))
    return "\n".join(f"### {title}\n\n{body}\n" for title, body in sections.items() if body)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def number(value: float) -> str:
    """Three significant digits, never with an exponent."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def _figures_table(results: Results, measure: str) -> str:
    columns = {
        title: [_figure(systems.get(name, {}), measure) for systems in results.values()]
        for name, title in TITLES.items()
    }
    return _columns_table(list(results), columns, len(results))


def _figure(figures: Figures, measure: str) -> str:
    if measure in figures:
        return f"{figures[measure]:.3f}" if measure == "f1" else number(figures[measure])
    bound = figures.get(f"{measure}_at_least")
    return f"> {number(bound)}" if bound else _MISSING


def _leads_table(results: Results, leads: list[Lead]) -> str:
    columns = {lead.heading: _lead_column(results, lead) for lead in leads}
    return _columns_table([*results, "**Geometric mean**", "Worst"], columns, len(results))


def _lead_column(results: Results, lead: Lead) -> list[str]:
    cells, counted = [], []
    peers = {name for systems in results.values() for name in systems if name in PEERS}
    for corpus, systems in results.items():
        ratio = lead.ratio(systems)
        may_lack_the_best = lead.peer == _BEST_PEER and not peers <= systems.keys()
        if ratio is None:
            bound = lead.ratio(systems, "_at_least")
            cells.append(f"> {number(bound)}x" if bound else _MISSING)
        elif may_lack_the_best or (lead.measure == "f1" and corpus in SPEED_ONLY):
            cells.append(f"({number(ratio)}x)")
        else:
            cells.append(f"{number(ratio)}x")
            counted.append(ratio)
    if not counted:
        return [*cells, _MISSING, _MISSING]
    mean = geometric_mean(counted) if all(counted) else 0
    return [*cells, f"**{number(mean)}x**", f"{number(min(counted))}x"]


def _columns_table(labels: list[str], columns: dict[str, list[str]], corpora: int) -> str:
    """Leaves out any column with nothing in its first rows, which are those of the corpora."""
    kept = {title: cells for title, cells in columns.items() if set(cells[:corpora]) - {_MISSING}}
    rows = map(list, zip(labels, *kept.values(), strict=True))
    return table(["Corpus", *kept], rows) if kept else ""


def _notes(results: Results) -> Iterable[str]:
    runs, left_out = set(), []
    for corpus, systems in results.items():
        for name, figures in systems.items():
            if "run" in figures:
                runs.add(figures["run"])
            if "problem" in figures:
                yield f"{TITLES[name]} on {corpus}: {figures['problem']}."
        if systems.get("tagrec", {}).get("left_out_of_prior"):
            left_out.append(corpus)
    if left_out:
        yield f"The ranker that was fitted ahead of time had not seen: {', '.join(left_out)}."
    if runs:
        count = "one run" if len(runs) == 1 else f"{len(runs)} runs"
        yield f"Measured in {count}: {'; '.join(sorted(runs))}."
