"""Routes that read, save, change and forget posts."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Any

from apiflask import APIBlueprint, EmptySchema
from flask import Response, abort, request
from pydantic import BaseModel, Field
from werkzeug.http import quote_etag

from tagrec import limits
from tagrec.errors import NotFoundError
from tagrec.explore import listing
from tagrec.post import Post, fold
from tagrec.server.exchange import JSON_LINES, answer_of, collection, in_parts, no_content, reply
from tagrec.server.limits import LISTED, QUERY_TAGS
from tagrec.server.problems import MEDIA_TYPE, problem_json
from tagrec.server.schemas import REPEATED, Name, PostBody, QueryString, QueryText, StoredPost, Tag

routes = APIBlueprint("posts", __name__, tag="Posts", url_prefix="/api")

_REPLACED = answer_of(200, "application/json", "The post was there already.", "StoredPost")

Names = Annotated[list[Tag], Field(max_length=QUERY_TAGS), REPEATED]
UserName = Annotated[Name, Field(min_length=1)]
TagList = Annotated[list[Tag], Field(max_length=limits.TAGS_PER_POST)]


class Whose(QueryString):
    user: UserName | None = Field(None, description="Only this user's posts.")


class Filters(Whose):
    q: QueryText = Field("", description="Words, each of which is in the title or URL.")
    tag: Names = Field(default_factory=list, description="Repeatable: a post has them all.")
    word: Names = Field(
        default_factory=list, description="A word of the title, in any of its forms. Repeatable."
    )
    tagged: bool | None = None
    after: int | None = Field(None, ge=0, le=2**53, description="The `next` of the page before.")
    limit: int = Field(50, ge=1, le=LISTED)


class Page(BaseModel):
    posts: list[StoredPost]
    etags: dict[str, str] = Field(description="Each post's ETag, by id.")
    total: int = Field(description="How many posts fit, on all pages.")
    next: int | None


class Changes(PostBody):
    """A field that is left out stays as it is, and null clears one. So it is for each clue."""

    add_tags: TagList = Field(default_factory=list)
    remove_tags: TagList = Field(default_factory=list)

    def made_to(self, post: Post) -> Post:
        given = {name: getattr(self, name) for name in self.model_fields_set}
        changed = Post.from_json(post.to_json() | given | {"id": post.id})
        if self.clues is not None:
            changed = replace(changed, clues=post.with_clues(self.clues).clues)
        removed = {*map(fold, self.remove_tags)}
        tags = [*(tag for tag in changed.tags if fold(tag) not in removed), *self.add_tags]
        return Post.from_json(changed.to_json() | {"tags": tags})


class ForgottenPosts(BaseModel):
    forgotten: int


class Found(BaseModel):
    post: StoredPost | None
    etag: str | None


@routes.get("/posts")
@routes.input(Filters, location="query", arg_name="filters")
@routes.output(Page)
def list_posts(filters: Filters) -> Response:
    """List posts, the last one learnt first."""
    posts, total, following = listing.posts(collection(), **vars(filters))
    etags = {post.id: quote_etag(post.version()) for post in posts}
    page = [*map(Post.to_json, posts)]
    return reply({"posts": page, "etags": etags, "total": total, "next": following})


@routes.post("/posts")
@routes.input(PostBody, arg_name="body")
@routes.output(StoredPost, 201)
@routes.doc(responses=_REPLACED)
def add(body: PostBody) -> Response:
    """Learn a post.

    Without an id, it updates the post that has its URL or content, and wipes nothing in it.
    With `If-None-Match: *`, such a post is left alone, and the 412 has its `id`.
    """
    return _save(body.post())


@routes.post("/lookup")
@routes.input(PostBody, arg_name="body")
@routes.output(Found)
def look_up(body: PostBody) -> Response:
    """Find the stored post that has this one's id, or else its DOI, URL or content."""
    post = collection().find(body.post())
    return reply({"post": post and post.to_json(), "etag": post and quote_etag(post.version())})


@routes.get("/posts/<anything:id>")
@routes.output(StoredPost)
def get(id: str) -> Response:
    """Get a post, with its ETag. Its id may hold slashes."""
    if post := collection().get(id):
        return _stored(post)
    raise _missing(id)


@routes.put("/posts/<anything:id>")
@routes.input(PostBody, arg_name="body")
@routes.output(StoredPost, 201)
@routes.doc(responses=_REPLACED)
def put(id: str, body: PostBody) -> Response:
    """Learn a post under this id, in place of any that has it. This heeds `If-Match`."""
    return _save(body.post(id=id))


@routes.patch("/posts/<anything:id>")
@routes.input(Changes, arg_name="changes")
@routes.output(StoredPost)
def patch(id: str, changes: Changes) -> Response:
    """Change some fields or tags of a post. This heeds `If-Match`."""

    def decide(old: Post | None) -> Post:
        if not old:
            raise _missing(id)
        _check_conditions(old)
        return changes.made_to(old)

    return _stored(collection().change({"id": id}, decide)[1])


@routes.delete("/posts/<anything:id>")
@routes.output(EmptySchema, 204)
def forget(id: str) -> Response:
    """Forget a post and all that it taught. This heeds `If-Match`."""
    if collection().forget_if(id, _check_conditions):
        return no_content()
    raise _missing(id)


@routes.delete("/users/<anything:name>")
@routes.output(ForgottenPosts)
def forget_user(name: str) -> Response:
    """Forget every post of one user."""
    return reply({"forgotten": collection().forget_user(name)})


@routes.get("/export")
@routes.input(Whose, location="query", arg_name="whose")
@routes.doc(responses=answer_of(200, JSON_LINES, "A post a line."))
def export(whose: Whose) -> Response:
    """Get every post, or every one of a user's, as JSON Lines."""
    lines = (post.dumps() + b"\n" for post in collection().posts(user=whose.user))
    return Response(in_parts(lines), mimetype=JSON_LINES)


def timed(post: Post) -> Post:
    return post if post.time else replace(post, time=datetime.now(UTC).replace(microsecond=0))


def _save(post: Post) -> Response:
    def decide(old: Post | None) -> Post:
        _check_conditions(old)
        return replace(post, time=post.time or old.time) if old else timed(post)

    old, new = collection().change(post, decide)
    return _stored(new, 200 if old else 201)


def _check_conditions(stored: Post | None) -> None:
    """A proxy that compresses answers marks their ETags as weak, so weak ones count too."""
    if request.if_match and not (stored and request.if_match.contains_weak(stored.version())):
        _refuse("The post has been changed or forgotten since it was read. Read it again.")
    if stored and request.if_none_match.contains_weak(stored.version()):
        _refuse("This post is stored already, so nothing was changed.", id=stored.id)


def _refuse(detail: str, **more: Any) -> None:
    response = reply(problem_json(412, detail) | more, 412)
    response.content_type = MEDIA_TYPE
    abort(response)


def _stored(post: Post, status: int = 200) -> Response:
    response = reply(post.to_json(), status)
    response.set_etag(post.version())
    return response


def _missing(post_id: str) -> NotFoundError:
    return NotFoundError(f"There is no post {post_id[:80]!r}. It may have been forgotten.")
