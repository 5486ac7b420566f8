"""How many of the tags that `apply` writes by default are right, and how many it writes.

python -m benchmarks.apply CORPORA_FOLDER [--test] [--prior-folder FOLDER]

A corpus is learnt, and `apply` is given a file of later posts: the last fifth of the train split,
or with --test the test split. The posts have no tags, or for --missing one tag or all but one.
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import tagrec
from benchmarks import corpora
from benchmarks.corpora import Post, distinct, questions
from tagrec import apply
from tagrec.recommender import Recommender

TARGET = 0.75
KEPT = {
    "No tags": lambda tags: [],
    "`--missing`, one tag kept": lambda tags: tags[:1],
    "`--missing`, one tag hidden": lambda tags: tags[:-1] or tags,
}


def measure(recommender: Recommender, posts: Sequence[Post], case: str, file: Path) -> str:
    draw, truth = random.Random(0), {f"asked {n}": distinct(p["tags"]) for n, p in enumerate(posts)}
    shown = {id: KEPT[case](draw.sample(tags, len(tags))) for id, tags in truth.items()}
    rows = (
        p | {"id": id, "tags": shown[id]} for id, p in zip(truth, questions(posts), strict=True)
    )
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    start = time.process_time()
    plan = apply.propose(recommender, apply.Files(recommender, file), missing="missing" in case)
    seconds = f"{time.process_time() - start:.1f} s"
    # An item that is a stored post's twin gets that post's own tags, which says nothing.
    guesses = [each for each in plan.proposals if not each.own and each.post.id in truth]
    hits = [tag in truth[each.post.id] for each in guesses for tag in distinct(each.tags)]
    if not hits:
        return f"none, {seconds}"
    right = sum(hits) / len(hits)
    expected = min(each.right or 0 for each in plan.thresholds.values() if each.confidence)
    share = f"{right:.0%}" if right >= TARGET else f"**{right:.0%}**"
    return f"{share} ({expected:.0%}) of {len(hits):,}, {seconds}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--test", action="store_true", help="ask about the test splits")
    parser.add_argument("--prior-folder", type=Path, help="from `benchmarks.prior --leave-out`")
    parser.add_argument("--corpus", action="append")
    arguments = parser.parse_args()
    print("A cell has the share right (and the least expected), the tags written and CPU time.\n")
    print(f"| Corpus | Items | {' | '.join(KEPT)} |\n|---|--:|{'--:|' * len(KEPT)}")
    for name in arguments.corpus or corpora.scored_names(arguments.corpora):
        if arguments.prior_folder:
            os.environ["TAGREC_NETS"] = str(arguments.prior_folder / name)
        known, asked = corpora.split(arguments.corpora, name, arguments.test)
        with tempfile.TemporaryDirectory() as scratch, tagrec.open(f"{scratch}/all.db") as tags:
            tags.learn(known)
            cells = [measure(tags, asked, case, Path(scratch, "asked.jsonl")) for case in KEPT]
        print(f"| {name} | {len(asked):,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
