"""Measures methods on a collection, without ever changing it. See docs/evaluation.md."""

from tagrec.evaluation.checkup import check_up
from tagrec.evaluation.metrics import RULES, Rules, Scores, best_number
from tagrec.evaluation.splits import Split, at_random, by_time, given, k_fold, post_core, replay
from tagrec.evaluation.trial import Trial, run

__all__ = [
    "RULES",
    "Rules",
    "Scores",
    "Split",
    "Trial",
    "at_random",
    "best_number",
    "by_time",
    "check_up",
    "given",
    "k_fold",
    "post_core",
    "replay",
    "run",
]
