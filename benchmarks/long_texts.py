"""What a text of 10,000 words costs, beside the first 400 words of the same text.

python -m benchmarks.long_texts CORPORA_FOLDER CORPUS

CORPUS must have long texts. Its train split is learnt, and the longest of its test split are asked.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import tagrec
from benchmarks import corpora
from benchmarks.report import table
from benchmarks.timing import timed
from tagrec import kernels

SHORT, LONG, TEXTS = 400, 10_000, 20


def texts_of(posts: Sequence[corpora.Post], words: int) -> list[str]:
    """A text that is too short goes on with the next one."""
    texts = [post["text"] for post in posts]
    return [" ".join(" ".join(texts[at : at + 5]).split()[:words]) for at in range(TEXTS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("corpus")
    given = parser.parse_args()
    train, test = corpora.split(given.corpora, given.corpus, on_test=True)
    kernels.use_compiled()
    with tempfile.TemporaryDirectory() as scratch, tagrec.open(f"{scratch}/s.db") as tags:
        tags.learn(train)
        tags.suggest_many(corpora.questions(test), k=5)

        def command(text: str) -> None:
            (file := Path(scratch, "asked.txt")).write_text(text, "utf-8")
            words = ["-m", "tagrec", "suggest", "--store", f"{scratch}/s.db", "--file", file]
            subprocess.run([sys.executable, *words], check=True, capture_output=True)

        def each(work: Callable[[str], object], most: int = TEXTS) -> Callable[[list[str]], float]:
            return lambda texts: median(timed(lambda t=t: work(t))[0] for t in texts[:most])

        ways: dict[str, Callable[[list[str]], float]] = {
            "One command": each(command, 3),
            "One suggestion": each(lambda text: tags.suggest(text=text, k=5)),
            "With reasons": each(lambda text: tags.suggest(text=text, k=5, explain=True), 5),
            "In a batch": lambda texts: (
                timed(lambda: tags.suggest_many([{"text": text} for text in texts], k=5))[0] / TEXTS
            ),
            "Learning one": each(
                lambda text: tags.learn([{"text": text, "tags": ["a"]}], fit=False)
            ),
        }
        rows = []
        for name, way in ways.items():
            short, long = (1_000 * way(texts_of(test, words)) for words in (SHORT, LONG))
            rows.append([name, f"{short:.1f}", f"{long:.1f}", f"{long / short:.1f}x"])
    print(table(["Milliseconds", f"{SHORT} words", f"{LONG:,} words", "Ratio"], rows))


if __name__ == "__main__":
    main()
