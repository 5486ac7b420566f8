"""One stage of one system on one corpus, in a process of its own.

Figures go to a file as they are measured, so those before a time-out or a crash are kept.
"""

import gc
import json
import re
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks import corpora
from benchmarks.corpora import Post
from benchmarks.systems import Sampled, Served, System, system_class
from benchmarks.timing import median_seconds, timed

FIGURES_FILE = "figures.jsonl"

_WARM_UP_POSTS = 200
_SINGLE_POSTS = 50
_SERVED_POSTS = 32
_COMMAND_RUNS = 5
_COMMAND_SECONDS = 2

Figures = Iterator[tuple[str, float]]


@dataclass(frozen=True)
class Job:
    system: str
    corpora: str
    corpus: str
    scratch: str
    sample: int

    def posts(self, part: str, limit: int | None = None) -> list[Post]:
        return corpora.load(Path(self.corpora), self.corpus, part, limit)

    def new_system(self, folder: str) -> System:
        return system_class(self.system)(Path(self.scratch, folder), corpora.language(self.corpus))


def learn_and_answer(job: Job) -> Figures:
    train, test = job.posts("train"), job.posts("test")
    questions = corpora.questions(test)
    yield "start_s", timed(lambda: _warm_up(job, train[:_WARM_UP_POSTS]))[0]
    with closing(job.new_system("model")) as system:
        (first,) = corpora.questions(train[-1:])
        gc.collect()
        yield "learning_since", time.time()
        yield "learn_s", timed(lambda: (system.learn(train), system.suggest(first)))[0]
        # No post is timed twice, or the second time would find its words in a cache.
        cut = len(questions) - min(_SINGLE_POSTS, len(questions) // 4 + 1)
        batch, singles = questions[:cut], questions[cut:]
        batch = batch[: job.sample] if isinstance(system, Sampled) else batch
        gc.collect()
        seconds, answers = timed(lambda: system.suggest_many(batch))
        yield "batch_ms", 1000 * seconds / len(batch)
        yield (
            "single_ms",
            1000 * median_seconds(lambda q: answers.append(system.suggest(q)), singles),
        )
        attempts = system.attempts(questions) if isinstance(system, Sampled) else [answers]
        if scores := [corpora.f1_at_5(test, attempt) for attempt in attempts]:
            yield "f1", max(scores)


def serve(job: Job) -> Figures:
    """Answer from the model that `learn_and_answer` left on disk."""
    questions = corpora.questions(job.posts("test", _SERVED_POSTS))
    system = job.new_system("model")
    assert isinstance(system, Served)
    with closing(system):
        system.load()
        _answer_both_ways(system, questions)
    yield "memory_mb", _peak_megabytes()
    titles = (post.get("title") or post.get("text", "")[:200] for post in questions)
    runs = islice(filter(None, titles), _COMMAND_RUNS)
    yield "command_s", median_seconds(system.run_command, runs, _COMMAND_SECONDS)


def _peak_megabytes() -> float:
    """Not from getrusage, whose peak starts at that of the parent process."""
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) / 1024


def _warm_up(job: Job, posts: list[Post]) -> None:
    """Get lazy imports and the loading of compiled code out of the way."""
    system_class(job.system).load_code()
    # Annif may refuse so few posts. A real fault shows again in the timed run.
    with closing(job.new_system("warm-up")) as system, suppress(Exception):
        system.learn(posts)
        _answer_both_ways(system, corpora.questions(posts[:_SERVED_POSTS]))
        system.warm_up(corpora.questions(posts))


def _answer_both_ways(system: System, questions: list[Post]) -> None:
    for question in questions:
        system.suggest(question)
    system.suggest_many(questions)


def main(stage: str, job: Job) -> None:
    for name, value in {"learn": learn_and_answer, "serve": serve}[stage](job):
        with Path(job.scratch, FIGURES_FILE).open("a") as file:
            print(json.dumps([name, value]), file=file)


if __name__ == "__main__":
    main(sys.argv[1], Job(**json.loads(sys.argv[2])))
