"""Puts methods to the test through the library, on stores that are thrown away afterwards."""

import tracemalloc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import tagrec
from tagrec import methods as known_methods
from tagrec.batching import batches
from tagrec.collection.ledger import Progress
from tagrec.errors import InputError
from tagrec.evaluation.metrics import MOST_TAGS, RULES, Rules, Scores
from tagrec.evaluation.splits import Split
from tagrec.graph import DEFAULT_COLLECTION
from tagrec.graph.store import scan_entries
from tagrec.graph.subjects.layout import PREFIX
from tagrec.post import Post
from tagrec.recommender import Recommender

Settings = Mapping[str, Any]

_MEMORY_SAMPLE = 100
_ENTRIES = "entries to copy"


@dataclass
class Trial:
    """One method's answers to the test posts of every split, and what they cost."""

    method: str
    posts: list[Post] = field(default_factory=list)
    answers: list[list[str]] = field(default_factory=list)
    learn_seconds: float = 0.0  # counting the training posts, which all methods share
    fit_seconds: float = 0.0  # fitting, and whatever else comes before the first answer
    answer_seconds: float = 0.0
    memory_bytes: int | None = None

    def scores(self, rules: Rules = RULES["standard"]) -> Scores:
        return Scores((post.tags for post in self.posts), self.answers, rules)


def settings_of(recommender: Recommender) -> Settings:
    """All that a throwaway collection needs to be like this one, its vocabulary included."""
    settings = recommender.state.settings
    return {**settings, _ENTRIES: dict(scan_entries(recommender.store, PREFIX))}


@contextmanager
def throwaway(train: Sequence[Post], settings: Settings | None = None) -> Iterator[Recommender]:
    """A private collection of these posts, with the given settings but nothing that was fitted."""
    if not train:
        raise InputError("No tagged post is left to learn from once the test posts are held out.")
    with (
        TemporaryDirectory(prefix="tagrec-evaluate-") as folder,
        tagrec.open(Path(folder, "trial.db"), collection=DEFAULT_COLLECTION) as recommender,
    ):
        settings = dict(settings or {})
        entries = settings.pop(_ENTRIES, {})
        recommender.store.write(lambda transaction: transaction.set_entries(entries))
        for name, value in settings.items():
            if not name.startswith(known_methods.FITTED):
                recommender.configure(name, value)
        _learn(recommender, train, fit=False)
        yield recommender


def run(
    splits: Sequence[Split],
    methods: Sequence[str],
    settings: Settings | None = None,
    *,
    k: int = MOST_TAGS,
    memory: bool = False,
    progress: Progress = lambda done: None,
) -> list[Trial]:
    """Ask each method for k tags for every test post. Each split is learnt once for all of them."""
    trials = [Trial(name) for name in dict.fromkeys(methods)]
    for trial in trials:
        known_methods.create(trial.method)  # A wrong name should not have to wait for its turn.
    for split in splits:
        if not split.test:
            raise InputError("There are no posts to test on.")
        start = perf_counter()
        with throwaway(split.train, settings) as recommender:
            learn_seconds = perf_counter() - start
            for trial in trials:
                trial.learn_seconds += learn_seconds
                prepare(trial, recommender, split.test[0])
                if memory and trial.memory_bytes is None:
                    trial.memory_bytes = _memory(recommender, trial.method, split.test, k)
            for posts in batches(split.test, split.step or len(split.test)):
                for trial in trials:
                    answer(trial, recommender, posts, k, progress)
                if split.step:
                    _learn(
                        recommender,
                        posts,
                        fit=known_methods.own_in(recommender.state.settings) in methods,
                    )
    return trials


def prepare(trial: Trial, recommender: Recommender, question: Post) -> None:
    """Fit the method, and ask one question so that what it builds on first use is built."""
    start = perf_counter()
    recommender.fit(trial.method)
    recommender.suggest_many([question], k=1, method=trial.method)
    trial.fit_seconds += perf_counter() - start


def answer(
    trial: Trial,
    recommender: Recommender,
    posts: Sequence[Post],
    k: int,
    progress: Progress = lambda done: None,
) -> None:
    questions = [replace(post, tags=()) for post in posts]
    start = perf_counter()
    answers = recommender.suggest_many(questions, k=k, method=trial.method, progress=progress)
    trial.answer_seconds += perf_counter() - start
    trial.posts += recommender.vocabulary.retagged(posts)
    trial.answers += [[suggestion.tag for suggestion in each] for each in answers]


def _learn(recommender: Recommender, posts: Sequence[Post], fit: bool) -> None:
    """Posts are numbered anew, so that none replaces another or is taken for a test post."""
    numbered = enumerate(posts, recommender.state.posts)
    recommender.learn(
        [replace(post, id=f"learnt for a trial #{number}") for number, post in numbered], fit=fit
    )


def _memory(recommender: Recommender, method: str, posts: Sequence[Post], k: int) -> int:
    """The peak that a new instance allocates beyond the graph. Tracing is slow, so is not timed."""
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before, _ = tracemalloc.get_traced_memory()
        Recommender(recommender.store).suggest_many(posts[:_MEMORY_SAMPLE], k=k, method=method)
        return tracemalloc.get_traced_memory()[1] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()
