"""Tag suggestions from your own tagged collection.

>>> import tagrec
>>> with tagrec.open("bookmarks.db") as tags:
...     tags.learn([{"title": "A rye sourdough", "tags": ["bread"]}])
...     tags.suggest("Sourdough for beginners")
"""

import os
from typing import TYPE_CHECKING

from tagrec.errors import TagrecError
from tagrec.post import Post
from tagrec.suggestion import Suggestion

if TYPE_CHECKING:
    from tagrec.recommender import Recommender

__all__ = ["Post", "Suggestion", "TagrecError", "open"]


def open(store: str | os.PathLike[str] | None = None, *, background: bool = False) -> "Recommender":
    """Open a collection: a file path, or a neo4j:// or bolt:// address.

    The default is TAGREC_STORE, or else a file in the user's data folder.
    """
    from tagrec.collection import recount
    from tagrec.graph import open_store
    from tagrec.recommender import Recommender

    opened = open_store(store)
    try:
        recount.bring_up_to_date(opened)
    except BaseException:
        opened.close()
        raise
    return Recommender(opened, background=background)
