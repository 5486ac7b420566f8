"""Annif's side of `benchmarks.vocabularies`. It is slow, so its figures are saved.

PEERS_PYTHON -m benchmarks.annif_vocabularies CORPORA_FOLDER [biotools|makupalat-fi|TSV|SKOS]...
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import process_time

from benchmarks import annif_project, corpora, vocabulary_files
from benchmarks.corpora import K
from benchmarks.vocabulary_files import CORPORA, by_uris

SAVED = Path(__file__).with_name("results") / "annif-vocabularies.json"


def accuracy(folder: Path, corpus: str, scratch: Path) -> dict[str, float]:
    """The ensemble's best blend on the test part, scored by URI."""
    from benchmarks.systems.annif import Annif

    annif = Annif(scratch / "project", corpora.language(corpus))
    annif.vocabulary = vocabulary_files.as_skos(folder, corpus, scratch), CORPORA[corpus]
    train, test = (by_uris(corpora.load(folder, corpus, part)) for part in ("train", "test"))
    annif.learn(train)
    attempts = annif.attempts(corpora.questions(test))
    return {"f1": max(corpora.f1_at_5(test, answers) for answers in attempts)}


def speed(folder: Path, syntax: str, scratch: Path) -> dict[str, float]:
    """CPU times. Only Omikuji answers, as MLLM would add much to each of them."""
    from annif.corpus import Document

    path = vocabulary_files.write_large(folder, scratch)[syntax]
    annif_project.write_project(scratch)
    figures = {"load_s": _cpu_of(scratch, "load-vocab", "-L", "en", "tags", path)}
    posts, questions = vocabulary_files.timed_posts(folder)
    lines = [f"{annif_project.document_text(p)}\t{' '.join(p['uris'])}\n" for p in posts]
    (scratch / "posts.tsv").write_text("".join(lines), "utf-8")
    _cpu_of(scratch, "train", "bonsai", scratch / "posts.tsv")
    documents = [Document(text=annif_project.document_text(post)) for post in questions]
    (scratch / "question.txt").write_text(documents[0].text, "utf-8")
    command_s = _cpu_of(scratch, "suggest", "bonsai", f"-l{K}", scratch / "question.txt")
    project = annif_project.open_registry(scratch).get_project("bonsai")
    project.suggest(documents[:1])
    for name, size in (("single_ms", 1), ("batch_ms", 32)):
        start = process_time()
        for first in range(0, len(documents), size):
            project.suggest(documents[first : first + size]).filter(limit=K)
        figures[name] = 1000 * (process_time() - start) / len(documents)
    return figures | {"command_ms": 1000 * command_s}


def _cpu_of(project: Path, *words: object) -> float:
    command = [Path(sys.executable).with_name("annif"), *map(str, words)]
    variables, before = os.environ | annif_project.environment(project), sum(os.times()[2:4])
    subprocess.run(command, env=variables, check=True, stdout=subprocess.DEVNULL)
    return sum(os.times()[2:4]) - before


if __name__ == "__main__":
    corpora_folder, *parts = sys.argv[1:]
    for part in parts or [*CORPORA, "TSV", "SKOS"]:
        with tempfile.TemporaryDirectory() as temporary:
            measure = accuracy if part in CORPORA else speed
            found = measure(Path(corpora_folder), part, Path(temporary))
        saved = json.loads(SAVED.read_text()) if SAVED.exists() else {}
        saved[part] = {name: round(value, 4) for name, value in found.items()}
        SAVED.write_text(json.dumps(saved, indent=2, sort_keys=True) + "\n")
