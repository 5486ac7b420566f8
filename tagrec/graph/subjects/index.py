"""Reads a vocabulary a few pieces at a time, and whole once a process keeps asking."""

from base64 import b64decode
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from tagrec.analysis.kinds import Ids, Kind, node_ids
from tagrec.analysis.terms import Analyser
from tagrec.batching import batches
from tagrec.errors import DamagedVocabularyError
from tagrec.graph.arrays import distinct, places_in
from tagrec.graph.store import Finder, Store
from tagrec.graph.subjects import layout
from tagrec.graph.subjects.layout import Header
from tagrec.graph.subjects.rows import MOST_EDGES, Found, Rows, pieces_of
from tagrec.post import Post, fold
from tagrec.post import distinct as distinct_tags
from tagrec.subject import Subject

Fetch = Callable[[Sequence[str]], Mapping[str, Any]]
"""Gives entries by name."""

_FEW_PIECES = 64
_PIECES_AT_ONCE = 2_000
_MOST_PIECES_OF_SUBJECTS = 1_000
_VOCABULARIES_REMEMBERED = 16


class Listed(NamedTuple):
    ids: Ids
    names: list[str]


class _Ids(NamedTuple):
    all: Ids
    in_use: Ids


class _Memory:
    """What has been read of one release, which never changes. Any thread may add to it."""

    def __init__(self) -> None:
        self.ids: _Ids | None = None
        self.listed: Listed | None = None
        self.whole: dict[str, Rows] = {}
        self.pieces_read = Counter[str]()
        self.tags: dict[int, list[str]] = {}
        self.subjects: dict[int, list[dict[str, Any]]] = {}


@lru_cache(maxsize=_VOCABULARIES_REMEMBERED)
def _memory_of(release: str) -> _Memory:
    return _Memory()


