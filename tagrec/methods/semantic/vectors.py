"""The vectors of posts and tag names. Each is worked out once, and kept as a note on its post."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from xxhash import xxh3_64_hexdigest

from tagrec import forks
from tagrec.analysis.terms import Analyser, Question
from tagrec.batching import batches
from tagrec.errors import StoreError
from tagrec.graph.store import Record, Selection, Store, annotate, scan
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.semantic.encoder import Encoder, model_name

_TOPIC = "vectors"


def text_of(question: Question, analyser: Analyser) -> str:
    """Built from the words, so that taking one out of a question also changes its meaning."""
    title, text, url = analyser.words_of(question)
    fields = (title, text, [word for word in url if word.spelling.isalpha()])
    return ". ".join(" ".join(word.spelling for word in words) for words in fields if words)


def name_of(tag: str, analyser: Analyser) -> str:
    return " ".join(word.spelling for word in analyser.words(tag, 12)) or tag


class Vectors:
    def __init__(self) -> None:
        self._model = model_name()
        self.known: dict[str, bytes] = {}  # by a hash of the model and the text
        self._saved: set[str] = set()
        self._unseen = Selection(tagged=True, limit=2_000)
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
                notes = record.notes.get(_TOPIC, {})
                self.known |= {key: b64decode(vector) for key, vector in notes.items()}
                self._saved |= notes.keys()
            for batch in batches(records, self._unseen.limit):
                self._save(store, batch)
                self._unseen = replace(self._unseen, after=batch[-1].position)

    def _save(self, store: Store, records: Sequence[Record]) -> None:
        analyser = store.read(lambda view: view.state.analyser)
        keys: dict[str, list[str]] = {}
        unsaved: dict[str, str] = {}
        for record in records:
            post, noted = record.post, record.notes.get(_TOPIC, {})
            texts = [
                text_of(Question(post, None), analyser),
                *(name_of(t, analyser) for t in post.tags),
            ]
            needed = {self._key(text): text for text in texts}
            if lacking := needed.keys() - self._saved - unsaved.keys():
                keys[post.id] = sorted(lacking | (needed.keys() & noted.keys()))
                unsaved |= {key: needed[key] for key in lacking}
        if not unsaved:
            return
        self.of([*unsaved.values()])

        notes = {
            post_id: {_TOPIC: {key: b64encode(self.known[key]).decode() for key in its_keys}}
            for post_id, its_keys in keys.items()
        }
        with suppress(StoreError):  # A store that is read-only or full can still answer.
            store.write(lambda transaction: annotate(transaction, notes))
        self._saved |= unsaved.keys()

    def _key(self, text: str) -> str:
        return xxh3_64_hexdigest(f"{self._model}\n{text}".encode())
