"""Gathers the candidates for some posts, and their features, in two traversals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from typing import Any

import numpy as np

from tagrec.analysis.fields import Field
from tagrec.analysis.kinds import KIND_MASK, Ids, Kind, as_kind
from tagrec.analysis.scripts import joined
from tagrec.analysis.terms import Analyser, Question
from tagrec.graph.left_out import LeftOut
from tagrec.graph.store import Graph
from tagrec.graph.subjects import subjects_of
from tagrec.methods.ranker.about_candidates import LEADERS, about_candidates
from tagrec.methods.ranker.arrays import Floats, by_kind
from tagrec.methods.ranker.candidates import Candidates, candidates_of, relatives_of
from tagrec.methods.ranker.features import table_of
from tagrec.methods.ranker.findings import Findings, links_of
from tagrec.methods.ranker.new_tags import new_tags_of
from tagrec.methods.ranker.origins import spellings_behind
from tagrec.methods.ranker.scope import Scope
from tagrec.methods.ranker.sources import sources_of

EDGES_PER_SOURCE = 32
KNOWN_CANDIDATES = 32
NEW_CANDIDATES = 8

_CONTENT = (
    Kind.WORD, Kind.TEXT_WORD, Kind.URL_WORD, Kind.SITE, Kind.RESOURCE, Kind.TAG_TAGS, Kind.NAME,
    Kind.NAME_PART, Kind.OTHER_NAME, Kind.CLUE,
)  # fmt: skip
# Four letters of some name can turn up by chance, so it takes three such runs.
_CONTENT_WORTH = by_kind({**dict.fromkeys(_CONTENT, 1), Kind.NAME_GRAM: 0.34})
_NEAR_ENOUGH = 0.3  # in meaning; made-up words come nearer to no tag


@dataclass(frozen=True)
class Evidence:
    """Each post's columns are tags of the collection, then words that could be new tags."""

    analyser: Analyser
    questions: Sequence[Question]
    fields: Sequence[Field]
    found: Findings
    names: np.ndarray  # of the tag in each known column, or None
    separator: str  # what this collection puts between the words of a tag
    table: Floats
    nearness: Floats | None = None  # of each column in meaning, where that is weighed

    @property
    def tags(self) -> Ids:
        """The id in each known column, or -1."""
        return self.found.candidates.tags

    @property
    def is_filled(self) -> np.ndarray:
        """Which columns hold a tag."""
        return np.concatenate([self.tags, self.found.new_tags], 1) >= 0

    @property
    def knows_content(self) -> np.ndarray:
        """For each post, whether any of its words, its address or its tags is in the graph.

        It is enough, too, to be near a tag in meaning.
        """
        known = _CONTENT_WORTH[self.found.kinds] * (self.found.edges.counts > 0)
        is_known = np.add.reduceat(known, self.found.sources.offsets[:-1]) >= 1
        return (
            is_known if self.nearness is None else is_known | (self.nearness.max(1) > _NEAR_ENOUGH)
        )

    def columns_of(self, tags: Sequence[Sequence[str]]) -> np.ndarray:
        """For each post, which of its columns hold one of these tags."""
        known, new = self.tags.shape[1], self.found.new_tags
        holds = np.zeros((len(tags), known + new.shape[1]), bool)
        posts = np.arange(len(tags)).repeat([*map(len, tags)])
        names = self.analyser.tag_names.many([*chain.from_iterable(tags)])
        ids = np.array([name.id for name in names], np.int64)
        rows, columns = np.nonzero(self.tags[posts] == ids[:, None])
        holds[posts[rows], columns] = True
        # A new tag can only be right where its key is that of the tag's whole name.
        wholes = np.array([name.whole_id for name in names], np.int64)
        keys = as_kind(self.found.sources.terms.ids[new[posts]], Kind.NAME)
        for row, column in np.argwhere((keys == wholes[:, None]) & (new[posts] >= 0)).tolist():
            is_spelt_so = self.new_tag(posts[row], known + column) == names[row].key
            holds[posts[row], known + column] |= is_spelt_so
        return holds

    def new_tag(self, post: int, column: int) -> str:
        terms = self.found.sources.terms
        term = self.found.new_tags[post, column - self.tags.shape[1]]
        kind, place = Kind(terms.kinds.item(term)), terms.places.item(term)
        return joined(spellings_behind(self.fields, post, kind, place), self.separator)


Gather = Callable[[Any, Sequence[Question], Scope], Evidence]


def gather(
    graph: Graph,
    questions: Sequence[Question],
    scope: Scope,
    propose: Callable[[Ids], Ids] | None = None,
    new_candidates: int = NEW_CANDIDATES,
) -> Evidence:
    """`propose` sees the candidates, and adds its own."""
    state, subjects = graph.state, subjects_of(graph)
    fields = state.analyser.asked_fields(questions)
    sources = sources_of(state.analyser, questions, fields, other_names=subjects is not None)
    left_out, posts = LeftOut([question.stored_terms for question in questions]), sources.posts()
    edges = left_out.traverse(graph, sources.ids, posts, max(EDGES_PER_SOURCE, scope.width))
    tags, scores = candidates_of(sources, edges, max(KNOWN_CANDIDATES, scope.width), scope)
    if subjects:
        tags = np.hstack([tags, relatives_of(tags, subjects, scope)])
    if propose:
        tags = np.hstack([tags, propose(tags)])
    if subjects or propose:
        scores = np.pad(scores, [(0, 0), (0, tags.shape[1] - scores.shape[1])])
    about = about_candidates(graph, tags, left_out, subjects)
    leader_offsets = np.arange(len(tags) + 1) * LEADERS
    found = Findings(
        sources=sources,
        kinds=sources.ids & KIND_MASK,
        posts=posts,
        edges=edges,
        links=links_of(edges, sources.offsets, tags),
        candidates=Candidates(tags, scores),
        tags=about.tags,
        leader_edges=about.companions,
        leader_links=links_of(about.companions, leader_offsets, tags),
        relative_links=about.relatives and links_of(about.relatives, leader_offsets, tags),
        new_tags=new_tags_of(sources, edges.counts, new_candidates, state.tagged),
        collection=about.collection,
        days_idle=np.array([*map(_days_idle, questions)], np.float32),
        chosen=np.array([len(question.post.tags) for question in questions], np.float32),
    )
    return Evidence(
        state.analyser, questions, fields, found, about.names, about.separator, table_of(found)
    )


def _days_idle(question: Question) -> int:
    """Since the latest post. The more they are, the less recent habits say."""
    if not question.time:
        return 0
    return max(((question.post.time or datetime.now(UTC)) - question.time).days, 0)
