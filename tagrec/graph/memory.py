"""A graph of some posts that lives only in memory, for fitting on held-out posts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import chain
from typing import Any

from tagrec.analysis.kinds import KIND_MASK, Ids, Kind, node_id
from tagrec.analysis.term_arrays import Terms
from tagrec.graph.counts import Counts
from tagrec.graph.store import Edges, Record, Selection, State, horizon, latest_among

_UNLINKED = node_id(Kind.TALLY, "unlinked words")


class MemoryGraph:
    def __init__(self, settings: Mapping[str, Any], *, links_words: bool = True) -> None:
        """TITLE_TO_TITLE edges are most of a graph of titles, and not every method reads them."""
        self._links_words = links_words
        self.state = State(settings=settings)
        self._counts = Counts()
        self._records: list[Record] = []
        self._last_times: list[float] = []
        self._names: dict[int, str] = {}

    def add(self, records: Sequence[Record]) -> None:
        """Count tagged records in."""
        state, posts = self.state, [record.post for record in records]
        terms = Terms.unpack([record.terms for record in records])
        if not self._links_words:
            terms.ids[terms.ids & KIND_MASK == Kind.WORD_WORDS] = _UNLINKED
        self._counts.add(terms)
        self._records += records
        for tag in dict.fromkeys(chain.from_iterable(post.tags for post in posts)):
            self._names.setdefault(state.analyser.tag_id(tag), tag)
        believed = horizon()
        times = [t for r in records if (t := r.counted_time) is not None and t <= believed]
        self._last_times = nlargest(2, self._last_times + times)
        size, latest = len(self._records), latest_among(self._last_times)
        self.state = replace(state, version=size, posts=size, tagged=size, latest=latest)

    def traverse(self, sources: Ids, limit: int) -> Edges:
        return self._counts.traverse(sources, limit)

    def names(self, nodes: Sequence[int]) -> list[str]:
        """Tags come in their first spelling. Fitting has no use for the names of words."""
        return [self._names.get(node, "") for node in nodes]

    def records(self, ids: Sequence[str]) -> dict[str, Record]:
        wanted = {*ids}
        return {record.post.id: record for record in self._records if record.post.id in wanted}

    def select(self, selection: Selection) -> list[Record]:
        """Only pages through every record, oldest first, for the methods that keep an index."""
        first = selection.after or 0
        page = self._records[first : first + selection.limit]
        return [record._replace(position=at) for at, record in enumerate(page, first + 1)]
