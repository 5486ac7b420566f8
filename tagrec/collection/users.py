"""One user's posts, which the store finds by a look-up."""

from collections.abc import Iterator

from tagrec.collection import forgetting, trash
from tagrec.collection.identity import user_lookup
from tagrec.errors import InputError
from tagrec.graph.store import Selection, Store, scan
from tagrec.post import Post


def lookup_of(user: str | None) -> int | None:
    """What selects that user's posts, or with None everyone's."""
    if user is not None and not (user := Post.from_json({"user": user}).user):
        raise InputError("Name the user.")
    return None if user is None else user_lookup(user)


def posts(store: Store, user: str | None, tagged: bool | None = None) -> Iterator[Post]:
    return (record.post for record in scan(store, Selection(lookup=lookup_of(user), tagged=tagged)))


def forget(store: Store, user: str) -> int:
    """Those in the trash go too, or undoing an import would bring them back."""
    lookup = lookup_of(user or "")
    trashed = (k.post.id for k in trash.contents(store) if user_lookup(k.post.user) == lookup)
    return forgetting.forget(store, [*(post.id for post in posts(store, user)), *trashed])