class Subjects:
    """A read-only index of a vocabulary. A subject's node is that of its `tag`."""

    def __init__(self, header: Header, fetch: Fetch, memory: _Memory | None = None) -> None:
        self.header, self._fetch = header, fetch
        self._memory = memory or _memory_of(header.release)

    @classmethod
    def of(cls, subjects: Sequence[Subject], analyser: Analyser, language: str = "") -> Self:
        """An index in memory, for a graph that this analyser counts."""
        from tagrec.graph.subjects.building import build

        header, entries = build(subjects, analyser, language)
        return cls(header, lambda names: entries, _Memory())

    @classmethod
    def found_by(cls, finder: Finder) -> Self | None:
        """The stored vocabulary, for as long as this read or write lasts."""
        if not (header := Header.of(finder.state.settings)):
            return None

        def fetch(names: Sequence[str]) -> Mapping[str, Any]:
            entries = finder.entries(names)
            if len(entries) < len(names) and hasattr(finder, "confirm"):
                finder.confirm()  # It may have been replaced since the read began.
            return entries

        return cls(header, fetch)

    @property
    def size(self) -> int:
        """How many subjects are in use, which leaves out the deprecated ones."""
        return self.header.size

    def listed(self) -> Listed:
        """The ids and tags of all the subjects in use, in order of id."""
        if not self._memory.listed:
            ids = self._ids().in_use
            self._memory.listed = Listed(ids, self.tags(ids))
        return self._memory.listed

    def holds(self, nodes: Ids) -> np.ndarray:
        """Which of these nodes are subjects in use."""
        return places_in(self._ids().in_use, nodes) >= 0

    def tags(self, nodes: Sequence[int] | Ids) -> list[str]:
        """Empty for a node that is no subject."""
        found = self._items(layout.TAGS, layout.TAGS_IN_PIECE, self._memory.tags, nodes)
        return [tag or "" for tag in found]

    def at(self, nodes: Sequence[int] | Ids) -> list[Subject | None]:
        memory = self._memory
        if len(memory.subjects) > _MOST_PIECES_OF_SUBJECTS:
            memory.subjects = {}
        found = self._items(layout.SUBJECTS, layout.SUBJECTS_IN_PIECE, memory.subjects, nodes)
        return [fields and Subject(**fields) for fields in found]

    def meanings(self, tags: Sequence[str]) -> list[list[Subject]]:
        """The subjects that each tag names best, by URI or by any label. Most name one or none."""
        exact = [tag.removeprefix("<").removesuffix(">") for tag in tags]  # as a URI must be
        sources = node_ids(Kind.TAG, [*exact, *map(fold, tags)])
        _, owners, numbers, weights = self._rows(layout.SPELLINGS, sources).leaving(sources)
        owners %= max(len(tags), 1)
        best = np.zeros(len(tags), np.int64)
        np.maximum.at(best, owners, weights)
        is_best = weights == best[owners]
        found: list[dict[str, Subject]] = [{} for _ in tags]
        subjects = self.at(self._ids().all[numbers[is_best]])
        for owner, subject in zip(owners[is_best].tolist(), subjects, strict=True):
            assert subject
            found[owner][subject.tag] = subject
        return [[*each.values()] for each in found]

    def named(self, tags: Iterable[str]) -> dict[str, Subject]:
        """For each tag that names exactly one subject, that subject."""
        tags = [*dict.fromkeys(tags)]
        meanings = zip(tags, self.meanings(tags) if tags else (), strict=True)
        return {tag: subjects[0] for tag, subjects in meanings if len(subjects) == 1}

    def retagged(self, posts: Sequence[Post]) -> list[Post]:
        """The posts, with each tag that names a subject written as that subject's tag."""
        named = self.named(tag for post in posts for tag in post.tags)
        return [
            post.with_tags(distinct_tags([named[t].tag if t in named else t for t in post.tags]))
            if post.tags
            else post
            for post in posts
        ]

    def leaving(self, sources: Ids, limit: int = MOST_EDGES) -> tuple[Found, Ids]:
        """The vocabulary's own edges from these sources, and the id at the end of each."""
        found = self._rows(layout.EDGES, sources).leaving(sources, limit)
        return found, self._ids().all[found.numbers]

    def warm_up(self) -> None:
        """Read now all that questions need of the graph."""
        self._whole(layout.EDGES)
        self.listed()

    def __iter__(self) -> Iterator[Subject]:
        """Every subject, the deprecated ones too."""
        for piece in self._read(layout.SUBJECTS, range(self.header.pieces[layout.SUBJECTS])):
            yield from (Subject(**fields) for fields in piece)

    def _ids(self) -> _Ids:
        if not self._memory.ids:
            ((packed, deprecated),) = self._read(layout.IDS, [0])
            ids = np.frombuffer(b64decode(packed), "<i8")
            self._memory.ids = _Ids(ids, np.delete(ids, deprecated) if deprecated else ids)
        return self._memory.ids

    def _items(
        self, part: str, size: int, known: dict[int, list[Any]], nodes: Sequence[int] | Ids
    ) -> list[Any]:
        numbers = places_in(self._ids().all, np.asarray(nodes, np.int64)).tolist()
        if missing := [*{n // size for n in numbers if n >= 0 and n // size not in known}]:
            known.update(zip(missing, [*self._read(part, missing)], strict=True))
        return [known[number // size][number % size] if number >= 0 else None for number in numbers]

    def _rows(self, part: str, sources: Ids) -> Rows:
        """Rows that have these sources. Once half as much as the whole was read, that is kept."""
        memory, pieces = self._memory, self.header.pieces[part]
        if part not in memory.whole:
            needed = distinct(pieces_of(sources, pieces.bit_length() - 1))
            memory.pieces_read[part] += len(needed)
            if pieces > max(2 * memory.pieces_read[part], _FEW_PIECES):
                return Rows.joined(self._read(part, needed.tolist()))
        return self._whole(part)

    def _whole(self, part: str) -> Rows:
        whole = self._memory.whole
        if part not in whole:
            whole[part] = Rows.joined(self._read(part, range(self.header.pieces[part])))
        return whole[part]

    def _read(self, part: str, pieces: Sequence[int]) -> Iterator[Any]:
        for some in batches(pieces, _PIECES_AT_ONCE):
            names = [self.header.entry(part, piece) for piece in some]
            entries = self._fetch(names)
            if not all(map(entries.__contains__, names)):
                raise DamagedVocabularyError
            yield from map(entries.__getitem__, names)


def stored_subjects(store: Store, settings: Mapping[str, Any]) -> Subjects | None:
    """The vocabulary of these settings, for long work that holds no read open."""
    header = Header.of(settings)
    return header and Subjects(header, lambda names: store.read(lambda view: view.entries(names)))
