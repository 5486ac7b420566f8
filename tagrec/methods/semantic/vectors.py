"""The vectors of posts and tag names. Each is worked out once, and kept as a note on its post."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from xxhash import xxh3_64_hexdigest

from tagrec import forks
from tagrec.batching import batches
from tagrec.errors import StoreError
from tagrec.graph.store import Record, Selection, Store, annotate, scan
from tagrec.graph.subjects.layout import VOCABULARY
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.meaning.tags import listed_in
from tagrec.methods.ranker.meaning.texts import name_of, text_of
from tagrec.methods.semantic.encoder import Encoder

_TOPIC = "vectors"
_ENTRY = "vectors of subjects"


class Vectors:
    def __init__(self, model: str) -> None:
        self._model = model
        self.known: dict[str, bytes] = {}  # by a hash of the model and the text
        self._saved: set[str] = set()
        self._unseen = Selection(tagged=True, limit=2_000)
        self._vocabulary: object = None
        self._lock = forks.Lock()

    def of(self, texts: Sequence[str], *, remember: bool = True) -> Floats:
        keys = [*map(self._key, texts)]
        missing = {
            key: text for key, text in zip(keys, texts, strict=True) if key not in self.known
        }
        fresh = dict(zip(missing, Encoder(self._model).encode([*missing.values()]), strict=True))
        if remember:
            self.known |= fresh
        joined = b"".join(fresh.get(key) or self.known[key] for key in keys)
        return np.frombuffer(joined, np.int8).reshape(len(texts), -1).astype(np.float32)

    def keep_with_posts(self, store: Store) -> None:
        """Load the vectors of posts not seen yet, and work out and save those that are missing."""
        with self._lock:
            records = [*scan(store, self._unseen)]
            for record in records:
                self._load(record.notes.get(_TOPIC, {}))
            for batch in batches(records, self._unseen.limit):
                self._save(store, batch)
                self._unseen = replace(self._unseen, after=batch[-1].position)
            self._keep_subjects(store)

    def _keep_subjects(self, store: Store) -> None:
        """A subject may have no post to keep its name's vector with, so they share an entry."""
        vocabulary = store.read(lambda view: view.state.settings.get(VOCABULARY))
        if vocabulary == self._vocabulary:
            return
        names, entries = store.read(lambda view: (listed_in(view).names, view.entries([_ENTRY])))
        self._load(stored := entries.get(_ENTRY, {}))
        texts = {self._key(text): text for text in map(name_of, names)}
        if texts.keys() != stored.keys():
            self.of(["", *texts.values()])
            with suppress(StoreError):
                store.write(lambda each: each.set_entries({_ENTRY: self._written(texts) or None}))
        self._vocabulary = vocabulary

    def _load(self, written: Mapping[str, str]) -> None:
        self.known |= {key: b64decode(vector) for key, vector in written.items()}
        self._saved |= written.keys()

    def _written(self, keys: Iterable[str]) -> dict[str, str]:
        return {key: b64encode(self.known[key]).decode() for key in keys}

    def _save(self, store: Store, records: Sequence[Record]) -> None:
        keys: dict[str, list[str]] = {}
        unsaved: dict[str, str] = {}
        for record in records:
            post, noted = record.post, record.notes.get(_TOPIC, {})
            needed = {self._key(text): text for text in (text_of(post), *map(name_of, post.tags))}
            if lacking := needed.keys() - self._saved - unsaved.keys():
                keys[post.id] = sorted(lacking | (needed.keys() & noted.keys()))
                unsaved |= {key: needed[key] for key in lacking}
        if not unsaved:
            return
        self.of([*unsaved.values()])
        notes = {post_id: {_TOPIC: self._written(its)} for post_id, its in keys.items()}
        with suppress(StoreError):  # A store that is read-only or full can still answer.
            store.write(lambda transaction: annotate(transaction, notes))
        self._saved |= unsaved.keys()

    def _key(self, text: str) -> str:
        return xxh3_64_hexdigest(f"{self._model}\n{text}".encode())
