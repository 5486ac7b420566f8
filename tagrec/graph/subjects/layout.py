"""How a vocabulary lies in a store: a header in the settings, and entries in numbered pieces.

Subjects are numbered in the order of their tags' ids.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tagrec.analysis.terms import Analyser
from tagrec.graph.store import COUNTING_VERSION

VOCABULARY = "vocabulary"
"""The setting that holds the header."""

PREFIX = "vocabulary/"

IDS = "ids"  # one piece: each subject's tag id, and the numbers of the deprecated ones
TAGS = "tags"
SUBJECTS = "subjects"
EDGES = "edges"  # what is laid over the graph
SPELLINGS = "spellings"  # from what a post's tag may be, to its subject

TAGS_IN_PIECE = 128
SUBJECTS_IN_PIECE = 16


class Header(NamedTuple):
    release: str  # new for each load, and in the names of its entries
    size: int  # the subjects in use
    deprecated: int
    shared: int  # subjects in use whose tags have a qualifier
    languages: list[str]  # of the preferred labels, the commonest first
    language: str  # of the tags
    analysis: str  # what split and stemmed the names
    pieces: dict[str, int]  # of each part
    name: str = ""  # of the file
    closed: bool = False
    language_is_set: bool = False
    weighed_at: int = 0  # how many posts were last asked what the shared labels mean

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Header | None":
        return cls(**settings[VOCABULARY]) if VOCABULARY in settings else None

    def entry(self, part: str, piece: int) -> str:
        return f"{PREFIX}{self.release}/{part}/{piece}"

    def entries(self) -> Iterator[str]:
        for part, pieces in self.pieces.items():
            yield from (self.entry(part, piece) for piece in range(pieces))


def analysis_of(analyser: Analyser) -> str:
    """If this changes, the names must be indexed again."""
    return f"{COUNTING_VERSION} {analyser.settings.unfiltered().dumps()}"
