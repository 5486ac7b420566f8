"""What a method may use from outside the collection. Only the environment can name it."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

import orjson

from tagrec import forks, limits
from tagrec.analysis.terms import Analyser
from tagrec.batching import batches
from tagrec.errors import InputError, ServiceError

CORPUS = "TAGREC_CORPUS"
REFERENCE = "TAGREC_REFERENCE"
SERVICE = "TAGREC_SERVICE"

_DOCUMENTS_AT_ONCE = 32  # Annif's limit
_REPLY_BYTES = 5_000_000
_SENT_LENGTH = 20_000

T = TypeVar("T")


def is_set(variable: str) -> bool:
    return bool(os.environ.get(variable))


class Loaded(Generic[T]):
    """What is made from the file that a variable names. It is made anew when the file changes."""

    def __init__(self, variable: str, load: Callable[[str, Analyser], T]) -> None:
        self._variable, self._load = variable, load
        self._loaded: tuple[object, T] | None = None
        self._lock = forks.Lock()

    @contextmanager
    def of(self, analyser: Analyser) -> Iterator[T]:
        if not is_set(self._variable):
            raise InputError(f"This method needs a file. Name it in {self._variable}.")
        path = Path(os.environ[self._variable]).expanduser()
        with self._lock:
            try:
                key = path, path.stat().st_mtime_ns, analyser.settings
                if not self._loaded or self._loaded[0] != key:
                    self._loaded = key, self._load(str(path), analyser)
            except (OSError, EOFError, zlib.error) as error:
                # The path is left out, as an HTTP client may be the one who reads this.
                reason = getattr(error, "strerror", None) or "it is damaged"
                raise InputError(f"Cannot read the file in {self._variable}: {reason}.") from error
            yield self._loaded[1]


def read_lines(path: str, most: int) -> Iterator[str]:
    """The first lines that are not blank. A very long line counts as several."""
    opener = gzip.open if path.endswith(".gz") else open
    with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        lines = iter(partial(file.readline, limits.TEXT_LENGTH), "")
        yield from islice(filter(str.strip, lines), most)


def ask_service(texts: Sequence[str], limit: int) -> list[list[str]]:
    """The labels that the Annif-compatible project gives each text, best first."""
    import urllib3

    project = os.environ[SERVICE].strip().rstrip("/")
    if not project.lower().startswith(("http://", "https://")):
        raise InputError(f"{SERVICE} must look like https://host/v1/projects/NAME.")
    labels = []
    with urllib3.PoolManager(timeout=urllib3.Timeout(connect=10, read=60), retries=False) as pool:
        for batch in batches(texts, _DOCUMENTS_AT_ONCE):
            documents = [{"text": text[:_SENT_LENGTH]} for text in batch]
            try:
                with pool.request(
                    "POST",
                    f"{project}/suggest-batch?limit={limit}",
                    json={"documents": documents},
                    redirect=False,
                    preload_content=False,
                ) as reply:
                    status, body = reply.status, reply.read(_REPLY_BYTES)
            except urllib3.exceptions.HTTPError:
                raise _service_error("cannot be reached") from None
            if status != 200:
                raise _service_error(f"answered with status {status}")
            labels += _labels(body, len(batch), limit)
    return labels


def _labels(body: bytes, documents: int, limit: int) -> list[list[str]]:
    try:
        found = [
            [" ".join(hit["label"].split()) for hit in document["results"][:limit]]
            for document in orjson.loads(body)
        ]
    except (ValueError, TypeError, KeyError, AttributeError):
        found = []
    if len(found) != documents:
        raise _service_error("does not answer as Annif does")
    return [[label for label in each if 0 < len(label) <= limits.TAG_LENGTH] for each in found]


def _service_error(problem: str) -> ServiceError:
    return ServiceError(f"The service in {SERVICE} {problem}. Check the project's address.")
