"""An Annif project in a folder: the ensemble of Omikuji Bonsai and MLLM.

Only `train_project` and `open_registry` need Annif. From another interpreter, train with

    PEERS_PYTHON -m benchmarks.annif_project CORPORA_FOLDER CORPUS PROJECT_FOLDER

and then run any `annif` command with the variables of `environment`.
"""

import json
import re
import sys
from configparser import ConfigParser
from pathlib import Path
from typing import Any

from benchmarks import corpora
from benchmarks.corpora import Post

ENSEMBLE = "ensemble"
SOURCES = ("bonsai", "mllm")

Vocabulary = tuple[Path, str]
"""A SKOS file whose URIs are the posts' tags, and the language code of the labels to use."""

_TEXT_LENGTH = 3000
# MLLM learns how to match labels, for which a few thousand documents are plenty.
_MLLM_POSTS = 3000
_BACKENDS = {
    "bonsai": {
        "backend": "omikuji",
        "ngram": "2",
        "cluster_balanced": "False",
        "cluster_k": "100",
        "max_depth": "3",
    },
    "mllm": {"backend": "mllm"},
    ENSEMBLE: {"backend": "ensemble", "sources": "bonsai:3,mllm:1"},
}


def document_text(post: Post) -> str:
    """A post as the one text that Annif takes, with the user and the resource as words."""
    extras = re.findall(r"\w+", post.get("url", ""))
    extras += [key + re.sub(r"\W+", "", post[key]) for key in ("user", "resource") if key in post]
    sentences = post.get("title", ""), post.get("text", "")[:_TEXT_LENGTH], " ".join(extras)
    return " ".join(" . ".join(sentences).split())


def environment(folder: Path) -> dict[str, str]:
    """The variables that point the `annif` command at a project."""
    places = {"ANNIF_PROJECTS": "projects.cfg", "ANNIF_DATADIR": "data", "NLTK_DATA": "nltk"}
    return {name: str(folder.resolve() / place) for name, place in places.items()}


def project_tags(folder: Path) -> list[str]:
    """The tags by subject number. With no vocabulary, that is the last part of a subject's URI."""
    tags: list[str] = json.loads((folder / "tags.json").read_text())
    return tags


def open_registry(folder: Path) -> Any:
    import nltk.data
    from annif.registry import AnnifRegistry

    places = environment(folder)
    nltk.data.path.insert(0, places["NLTK_DATA"])
    return AnnifRegistry(places["ANNIF_PROJECTS"], places["ANNIF_DATADIR"], init_projects=False)


def write_project(folder: Path, language: str = "english", code: str = "en") -> None:
    """Texts are stemmed as `language`, and the labels are those with this language code."""
    _write_sentence_model(folder)
    _write_settings(folder, language, code)


def train_project(
    folder: Path, posts: list[Post], language: str = "english", vocabulary: Vocabulary | None = None
) -> Any:
    """Write and train the project on every core, and return Annif's registry of it."""
    from annif.corpus import Document, DocumentList, SubjectSet
    from annif.vocab import VocabFileSKOS, VocabFileTSV

    write_project(folder, language, vocabulary[1] if vocabulary else "en")
    tag_lists = [corpora.distinct(post["tags"]) for post in posts]
    registry = open_registry(folder)
    if vocabulary:
        source = VocabFileSKOS(str(vocabulary[0]))
        tags = [corpora.distinct([subject.uri])[0] for subject in source.subjects]
    else:
        tags = sorted(set().union(*tag_lists))
        source = VocabFileTSV(_write_vocabulary(folder, tags), "en")
    (folder / "tags.json").write_text(json.dumps(tags))
    registry.get_vocab("tags").load_vocabulary(source)
    numbers = {tag: number for number, tag in enumerate(tags)}
    documents = [
        Document(text=document_text(post), subject_set=SubjectSet([*map(numbers.get, own)]))
        for post, own in zip(posts, tag_lists, strict=True)
    ]
    registry.get_project("bonsai").train(DocumentList(documents))
    registry.get_project("mllm").train(DocumentList(documents[-_MLLM_POSTS:]))
    return registry


def _write_sentence_model(folder: Path) -> None:
    """An untrained one, or Annif would download NLTK's."""
    model = folder / "nltk/tokenizers/punkt_tab/english"
    model.mkdir(parents=True, exist_ok=True)
    for name in ("abbrev_types.txt", "sent_starters.txt", "collocations.tab", "ortho_context.tab"):
        (model / name).write_bytes(b"")


def _write_settings(folder: Path, language: str, code: str) -> None:
    analyzer = f"snowball({language},token_min_length=1)"
    common = {"language": code, "vocab": "tags", "analyzer": analyzer, "limit": "50"}
    settings = ConfigParser()
    settings.read_dict({name: {"name": name, **common, **own} for name, own in _BACKENDS.items()})
    with (folder / "projects.cfg").open("w") as file:
        settings.write(file)


def _write_vocabulary(folder: Path, tags: list[str]) -> str:
    path = folder / "tags.tsv"
    with path.open("w", encoding="utf-8") as file:
        for number, tag in enumerate(tags):
            # As separate words, so that MLLM finds `cast-iron` in "cast iron".
            label = re.sub("[-_:]+", " ", tag).strip() or tag
            file.write(f"<http://tags.example/{number}>\t{label}\n")
    return str(path)


if __name__ == "__main__":
    corpora_folder, corpus, project_folder = sys.argv[1:]
    train = corpora.load(Path(corpora_folder), corpus, "train")
    train_project(Path(project_folder), train, corpora.language(corpus))
