"""Whether a change to tagrec moves F1@5 by more than noise.

python -m benchmarks.changes CORPORA_FOLDER --save before.json
python -m benchmarks.changes CORPORA_FOLDER --against before.json

It learns most of each train split and answers the rest, so it may be run as often as needed.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

import tagrec
from benchmarks import corpora
from benchmarks.corpora import K, distinct, questions

RESAMPLES = 1_000


def precisions_and_recalls(folder: Path, name: str, on_test: bool) -> list[tuple[float, float]]:
    known, asked = corpora.split(folder, name, on_test)
    with tempfile.TemporaryDirectory() as scratch, tagrec.open(f"{scratch}/s.db") as recommender:
        recommender.learn(known)
        answers = recommender.suggest_many(questions(asked), k=K)
    found = []
    for post, answer in zip(asked, answers, strict=True):
        wanted = {*distinct(post["tags"])}
        hits = len(wanted.intersection(distinct(each.tag for each in answer)))
        found.append((hits / K, hits / len(wanted)))
    return found


def resampled_f1(posts: list[tuple[float, float]]) -> np.ndarray:
    """F1@5, then that of each bootstrap sample. Lists of one length get the same samples."""
    samples = np.random.default_rng(0).integers(len(posts), size=(RESAMPLES, len(posts)))
    precision, recall = np.array(posts)[np.vstack([np.arange(len(posts)), samples])].mean(1).T
    return 2 * precision * recall / (precision + recall)


def with_interval(ratios: np.ndarray) -> str:
    low, high = np.percentile(ratios[1:], [2.5, 97.5])
    return f"{ratios[0]:.3f}x (95% interval {low:.3f} to {high:.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", action="append")
    parser.add_argument("--save", type=Path, help="write each post's result here")
    parser.add_argument("--against", type=Path, help="a file that --save wrote")
    parser.add_argument("--test", action="store_true", help="for a final report, never to choose")
    given = parser.parse_args()
    before = json.loads(given.against.read_text()) if given.against else {}
    results, ratios = {}, []
    for name in given.corpus or corpora.scored_names(given.corpora):
        results[name] = precisions_and_recalls(given.corpora, name, given.test)
        f1 = resampled_f1(results[name])
        line = f"{name:20} {f1[0]:.4f}"
        if name in before:
            old = resampled_f1(before[name])
            ratios.append(f1 / old)
            line += f", was {old[0]:.4f}: {with_interval(ratios[-1])}"
        print(line, flush=True)
    if ratios:
        print("Geometric mean:", with_interval(np.exp(np.log(ratios).mean(0))))
    if given.save:
        given.save.write_text(json.dumps(results))


if __name__ == "__main__":
    main()
