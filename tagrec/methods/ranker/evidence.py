"""Gathers the candidates for some posts, and their features, in two traversals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from tagrec.analysis.clues import SEPARATORS, phrase_tally
from tagrec.analysis.kinds import KIND_MASK, Ids, Kind, as_kind, node_id
from tagrec.analysis.terms import Analyser, Question
from tagrec.graph.store import Edges, Graph, Int32s
from tagrec.methods.ranker.candidates import Floats, candidates_of
from tagrec.methods.ranker.novelties import IN_TITLE, novelties_of
from tagrec.methods.ranker.probes import ORIGIN, PAIR, PLACE, TEXT_PHRASE, Probes, probes_of
from tagrec.methods.ranker.table import Findings, table_of

EDGES_PER_SOURCE = 32
KNOWN_CANDIDATES = 32
NEW_CANDIDATES = 8
LEADERS = 5

_CONTENT = (
    Kind.WORD, Kind.TEXT_WORD, Kind.URL_WORD, Kind.SITE, Kind.RESOURCE, Kind.TAG_TAGS, Kind.NAME,
    Kind.NAME_PART,
)  # fmt: skip
_CONTENT_WORTH = np.isin(np.arange(KIND_MASK + 1), _CONTENT).astype(float)
_CONTENT_WORTH[Kind.NAME_GRAM] = 0.34  # Four letters of some name can turn up by chance.
_SIZE = attrgetter("size")
_TALLY_KEYS = ["tags", "named tags", *map(phrase_tally, SEPARATORS)]
_TALLIES = np.array([node_id(Kind.TALLY, key) for key in _TALLY_KEYS])


@dataclass(frozen=True)
class Evidence:
    """Each post's columns are tags of the collection, then words that could be new tags."""

    analyser: Analyser
    questions: Sequence[Question]
    probes: Probes
    edges: Edges
    leaders: Edges
    tags: Ids  # the id in each known column, or -1
    names: np.ndarray  # and its name
    novelties: Int32s  # the probe in each new column, or -1
    separator: str  # what this collection puts between the words of a tag
    table: Floats

    @property
    def is_open(self) -> np.ndarray:
        """Which columns hold a tag that the post does not have yet."""
        is_filled = np.concatenate([self.tags, self.novelties], 1) >= 0
        chosen = [question.post.tags for question in self.questions]
        return is_filled & ~self.columns_of(chosen) if any(chosen) else is_filled

    @property
    def knows_content(self) -> np.ndarray:
        """For each post, whether any of its words, its address or its tags is in the graph."""
        known = _CONTENT_WORTH[self.probes.sources & KIND_MASK] * (self.edges.counts > 0)
        return np.add.reduceat(known, self.probes.offsets[:-1]) >= 1

    def columns_of(self, tags: Sequence[Sequence[str]]) -> np.ndarray:
        """For each post, which of its columns hold one of these tags."""
        known = self.tags.shape[1]
        found = np.zeros((len(tags), known + self.novelties.shape[1]), bool)
        posts = np.arange(len(tags)).repeat([*map(len, tags)])
        names = [*map(self.analyser.tag_names.__getitem__, chain.from_iterable(tags))]
        ids = np.array([name.id for name in names], np.int64)
        rows, columns = np.nonzero(self.tags[posts] == ids[:, None])
        found[posts[rows], columns] = True
        # A new tag can only be right where its key is that of the tag's whole name.
        wholes = np.array([name.whole_id for name in names], np.int64)
        keys = as_kind(self.probes.sources[self.novelties[posts]], Kind.NAME)
        for row, column in np.argwhere((keys == wholes[:, None]) & (self.novelties[posts] >= 0)):
            found[posts[row], known + column] |= (
                self.new_tag(posts[row], known + column) == names[row].key
            )
        return found

    def new_tag(self, post: int, column: int) -> str:
        facts = self.probes.facts[self.novelties[post, column - self.tags.shape[1]]]
        question, origin, place = self.questions[post], facts.item(ORIGIN), facts.item(PLACE)
        title, text, _ = self.analyser.words_of(question)
        words = title if 1 << origin & IN_TITLE else text
        if origin in (PAIR, TEXT_PHRASE):
            return words[place].spelling + self.separator + words[place + 1].spelling
        return words[place].spelling


Gather = Callable[[Any, Sequence[Question], Ids, int], Evidence]


def gather(
    graph: Graph,
    questions: Sequence[Question],
    never: Ids,
    width: int = 0,
    propose: Callable[[Ids], Ids] | None = None,
) -> Evidence:
    """`width` asks for more candidates than usual; `propose` sees them and adds its own."""
    state = graph.state
    analyser = state.analyser
    probes = probes_of(analyser, questions)
    edges = graph.traverse(probes.sources, max(EDGES_PER_SOURCE, width))
    tags, firsts = candidates_of(probes, edges, max(KNOWN_CANDIDATES, width), never)
    novelties = novelties_of(probes, edges, NEW_CANDIDATES, state.tagged)
    if propose:
        tags = np.hstack([tags, propose(tags)])
        firsts = np.pad(firsts, [(0, 0), (0, tags.shape[1] - firsts.shape[1])])

    # A column with no tag takes place 0, which holds -1: a node that no graph has.
    distinct, places = np.unique(np.append(tags, -1), return_inverse=True)
    distinct, places = distinct[1:], places[:-1].reshape(tags.shape)
    leading = as_kind(tags[:, :LEADERS].ravel(), Kind.TAG_TAGS)
    sources = [leading, distinct, as_kind(distinct, Kind.NAMED), _TALLIES]
    second = graph.traverse(np.concatenate(sources), EDGES_PER_SOURCE)
    leaders = second._replace(counts=second.counts[: len(leading)])
    names = graph.names(distinct.tolist())
    facts = np.zeros((len(distinct) + 1, 5), np.int32)
    facts[1:, :2] = second.counts[len(leading) : -len(_TALLIES)].reshape(2, -1).T
    sizes = b"".join(map(_SIZE, map(analyser.tag_names.__getitem__, names)))
    facts[1:, 2:] = np.frombuffer(sizes, np.int32).reshape(-1, 3)

    uses, named, *phrases = second.counts[-len(_TALLIES) :].tolist()
    all_tags = edges.degrees[0]  # every question starts at the node of all posts
    collection = [state.tagged, all_tags, uses / state.tagged, named / uses, max(phrases) / uses]
    found = Findings(
        probes, edges, leaders, tags, firsts, facts[places], novelties,
        np.array([*map(_circumstances, questions)], np.float32), np.array(collection, np.float32),
    )  # fmt: skip
    return Evidence(
        analyser, questions, probes, edges, leaders, tags, np.array([None, *names], object)[places],
        novelties, SEPARATORS[phrases.index(max(phrases))], table_of(found),
    )  # fmt: skip


def _circumstances(question: Question) -> tuple[float, int]:
    """Days since the latest post (the more, the less recent habits say), and tags chosen."""
    post, known_until = question.post, question.time
    idle = ((post.time or datetime.now(UTC)) - known_until).days if known_until else 0
    return max(idle, 0), len(post.tags)
