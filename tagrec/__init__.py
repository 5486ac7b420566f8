"""Tag suggestions from your own tagged collection.

>>> import tagrec
>>> with tagrec.open("bookmarks.db") as tags:
...     tags.learn([{"title": "A rye sourdough", "tags": ["bread"]}])
...     tags.suggest("Sourdough for beginners")
"""

import os
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from tagrec.errors import ReadOnlyStoreError, TagrecError
from tagrec.post import Post
from tagrec.suggestion import Suggestion

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

__all__ = ["Post", "Suggestion", "TagrecError", "open"]


def open(
    store: str | os.PathLike[str] | None = None,
    *,
    collection: str | None = None,
    background: bool = False,
) -> "Recommender":
    """Open a collection in a store, which is a file path, a Neo4j address or ":memory:".

    The defaults are TAGREC_STORE or a file in the user's data folder, and TAGREC_COLLECTION or
    "default". A new collection is made by the first write to it.
    """
    from tagrec.collection import recount
    from tagrec.graph import open_store
    from tagrec.graph.names import DEFAULT_COLLECTION
    from tagrec.recommender import Recommender

    if collection is None:
        collection = os.environ.get("TAGREC_COLLECTION") or DEFAULT_COLLECTION
    try:
        with ExitStack() as on_failure:
            opened = on_failure.enter_context(closing(open_store(store, collection)))
            recount.bring_up_to_date(opened)
            on_failure.pop_all()
    except ReadOnlyStoreError as refusal:
        from tagrec.maintenance.read_only import upgraded_copy

        opened = upgraded_copy(refusal, collection)
    return Recommender(opened, background=background)
