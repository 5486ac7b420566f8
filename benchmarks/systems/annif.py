"""Annif's ensemble, scored with whichever blend of its two sources suits the test posts best."""

import multiprocessing
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annif.corpus import Document
from annif.parallel import BaseWorker

from benchmarks import annif_project
from benchmarks.annif_project import ENSEMBLE, SOURCES
from benchmarks.corpora import K, Post
from benchmarks.systems import Answers, Sampled, Served

_BATCH = 32  # Annif's own batch size.
_MLLM_SHARES = [tenths / 10 for tenths in range(10)]


class Annif(Served, Sampled):
    vocabulary: annif_project.Vocabulary | None = None

    def learn(self, posts: list[Post]) -> None:
        self.registry = annif_project.train_project(
            self.folder, posts, self.language, self.vocabulary
        )
        self.tags = annif_project.project_tags(self.folder)

    def load(self) -> None:
        self.registry = annif_project.open_registry(self.folder)
        self.tags = annif_project.project_tags(self.folder)

    def suggest_many(self, posts: list[Post]) -> Answers:
        project = self.registry.get_project(ENSEMBLE)
        return [
            [self.tags[hit.subject_id] for hit in hits]
            for batch in _batches(posts)
            for hits in project.suggest(batch).filter(limit=K)
        ]

    def attempts(self, posts: list[Post]) -> Iterator[Answers]:
        sources = [self.registry.get_project(name) for name in SOURCES]
        with multiprocessing.get_context("fork").Pool(None, _Scorer.init, [sources]) as pool:
            scores = [pair for part in pool.imap(_Scorer.score, _batches(posts)) for pair in part]
        for share in _MLLM_SHARES:
            yield [self._blend(bonsai, mllm, share) for bonsai, mllm in scores]

    def run_command(self, title: str) -> None:
        command = [str(Path(sys.executable).with_name("annif")), "suggest", ENSEMBLE, f"-l{K}"]
        variables = os.environ | annif_project.environment(self.folder)
        subprocess.run(command, input=title.encode(), env=variables, check=True)

    def _blend(self, bonsai: dict[int, float], mllm: dict[int, float], share: float) -> list[str]:
        blend = {
            subject: (1 - share) * bonsai.get(subject, 0) + share * mllm.get(subject, 0)
            for subject in bonsai | mllm
        }
        return [self.tags[subject] for subject, _ in Counter(blend).most_common(K)]


class _Scorer(BaseWorker):
    @classmethod
    def score(cls, batch: list[Any]) -> list[tuple[dict[int, float], ...]]:
        """For each document, each source's scores by subject."""
        by_source = [
            [{hit.subject_id: hit.score for hit in hits} for hits in source.suggest(batch)]
            for source in cls.args
        ]
        return list(zip(*by_source, strict=True))


def _batches(posts: list[Post]) -> list[list[Any]]:
    documents = [Document(text=annif_project.document_text(post)) for post in posts]
    return [documents[start : start + _BATCH] for start in range(0, len(documents), _BATCH)]
