"""Routes that read, save and forget posts."""

from dataclasses import replace
from datetime import UTC, datetime

from apiflask import APIBlueprint, EmptySchema
from flask import Response
from pydantic import BaseModel, Field

from tagrec.collection import ledger
from tagrec.errors import NotFoundError
from tagrec.explore import browse
from tagrec.post import Post
from tagrec.server.exchange import JSON_LINES, answer_of, collection, in_parts, no_content, reply
from tagrec.server.limits import LISTED
from tagrec.server.schemas import PostBody, QueryString, QueryText, StoredPost, Tag

routes = APIBlueprint("posts", __name__, tag="Posts", url_prefix="/api")

_REPLACED = answer_of(200, "application/json", "A post with this id was replaced.", "StoredPost")


class Filters(QueryString):
    q: QueryText = Field("", description="Text in the title or URL.")
    tag: Tag = ""
    word: Tag = Field("", description="A word of the title, in any of its forms.")
    tagged: bool | None = None
    after: int | None = Field(None, ge=0, le=2**53, description="The `next` of the page before.")
    limit: int = Field(50, ge=1, le=LISTED)


class Page(BaseModel):
    posts: list[StoredPost]
    next: int | None


@routes.get("/posts")
@routes.input(Filters, location="query", arg_name="filters")
@routes.output(Page)
def list_posts(filters: Filters) -> Response:
    """List posts, the last one learnt first."""
    posts, following = browse.posts(collection().store, **vars(filters))
    return reply({"posts": [*map(Post.to_json, posts)], "next": following})


@routes.post("/posts")
@routes.input(PostBody, arg_name="body")
@routes.output(StoredPost, 201)
@routes.doc(responses=_REPLACED)
def add(body: PostBody) -> Response:
    """Learn a post.

    Without an id it gets one from its user and URL, or else from its title and text.
    """
    return _save(body.post())


@routes.get("/posts/<anything:id>")
@routes.output(StoredPost)
def get(id: str) -> Response:
    """Get a post. Its id may hold slashes."""
    if post := collection().get(id):
        return reply(post.to_json())
    raise _missing(id)


@routes.put("/posts/<anything:id>")
@routes.input(PostBody, arg_name="body")
@routes.output(StoredPost, 201)
@routes.doc(responses=_REPLACED)
def put(id: str, body: PostBody) -> Response:
    """Learn a post under this id, in place of any that has it."""
    return _save(body.post(id=id))


@routes.delete("/posts/<anything:id>")
@routes.output(EmptySchema, 204)
def forget(id: str) -> Response:
    """Forget a post and all that it taught."""
    if collection().forget(id):
        return no_content()
    raise _missing(id)


@routes.get("/export")
@routes.doc(responses=answer_of(200, JSON_LINES, "A post a line."))
def export() -> Response:
    """Get every post as JSON Lines."""
    lines = (post.dumps() + b"\n" for post in collection().posts())
    return Response(in_parts(lines), mimetype=JSON_LINES)


def timed(post: Post) -> Post:
    return post if post.time else replace(post, time=datetime.now(UTC).replace(microsecond=0))


def _save(post: Post) -> Response:
    (post,) = ledger.with_ids([timed(post)])
    return reply(post.to_json(), 201 if collection().learn([post]).added else 200)


def _missing(post_id: str) -> NotFoundError:
    return NotFoundError(f"There is no post {post_id[:80]!r}. GET /api/posts lists them.")
