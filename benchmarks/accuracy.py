"""The default method's accuracy beyond F1@5: live use, hints, calibration, reasons.

python -m benchmarks.accuracy CORPORA_FOLDER --prior-folder FOLDER
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, harmonic_mean

import numpy as np
import orjson

import tagrec
from benchmarks import corpora
from benchmarks.corpora import K, Post, distinct, f1_at_5, questions
from tagrec.recommender import Recommender
from tagrec.suggestion import Suggestion

Answers = Sequence[Sequence[Suggestion]]

EXPLAINED_POSTS = 100


def tags_of(answers: Answers) -> list[list[str]]:
    return [[each.tag for each in answer] for answer in answers]


def through_commands(folder: Path, name: str, store: str, method: str) -> Answers:
    command = [sys.executable, "-m", "tagrec"]
    learn = ["learn", "--store", store, folder / f"{name}.train.jsonl.gz"]
    subprocess.run([*command, *map(str, learn)], check=True, capture_output=True)
    suggest = ["suggest", "--store", store, "--batch", folder / f"{name}.test.jsonl.gz"]
    options = ["-k", K, "--json", "--method", method]
    lines = subprocess.check_output([*command, *map(str, suggest + options)]).splitlines()
    return [[Suggestion(**each) for each in orjson.loads(line)["suggestions"]] for line in lines]


def calibration_error(posts: Sequence[Post], answers: Answers) -> float:
    """Over the top five, in ten bins of equal count."""
    pairs = sorted(
        (each.score, distinct([each.tag])[0] in distinct(post["tags"]))
        for post, answer in zip(posts, answers, strict=True)
        for each in answer
    )
    return fmean(abs(np.subtract(*bin_.mean(0))) for bin_ in np.array_split(np.array(pairs), 10))


def f1_of_shown(posts: Sequence[Post], answers: Sequence[Sequence[str]]) -> float:
    """Precision is hits over the tags shown, and an empty answer scores 0."""
    precisions, recalls = [], []
    for post, answer in zip(posts, answers, strict=True):
        hits = len({*distinct(answer)} & {*distinct(post["tags"])})
        precisions.append(hits / max(len(answer), 1))
        recalls.append(hits / len(distinct(post["tags"])))
    return float(harmonic_mean([fmean(precisions), fmean(recalls)]))


def own_number(recommender: Recommender, test: Sequence[Post]) -> dict[str, float]:
    ranked = tags_of(recommender.suggest_many(test, k=10))
    fixed = max(f1_of_shown(test, [tags[:k] for tags in ranked]) for k in range(1, 11))
    return {"own": f1_of_shown(test, tags_of(recommender.suggest_many(test))), "fixed": fixed}


def hint_gain(recommender: Recommender, test: Sequence[Post]) -> float:
    draw, hinted, rest = random.Random(0), [], []
    for post in test:
        if len(tags := distinct(post["tags"])) > 1:
            hinted.append({**post, "tags": [tags.pop(draw.randrange(len(tags)))]})
            rest.append({**post, "tags": tags})
    plain = tags_of(recommender.suggest_many(hinted, k=K + 1))
    without = [
        [tag for tag in distinct(tags) if tag not in post["tags"]]
        for tags, post in zip(plain, hinted, strict=True)
    ]
    helped = tags_of(recommender.suggest_many(hinted, k=K, chosen=True))
    return f1_at_5(rest, helped) / f1_at_5(rest, without)


def faithful_share(recommender: Recommender, test: Sequence[Post]) -> float:
    """How often the best tag loses more without its top reason's word than without another."""
    draw, outcomes = random.Random(0), []
    for post in questions(draw.sample(list(test), EXPLAINED_POSTS)):
        ((best,),) = recommender.suggest_many([post], k=1, explain=True)
        words = {*re.findall(r"[^\W_]+", f"{post.get('title', '')} {post.get('text', '')}".lower())}
        sources = (step.source for reason in best.reasons for step in reason.path[:1])
        top = next((source.split() for source in sources if {*source.split()} <= words), None)
        if top and (others := sorted(words.difference(top))):
            lacking = [_without(post, top), _without(post, [draw.choice(others)])]
            without_top, without_other = (
                next((each.score for each in answer if each.tag == best.tag), 0)
                for answer in recommender.suggest_many(lacking, k=30)
            )
            outcomes.append(without_top < without_other)
    return fmean(outcomes)


def _without(post: Post, words: Sequence[str]) -> Post:
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, words))})(?![^\W_])", re.I)
    return post | {
        key: pattern.sub("", post[key]) for key in ("title", "text", "url") if key in post
    }


def live_replay(recommender: Recommender, test: Sequence[Post]) -> float:
    answers = []
    for post in test:
        answers += recommender.suggest_many([post], k=K)
        recommender.learn([post])
    return f1_at_5(test, tags_of(answers))


def measure(folder: Path, name: str, method: str) -> dict[str, object]:
    test = corpora.load(folder, name, "test")
    with tempfile.TemporaryDirectory() as scratch:
        answers = through_commands(folder, name, f"{scratch}/all.db", method)
        figures: dict[str, object] = {
            "f1": f1_at_5(test, tags_of(answers)),
            "calibration": calibration_error(test, answers),
        }
        if method != "ranker":
            return figures
        with tagrec.open(f"{scratch}/all.db") as recommender:
            figures |= own_number(recommender, test)
            figures["hint"] = hint_gain(recommender, test)
            figures["reasons"] = faithful_share(recommender, test)
            if "time" in test[0]:
                figures["live"] = live_replay(recommender, test)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--prior-folder", type=Path, help="from `benchmarks.prior --leave-out`")
    parser.add_argument("--method", choices=["ranker", "semantic"], default="ranker")
    parser.add_argument("--corpus", action="append")
    arguments = parser.parse_args()
    for name in arguments.corpus or corpora.scored_names(arguments.corpora):
        if arguments.prior_folder:
            os.environ["TAGREC_NETS"] = str(arguments.prior_folder / name)
        figures = measure(arguments.corpora, name, arguments.method)
        print(name, *(f"{key}={np.round(value, 3)}" for key, value in figures.items()), flush=True)  # type: ignore[call-overload]


if __name__ == "__main__":
    main()
