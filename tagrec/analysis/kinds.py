"""The kinds of node, and the ids that both stores know nodes by.

An id is a hash of the node's key with its kind in the lowest bits. So no store is asked for an id,
and counts made apart add up. The numbers below are stored: never reuse or change one.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Ids = NDArray[np.int64]
IdOrIds = TypeVar("IdOrIds", int, Ids)

KIND_MASK = 31
KEY_MASK = (1 << 63) - 1 - KIND_MASK


class Kind(IntEnum):
    # Counted, with no edges of their own.
    TAG = 0
    NAMED = 1  # a tag, counted only for the posts that mention its name
    TALLY = 2  # a fact about the whole collection

    # Clues: each has an edge to every tag of the posts that it occurs in.
    WORD = 3  # a stem in the title
    PAIR = 4  # two neighbouring words of the title
    AFFIX = 5  # the start or end of a title word
    TEXT_WORD = 6
    URL_WORD = 7
    OPENING = 8  # the pattern of the title's first word
    SITE = 9
    USER = 10
    RESOURCE = 11
    HOUR = 12  # one user's stretch of time, in five lengths
    DAY = 13
    WEEK = 14
    SEASON = 15
    YEAR = 16
    ALL = 17  # every tagged post
    TAG_TAGS = 18  # a tag, as the source of its TAG_TO_TAG edges

    # Ways to write a tag's name: each has an edge to that tag.
    NAME = 19
    NAME_PART = 20
    NAME_GRAM = 21

    WORD_WORDS = 22  # a title word, as the source of its TITLE_TO_TITLE edges
    CLUE = 23  # a name and value in a post's `clues`, with edges like those of a SITE

    # Never counted: a vocabulary lays their edges over the graph.
    OTHER_NAME = 24  # with the key of a NAME, to the subjects that are also called so
    RELATIVES = 25  # a tag, to its subject's broader, narrower and related subjects

    REVISIT = 26  # one user's posts about one resource, with edges like those of a SITE

    # Never stored: runs of words that are only looked up as names.
    TITLE_PHRASE = 28
    TEXT_PHRASE = 29
    URL_PHRASE = 30


CLUE_KINDS = [*map(Kind, range(Kind.WORD, Kind.TAG_TAGS + 1)), Kind.CLUE, Kind.REVISIT]
"""Those with an edge to every tag of their posts."""
NAME_KINDS = [Kind.NAME, Kind.NAME_PART, Kind.NAME_GRAM]

# The other kinds of edge are all CLUE_TO_TAG.
EDGE_TYPES = {
    Kind.WORD: "TITLE_TO_TAG",
    Kind.TAG_TAGS: "TAG_TO_TAG",
    Kind.WORD_WORDS: "TITLE_TO_TITLE",
}


def edge_type(source: Kind) -> str:
    return EDGE_TYPES.get(source, "CLUE_TO_TAG")


def node_id(kind: Kind, key: str) -> int:
    return as_kind(xxh3_64_intdigest(key.encode()), kind)


def node_ids(kind: Kind, keys: Sequence[str]) -> Ids:
    hashes = np.fromiter(map(xxh3_64_intdigest, map(str.encode, keys)), np.uint64, len(keys))
    return as_kind(hashes.view(np.int64), kind)


def kind_of(node: int) -> Kind:
    return Kind(node & KIND_MASK)


def as_kind(nodes: IdOrIds, kind: Kind) -> IdOrIds:
    """The nodes of another kind that have the same keys."""
    return nodes & KEY_MASK | int(kind)


EVERY_POST = node_id(Kind.ALL, "all posts")
