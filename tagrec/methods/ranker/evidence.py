"""Gathers the candidates for some posts, and their features, in two traversals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from typing import Any

import numpy as np

from tagrec.analysis.clues import SEPARATORS, phrase_tally
from tagrec.analysis.fields import Field
from tagrec.analysis.kinds import EVERY_POST, KIND_MASK, Ids, Kind, as_kind, node_id
from tagrec.analysis.terms import Analyser, Question
from tagrec.graph.left_out import LeftOut
from tagrec.graph.store import Graph
from tagrec.methods.ranker.arrays import Floats, by_kind
from tagrec.methods.ranker.candidates import Candidates, candidates_of
from tagrec.methods.ranker.features import table_of
from tagrec.methods.ranker.findings import Collection, Findings, Tags, links_of
from tagrec.methods.ranker.new_tags import new_tags_of
from tagrec.methods.ranker.origins import spellings_behind
from tagrec.methods.ranker.sources import sources_of

EDGES_PER_SOURCE = 32
KNOWN_CANDIDATES = 32
NEW_CANDIDATES = 8
LEADERS = 5

_CONTENT = (
    Kind.WORD, Kind.TEXT_WORD, Kind.URL_WORD, Kind.SITE, Kind.RESOURCE, Kind.TAG_TAGS, Kind.NAME,
    Kind.NAME_PART,
)  # fmt: skip
# Four letters of some name can turn up by chance, so it takes three such runs.
_CONTENT_WORTH = by_kind({**dict.fromkeys(_CONTENT, 1), Kind.NAME_GRAM: 0.34})
_TALLY_KEYS = ["tags", "named tags", *map(phrase_tally, SEPARATORS)]
_TOTALS = np.array([*(node_id(Kind.TALLY, key) for key in _TALLY_KEYS), EVERY_POST])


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
        """For each post, whether any of its words, its address or its tags is in the graph."""
        known = _CONTENT_WORTH[self.found.kinds] * (self.found.edges.counts > 0)
        return np.add.reduceat(known, self.found.sources.offsets[:-1]) >= 1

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
        return self.separator.join(spellings_behind(self.fields, post, kind, place))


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
    fields = state.analyser.asked_fields(questions)
    sources = sources_of(state.analyser, questions, fields)
    left_out, posts = LeftOut([question.stored_terms for question in questions]), sources.posts()
    edges = left_out.traverse(graph, sources.ids, posts, max(EDGES_PER_SOURCE, width))
    tags, scores = candidates_of(sources, edges, max(KNOWN_CANDIDATES, width), never)
    if propose:
        tags = np.hstack([tags, propose(tags)])
        scores = np.pad(scores, [(0, 0), (0, tags.shape[1] - scores.shape[1])])

    # A column with no tag takes place 0, which holds -1.
    distinct, places = np.unique(np.append(tags, -1), return_inverse=True)
    distinct, places = distinct[1:], places[:-1].reshape(tags.shape)
    leaders = as_kind(tags[:, :LEADERS].ravel(), Kind.TAG_TAGS)
    asked = np.concatenate([leaders, distinct, as_kind(distinct, Kind.NAMED), _TOTALS])
    rows, askers = np.arange(len(tags))[:, None], np.full(len(asked), -1)
    askers[: len(leaders)] = rows.repeat(LEADERS)
    second = left_out.traverse(graph, asked, askers, EDGES_PER_SOURCE)
    leader_edges = second._replace(counts=second.counts[: len(leaders)])
    tag_counts = second.counts[len(leaders) : -len(_TOTALS)].reshape(2, -1)
    uses, named_uses, *phrase_uses, _ = second.counts[-len(_TOTALS) :].tolist()
    names = graph.names(distinct.tolist())
    all_tags = int(second.degrees[-1])
    facts = _facts_of_tags(state.analyser, names, tag_counts).take(places, axis=1)
    facts[0] -= left_out.counts(tags, rows)
    facts[1] -= left_out.counts(as_kind(tags, Kind.NAMED), rows)

    found = Findings(
        sources=sources,
        kinds=sources.ids & KIND_MASK,
        posts=posts,
        edges=edges,
        links=links_of(edges, sources.offsets, tags),
        candidates=Candidates(tags, scores),
        tags=Tags(*facts),
        leader_edges=leader_edges,
        leader_links=links_of(leader_edges, np.arange(len(tags) + 1) * LEADERS, tags),
        new_tags=new_tags_of(sources.terms, edges.counts, NEW_CANDIDATES, state.tagged),
        collection=Collection(state.tagged, all_tags, uses, named_uses, max(phrase_uses)),
        days_idle=np.array([*map(_days_idle, questions)], np.float32),
        chosen=np.array([len(question.post.tags) for question in questions], np.float32),
    )
    separator = SEPARATORS[phrase_uses.index(max(phrase_uses))]
    in_columns = np.array([None, *names], object)[places]
    return Evidence(
        state.analyser, questions, fields, found, in_columns, separator, table_of(found)
    )


def _facts_of_tags(analyser: Analyser, names: Sequence[str], counts: np.ndarray) -> Floats:
    """A row for each field of Tags. The first column is for no tag, and the rest for the names."""
    sizes = b"".join([name.size for name in analyser.tag_names.many(names)])
    facts = np.zeros((len(Tags._fields), len(names) + 1), np.float32)
    facts[:2, 1:], facts[2:, 1:] = counts, np.frombuffer(sizes, np.int32).reshape(-1, 3).T
    return facts


def _days_idle(question: Question) -> int:
    """Since the latest post. The more they are, the less recent habits say."""
    if not question.time:
        return 0
    return max(((question.post.time or datetime.now(UTC)) - question.time).days, 0)
