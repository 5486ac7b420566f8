"""The vocabularies that are measured. It shares no code with tagrec, so Annif can use it too."""

import csv
import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpora
from benchmarks.corpora import Post

CORPORA = {"biotools": "en", "makupalat-fi": "fi"}  # with the language of their labels
LARGE = 200_000
_TIMED_CORPUS, _LEARNT, _ASKED = "biotools", 3_000, 512


class Concept(NamedTuple):
    uri: str
    label: str
    other_labels: Sequence[str] = ()
    broader: Sequence[str] = ()
    deprecated: bool = False


def published(folder: Path, corpus: str) -> Path:
    return next(folder.glob(f"{corpus}.vocab.*"))


def as_skos(folder: Path, corpus: str, scratch: Path) -> Path:
    """Annif reads no BioPortal table, and takes synonyms and a hierarchy only from SKOS."""
    source, target = published(folder, corpus), scratch / f"{corpus}.ttl"
    if ".ttl" in source.suffixes:
        target.write_bytes(gzip.decompress(source.read_bytes()))
    else:
        _write_skos(_bioportals(source), target)
    return target


def by_uris(posts: Iterable[Post]) -> list[Post]:
    return [post | {"tags": post["uris"]} for post in posts]


def timed_posts(folder: Path) -> tuple[list[Post], list[Post]]:
    """Posts to learn, and questions. Both are from a train part."""
    posts = corpora.load(folder, _TIMED_CORPUS, "train", _LEARNT + _ASKED)
    return posts[:_LEARNT], corpora.questions(posts[_LEARNT:])


def write_large(folder: Path, scratch: Path) -> dict[str, Path]:
    """The timed posts' subjects and made-up ones, as a TSV of labels and as SKOS.

    Labels are made of the corpus's own words, so each question mentions many of them. In SKOS
    each made-up subject also has an alternative label and a broader subject.
    """
    posts, draw = corpora.load(folder, _TIMED_CORPUS, "train"), random.Random(0)
    labels = {uri: tag for p in posts for uri, tag in zip(p["uris"], p["tags"], strict=True)}
    uses = Counter(word for post in posts for word in re.findall("[a-z]{3,}", post["text"].lower()))
    words, taken = sorted(uses), {label.lower() for label in labels.values()}

    def new_label() -> str:
        while (label := " ".join(draw.choices(words, k=draw.choice([1, 2, 2, 3])))) in taken:
            pass
        taken.add(label)
        return label

    concepts = [*map(Concept, labels, labels.values())]
    while len(concepts) < LARGE:
        uri, parent = f"http://vocabulary.example/s{len(concepts)}", draw.choice(concepts)
        concepts.append(Concept(uri, new_label(), [new_label()], [parent.uri]))
    files = {"TSV": scratch / "large.tsv", "SKOS": scratch / "large.ttl"}
    files["TSV"].write_text("".join(f"<{each.uri}>\t{each.label}\n" for each in concepts), "utf-8")
    _write_skos(concepts, files["SKOS"])
    return files


def _bioportals(path: Path) -> Iterator[Concept]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            synonyms, parents = (
                [*filter(None, row[c].split("|"))] for c in ("Synonyms", "Parents")
            )
            is_old = row["Obsolete"] == "TRUE"
            yield Concept(row["Class ID"], row["Preferred Label"], synonyms, parents, is_old)


def _write_skos(concepts: Iterable[Concept], path: Path) -> None:
    def literal(text: str) -> str:
        return f"{json.dumps(text, ensure_ascii=False)}@en"

    with path.open("w", encoding="utf-8") as file:
        file.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n")
        file.write("@prefix owl: <http://www.w3.org/2002/07/owl#> .\n")
        for concept in concepts:
            facts = ["a skos:Concept", f"skos:prefLabel {literal(concept.label)}"]
            facts += [f"skos:altLabel {literal(label)}" for label in concept.other_labels]
            facts += [f"skos:broader <{uri}>" for uri in concept.broader]
            facts += ["owl:deprecated true"] * concept.deprecated
            file.write(f"<{concept.uri}> {' ; '.join(facts)} .\n")
