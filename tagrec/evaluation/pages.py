"""Finds the page behind each post, in a folder or on the web."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import md5
from pathlib import Path

from tagrec.collection.ledger import Progress
from tagrec.documents import DOCUMENT_BYTES, Document, read_document
from tagrec.errors import InputError
from tagrec.post import Post

Page = tuple[Post, Document]

_FETCHES_AT_ONCE = 4


def saved_pages(posts: Sequence[Post], folder: Path) -> dict[Post, Path]:
    """A page is a file named after its post's id, its resource, or the MD5 of its URL."""
    paths = {path.stem: path for path in sorted(folder.rglob("*")) if path.is_file()}
    found = {}
    for post in posts:
        digest = post.url and md5(post.url.encode(), usedforsecurity=False).hexdigest()
        names = (post.id, post.id.rpartition(":")[2], post.resource, digest)
        if path := next(filter(None, map(paths.get, names)), None):
            found[post] = path
    if not found:
        raise InputError(
            f"No file in {folder} belongs to a tagged post. Name each after its post's id, its"
            " resource, or the MD5 of its URL."
        )
    return found


def read_saved(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            # Without the name, which would stand in for a missing title.
            return read_document(file.read(DOCUMENT_BYTES + 1))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def load_pages(
    posts: Sequence[Post], load: Callable[[Post], Document], progress: Progress
) -> list[Page]:
    """The pages that can be read. Dead links are usual, so only the loss of all is an error."""
    pages, failure = [], "no tagged post has a URL."
    pool = ThreadPoolExecutor(_FETCHES_AT_ONCE)
    try:
        for post, loading in [(post, pool.submit(load, post)) for post in posts]:
            try:
                pages.append((post, loading.result()))
            except InputError as error:
                failure = str(error)
            progress(1)
    finally:
        pool.shutdown(cancel_futures=True)
    if not pages:
        raise InputError(f"No page could be read: {failure}")
    return pages
