"""Finds tags or title words by a part of their name, as fast as one types."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import merge
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import KIND_MASK, Kind, node_id
from tagrec.analysis.term_arrays import Terms
from tagrec.explore.browse import look_up
from tagrec.graph.store import Node, Selection, State, Store, View, count_tagged
from tagrec.graph.subjects import Subjects, subjects_of
from tagrec.graph.subjects.naming import spellings
from tagrec.post import fold

# Past either of these, reading every name anew is the quicker way.
_NEW_POSTS = 500
_CHANGED_NAMES = 3_000


class _Index:
    """All names as the lines of one string, which str.find searches far faster than a loop."""

    def __init__(
        self, nodes: Iterable[Node], other_names: Mapping[int, Sequence[str]] = {}
    ) -> None:
        self._nodes = sorted(nodes, key=_most_used_first)
        lines = [
            "".join([f"\n{fold(name)}" for name in (node.name, *other_names.get(node.id, ()))])
            for node in self._nodes
        ]
        self._text = "".join(lines) + "\n"
        self._starts = [0, *accumulate(map(len, lines))]
        self._ids = np.array([node.id for node in self._nodes], np.int64)
        self._posts = np.array([node.posts for node in self._nodes])

    def miscounted(self, view: View) -> list[int]:
        """The ids whose numbers of posts have changed."""
        return self._ids[view.traverse(self._ids, 0).counts != self._posts].tolist()

    def having(self, pattern: str) -> Iterator[Node]:
        start = 0
        while 0 <= (at := self._text.find(pattern, start)) < self._starts[-1]:
            line = bisect_right(self._starts, at) - 1
            yield self._nodes[line]
            start = self._starts[line + 1]


class _Names(NamedTuple):
    """The names at one moment: all as they once were read, and those that have changed since."""

    state: State
    position: int | None  # of the last post
    read: _Index
    changed: dict[int, Node]
    changed_index: _Index

    def having(self, pattern: str) -> Iterator[Node]:
        unchanged = (node for node in self.read.having(pattern) if node.id not in self.changed)
        return merge(unchanged, self.changed_index.having(pattern), key=_most_used_first)


class Completer:
    """Reads every name once, and then only those that new and removed posts have."""

    def __init__(self, store: Store, kind: Kind) -> None:
        self._store = store
        self._kind = kind
        self._names: _Names | None = None
        self._subjects = "", _Index([])  # with their release

    def search(self, text: str, limit: int) -> list[Node]:
        """The name itself, then those that start with it, then the rest; the most used first."""
        text = fold(text)
        patterns = (f"\n{text}\n", f"\n{text}", text) if text else ("\n",)

        def read(view: View) -> tuple[_Names, list[Node]]:
            names, found = self._caught_up(view) or self._read_anew(view), list[Node]()
            subjects = subjects_of(view) if text and self._kind == Kind.TAG else None
            for pattern in patterns:
                found += islice(names.having(pattern), limit)
                if subjects:
                    matches = islice(self._index_of(subjects).having(pattern), limit)
                    found += sorted(look_up(view, [n.id for n in matches]), key=_most_used_first)
            return names, found

        self._names, found = self._store.read(read)
        return [*dict.fromkeys(found)][:limit]

    def _index_of(self, subjects: Subjects) -> _Index:
        """A subject is found by any of its labels, whether or not a post has it."""
        release, index = self._subjects
        if release != subjects.header.release:
            nodes, labels = [], {}
            for subject in subjects:
                if not subject.deprecated:
                    nodes.append(node := Node(node_id(Kind.TAG, fold(subject.tag)), subject.tag, 0))
                    labels[node.id] = [
                        name for name, _ in spellings(subject, subjects.header.language)
                    ]
            self._subjects = subjects.header.release, (index := _Index(nodes, labels))
        return index

    def _caught_up(self, view: View) -> _Names | None:
        names, state = self._names, view.state
        if not names or names.state.version == state.version:
            return names
        new = view.select(Selection(after=names.position, limit=_NEW_POSTS))
        if (
            len(new) == _NEW_POSTS
            or len(names.changed) > _CHANGED_NAMES
            or state.text_settings != names.state.text_settings
        ):
            return None
        terms = Terms.unpack([record.terms for record in new]).ids
        touched = {*terms[terms & KIND_MASK == self._kind].tolist()}
        if state.tagged != names.state.tagged + count_tagged(new):  # Some post was removed.
            touched.update(names.changed, names.read.miscounted(view))
        changed = names.changed | {node.id: node for node in look_up(view, [*touched])}
        position = new[-1].position if new else names.position
        in_use = _Index(node for node in changed.values() if node.posts)
        return _Names(state, position, names.read, changed, in_use)

    def _read_anew(self, view: View) -> _Names:
        last = view.select(Selection(newest_first=True, limit=1))
        position = last[0].position if last else None
        return _Names(view.state, position, _Index(view.nodes(self._kind)), {}, _Index([]))


def _most_used_first(node: Node) -> tuple[int, str]:
    return -node.posts, node.name
