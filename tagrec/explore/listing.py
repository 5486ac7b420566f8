"""Lists the posts that fit a search, or that lie behind a node or an edge."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tagrec.analysis.kinds import Kind
from tagrec.collection import users
from tagrec.explore.browse import id_of
from tagrec.graph.store import Selection, View
from tagrec.post import Post
from tagrec.recommender import Recommender

_MOST_WORDS = 25


class Page(NamedTuple):
    posts: list[Post]
    total: int  # on all pages
    following: int | None  # the `after` of the next page, if there is one


def posts(
    recommender: Recommender,
    *,
    q: str = "",
    tag: Sequence[str] = (),
    word: Sequence[str] = (),
    user: str | None = None,
    tagged: bool | None = None,
    after: int | None = None,
    limit: int = 50,
) -> Page:
    """The last one learnt comes first. Every tag, title word and word of `q` must be there."""

    def select(view: View) -> Page:
        tags = [id_of(view, Kind.TAG, name) for name in tag if name]
        words = [id_of(view, Kind.WORD, name) for name in word if name]
        containing = (*q.split(maxsplit=_MOST_WORDS),)
        fitting = Selection(
            next(iter(tags), None),
            (*tags[1:], *words),
            users.lookup_of(user),
            tagged=tagged,
            containing=containing,
        )
        records = view.select(replace(fitting, newest_first=True, after=after, limit=limit + 1))
        following = records[limit - 1].position if len(records) > limit else None
        if fitting == Selection(tagged=tagged):
            posts, with_tags = view.state.posts, view.state.tagged
            total = {None: posts, True: with_tags, False: posts - with_tags}[tagged]
        else:
            total = view.count(fitting) if following or after else len(records)
        return Page([record.post for record in records[:limit]], total, following)

    return recommender.store.read(select)
