"""A batch of posts to be answered, and the way from them into the graph."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tagrec import limits
from tagrec.analysis.clues import hour_of, periods_of
from tagrec.analysis.kinds import Ids, Kind, node_id
from tagrec.analysis.settings import stop_words
from tagrec.analysis.terms import ASKED_STEPS, Analyser, Question
from tagrec.analysis.words import Word
from tagrec.graph.store import Edges, View
from tagrec.methods.base import USUAL_NUMBER_OF_TAGS, Request, spare_places
from tagrec.methods.parts.scores import Floats, Hop, Scores, Trail
from tagrec.post import Post

# A node's weaker edges barely move a score, and following them all would cost its degree.
STRONGEST_EDGES = 50
_DEPTH_FOR_GIVEN_TAGS = 2_000  # They may be anywhere in a list.
_ANY = Request()


@dataclass(frozen=True)
class Links:
    """The edges that leave the rows of `origin`: edge i leaves row rows[i] for targets[i]."""

    origin: Scores
    counts: Ids  # of each row of the origin
    rows: Ids
    targets: Ids
    weights: Ids

    def scored(self, values: Floats) -> Scores:
        """A row for each edge."""
        return Scores(self.origin.posts[self.rows], self.targets, values, self._why)

    def confidences(self) -> Scores:
        """How often the source comes with the target."""
        return self.scored(self.weights / self.counts[self.rows])

    def spread(self) -> Scores:
        """Harenslak 4.18: the source's own score times that confidence."""
        return self.confidences().times(self.origin.values[self.rows])

    def most(self, values: Floats) -> Floats:
        """For each row of the origin, the highest of its edges' values, or 0."""
        most = np.zeros(len(self.counts))
        np.maximum.at(most, self.rows, values)
        return most

    def _why(self, edge: int) -> list[Trail]:
        row = self.rows[edge]
        ends = self.origin.nodes[row], self.targets[edge], self.weights[edge], self.counts[row]
        hop = Hop(*map(int, ends))
        return [trail._replace(hops=(*trail.hops, hop)) for trail in self.origin.why(row)]


class Questions:
    def __init__(self, view: View, posts: Sequence[Post], request: Request = _ANY) -> None:
        self.view = view
        self.posts = posts
        self.request = request
        self.k = request.k or USUAL_NUMBER_OF_TAGS
        self.analyser = view.state.analyser
        self.spellings: dict[int, str] = {}  # of tags that the collection may not have

    @property
    def depth(self) -> int:
        """How long a list must be to leave k tags once the banned are taken out."""
        if self.request.only is not None:
            return _DEPTH_FOR_GIVEN_TAGS + len(self.request.never)
        return max(STRONGEST_EDGES, self.k + len(self.request.never) + spare_places(self.posts))

    @cached_property
    def titles(self) -> list[list[Word]]:
        return content_words(self.analyser, [post.title for post in self.posts])

    @property
    def stop_word_ids(self) -> Ids:
        return _stop_word_ids(self.analyser)

    def periods(self, post: Post) -> dict[int, str]:
        """The user's hour, day, week, season and year of the post, and the ones before, by id."""
        time = Question.about(post, self.view.state.latest).time
        periods = periods_of(post.user, hour_of(time), ASKED_STEPS) if time else []
        return {node_id(kind, key): key for kind, key in periods}

    def tag(self, spelling: str) -> int:
        tag = self.analyser.tag_id(spelling)
        self.spellings.setdefault(tag, spelling)
        return tag

    def tags(self, each_post: Iterable[Mapping[str, float]]) -> Scores:
        """Where a post has two spellings of one tag, the first counts."""
        return Scores.of(map(self._by_id, each_post))

    def _by_id(self, scored: Mapping[str, float]) -> dict[int, float]:
        by_id: dict[int, float] = {}
        for tag, score in scored.items():
            by_id.setdefault(self.tag(tag), score)
        return by_id

    def follow(self, *origins: Scores, limit: int = STRONGEST_EDGES) -> list[Links]:
        """The strongest edges of every list's nodes, in one traversal."""
        edges = self.view.traverse(np.concatenate([origin.nodes for origin in origins]), limit)
        ends = np.cumsum([len(origin.nodes) for origin in origins]).tolist()
        return [
            _links(origin, edges, slice(end - len(origin.nodes), end))
            for origin, end in zip(origins, ends, strict=True)
        ]


def content_words(
    analyser: Analyser, texts: Sequence[str], limit: int = limits.TITLE_WORDS
) -> list[list[Word]]:
    """Each text's words. Both papers drop stop words, whatever the collection counts."""
    dropped = stop_words(analyser.settings.language)
    each_text = analyser.field(texts, limit).by_post()
    return [[word for word in words if word.spelling not in dropped] for words in each_text]


def starts(kind: Kind, each_post: Iterable[Iterable[str]]) -> Scores:
    """The nodes with these keys, each once for its post and with a score of 1."""
    return Scores.of({node_id(kind, key): 1 for key in keys} for keys in each_post)


@lru_cache(maxsize=8)
def _stop_word_ids(analyser: Analyser) -> Ids:
    dropped = stop_words(analyser.settings.language)
    words = analyser.words(" ".join(sorted(dropped)), len(dropped))
    return np.array([node_id(Kind.WORD, word.stem) for word in words], np.int64)


def _links(origin: Scores, edges: Edges, part: slice) -> Links:
    sizes = edges.ends[part] - edges.starts[part]
    rows = np.arange(len(sizes)).repeat(sizes)
    positions = np.arange(len(rows)) + (edges.ends[part] - np.cumsum(sizes))[rows]
    counts, weights = edges.counts[part].astype(np.int64), edges.weights[positions]
    return Links(
        origin, counts, rows, edges.ids[edges.targets[positions]], weights.astype(np.int64)
    )
