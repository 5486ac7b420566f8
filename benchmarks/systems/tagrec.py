"""tagrec through its public interface."""

import os
import subprocess
import sys
from collections.abc import Iterator

import tagrec
from benchmarks import scratch_neo4j
from benchmarks.corpora import K, Post
from benchmarks.systems import Answers, Sampled, Served
from tagrec.analysis.terms import analyser_for

_FIELDS = ("title", "text", "url", "user", "resource", "time")
_WARMING_ROUNDS = 10


class Ranker(Served):
    """The default method, fitted as `tagrec learn` fits it."""

    method = "ranker"
    fit = True

    @staticmethod
    def load_code() -> None:
        from benchmarks.processes import compile_kernels  # Its imports would count as memory.

        compile_kernels()

    @property
    def store(self) -> str:
        return str(self.folder / "store.db")

    def load(self) -> None:
        self.recommender = tagrec.open(self.store)

    def learn(self, posts: list[Post]) -> None:
        self.load()
        self.recommender.learn(posts, fit=self.fit)
        # A small store puts off counting its graph, which would then be timed as answering.
        self.recommender.store.warm_up()

    def suggest_many(self, posts: list[Post]) -> Answers:
        answers = self.recommender.suggest_many(posts, k=K, method=self.method)
        return [[suggestion.tag for suggestion in answer] for answer in answers]

    def suggest(self, post: Post) -> list[str]:
        fields = {key: post[key] for key in _FIELDS if key in post}
        answer = self.recommender.suggest(**fields, k=K, method=self.method)
        return [suggestion.tag for suggestion in answer]

    def run_command(self, title: str) -> None:
        command = [sys.executable, "-m", "tagrec", "suggest", "--store", self.store]
        subprocess.run([*command, "-k", str(K), "--", title], check=True)

    def close(self) -> None:
        self.recommender.close()
        analyser_for.cache_clear()  # Or the warm-up's words would be stemmed off the clock.


class Quick(Ranker):
    method = "quick"
    fit = False


class OnNeo4j(Ranker, Sampled):
    @property
    def store(self) -> str:
        return os.environ["TAGREC_STORE"]

    def attempts(self, posts: list[Post]) -> Iterator[Answers]:
        """None: both stores give the same answers."""
        return iter(())

    def warm_up(self, questions: list[Post]) -> None:
        """Java compiles a query's code only after a thousand or so runs."""
        for _ in range(_WARMING_ROUNDS):
            self.recommender.close()
            self.load()  # Or the answers would come from this process's cache.
            for question in questions:
                self.suggest(question)

    def close(self) -> None:
        super().close()
        scratch_neo4j.clear(self.store)
