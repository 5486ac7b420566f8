"""Routes for reviewing the tagged posts that probably lack a tag."""

from apiflask import APIBlueprint, EmptySchema
from flask import Response
from pydantic import BaseModel, Field
from werkzeug.http import quote_etag

from tagrec.explore import lacking
from tagrec.server.exchange import collection, no_content, reply
from tagrec.server.posts import TagList
from tagrec.server.schemas import Body, QueryString, StoredPost

routes = APIBlueprint("lacking", __name__, tag="Posts", url_prefix="/api")


class Start(QueryString):
    after: int | None = Field(None, ge=0, le=2**53, description="The `next` of the page before.")


class Lacking(BaseModel):
    post: StoredPost
    etag: str
    tags: list[str] = Field(description="Those that it more likely lacks than not.")
    declined: list[str] = Field(description="Those that are not to be offered for it.")


class Findings(BaseModel):
    lacking: list[Lacking] = Field(description="The likeliest first. A page may have none.")
    examined: int = Field(description="How many posts this page looked at.")
    next: int | None


class Declined(Body):
    add: TagList = Field(default_factory=list)
    remove: TagList = Field(default_factory=list)


@routes.get("/lacking")
@routes.input(Start, location="query", arg_name="start")
@routes.output(Findings)
def list_lacking(start: Start) -> Response:
    """Look through a page of tagged posts, the last one learnt first, for tags that they lack."""
    found, examined, following = lacking.look_through(collection(), start.after)
    listed = [
        each._asdict() | {"post": each.post.to_json(), "etag": quote_etag(each.post.version())}
        for each in found
    ]
    return reply({"lacking": listed, "examined": examined, "next": following})


@routes.patch("/declined/<anything:id>")
@routes.input(Declined, arg_name="changes")
@routes.output(EmptySchema, 204)
def decline(id: str, changes: Declined) -> Response:
    """Change which tags a post is never said to lack."""
    lacking.decline(collection(), {id: changes.add}, again=changes.remove)
    return no_content()
