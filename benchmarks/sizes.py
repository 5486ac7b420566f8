"""F1@5 from a list of tags and no posts, after a few posts, and after all of them.

python -m benchmarks.sizes CORPORA_FOLDER [--prior-folder FOLDER] [--test]

It works on slices of the train splits unless it is given --test.
"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from Stemmer import Stemmer

import tagrec
from benchmarks import corpora
from benchmarks.corpora import K, Post, distinct, f1_at_5, questions

FEW_POSTS = (30, 150)
ASKED_OF_FEW = 300


def answers(
    known: Sequence[Post], asked: Sequence[Post], method: str, listed: Sequence[str] = ()
) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as scratch, tagrec.open(f"{scratch}/s.db") as recommender:
        if listed:
            recommender.vocabulary.load(listed)
        recommender.learn(known, fit=method == "ranker")
        found = recommender.suggest_many(questions(asked), k=K, method=method)
    return [[each.tag for each in answer] for answer in found]


def by_names_alone(tags: Sequence[str], asked: Sequence[Post], language: str) -> list[list[str]]:
    """The tags whose stemmed names a post has most often. The title counts three times."""
    stemmer = Stemmer(language)

    def spaced(text: str) -> str:
        words = re.findall(r"[^\W_]+[+#]*", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text).lower())
        return f" {' '.join(stemmer.stemWords(words))} "

    names, found = [*map(spaced, tags)], []
    for post in asked:
        text = spaced(" ".join(post.get(key, "") for key in (*["title"] * 3, "text", "url")))
        counts = Counter({tag: text.count(name) for tag, name in zip(tags, names, strict=True)})
        found.append([tag for tag, count in counts.most_common(K) if count])
    return found


def first_right(asked: Sequence[Post], found: Sequence[Sequence[str]]) -> float:
    pairs = zip(asked, found, strict=True)
    return fmean(
        not {*distinct(tags[:1])}.isdisjoint(distinct(post["tags"])) for post, tags in pairs
    )


def measure(folder: Path, name: str, given: argparse.Namespace) -> dict[str, float]:
    known, asked = corpora.split(folder, name, given.test)
    few, figures = asked[:ASKED_OF_FEW], {}
    if "list" in given.sizes:
        tags = sorted({tag for post in known for tag in post["tags"]})
        figures["names"] = f1_at_5(few, by_names_alone(tags, few, corpora.language(name)))
        figures["list"] = f1_at_5(few, answers([], few, given.method, tags))
    if "few" in given.sizes:
        for size in FEW_POSTS:
            figures[f"after {size}"] = f1_at_5(few, answers(known[-size:], few, given.method))
    if "all" in given.sizes:
        found = answers(known, asked, given.method)
        uses = Counter(tag for post in known for tag in distinct(post["tags"]))
        figures["all"] = f1_at_5(asked, found)
        figures["first right"] = first_right(asked, found)
        figures["most used right"] = first_right(asked, [uses.most_common(1)[0][:1]] * len(asked))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", action="append")
    parser.add_argument("--method", default="ranker")
    parser.add_argument(
        "--sizes", nargs="+", choices=(sizes := ["list", "few", "all"]), default=sizes
    )
    parser.add_argument("--prior-folder", type=Path, help="from `benchmarks.prior --leave-out`")
    parser.add_argument("--test", action="store_true", help="for a final report, never to choose")
    given = parser.parse_args()
    for name in given.corpus or corpora.scored_names(given.corpora):
        if given.prior_folder:
            os.environ["TAGREC_NETS"] = str(given.prior_folder / name)
        figures = {
            key: round(value, 4) for key, value in measure(given.corpora, name, given).items()
        }
        print(json.dumps({"corpus": name, **figures}), flush=True)


if __name__ == "__main__":
    main()
