"""Routes that list and tidy tags."""

from dataclasses import asdict
from typing import Literal

from apiflask import APIBlueprint, EmptySchema
from flask import Response
from pydantic import BaseModel, Field

from tagrec import limits
from tagrec.collection.near_duplicates import near_duplicates
from tagrec.explore.browse import Node
from tagrec.server.exchange import collection, completer, no_content, reply
from tagrec.server.limits import LISTED
from tagrec.server.schemas import Body, QueryString, Tag

routes = APIBlueprint("tags", __name__, tag="Tags", url_prefix="/api")


class Limit(QueryString):
    limit: int = Field(20, ge=1, le=LISTED)


class Search(Limit):
    q: Tag = Field("", description="A part of the name.")


class Counted(BaseModel):
    name: str
    posts: int


class Tags(BaseModel):
    tags: list[Counted]


class Pair(BaseModel):
    tag: Counted
    into: Counted
    reason: Literal["spelling", "plural", "word form", "typo", "abbreviation"]
    likeness: float = Field(description="0 to 1: how much the two go with the same other tags.")


class Duplicates(BaseModel):
    pairs: list[Pair]
    total: int


class MergeWanted(Body):
    tags: list[Tag] = Field(min_length=1, max_length=limits.TAGS_PER_POST)
    into: Tag = Field(pattern=r"[^\s\x1c-\x1f]", description="A tag, or a new name.")


class Merge(BaseModel):
    id: str
    time: str
    tags: list[str]
    into: str
    posts: int


class Merges(BaseModel):
    merges: list[Merge]


class NeverChange(Body):
    add: list[Tag] = Field([], max_length=LISTED)
    remove: list[Tag] = Field([], max_length=LISTED)


class Never(BaseModel):
    never: list[str]


@routes.get("/tags")
@routes.input(Search, location="query", arg_name="search")
@routes.output(Tags)
def complete(search: Search) -> Response:
    """List the most used tags, or complete a part of one."""
    return reply({"tags": [*map(_counted, completer("tag").search(search.q, search.limit))]})


@routes.get("/tags/duplicates")
@routes.input(Limit, location="query", arg_name="query")
@routes.output(Duplicates)
def duplicates(query: Limit) -> Response:
    """Find tags that look like another tag, through their spelling and the graph."""
    pairs = near_duplicates(collection().store)
    listed = [
        {"tag": _counted(tag), "into": _counted(into), "reason": why, "likeness": round(like, 2)}
        for tag, into, why, like in pairs[: query.limit]
    ]
    return reply({"pairs": listed, "total": len(pairs)})


@routes.post("/merges")
@routes.input(MergeWanted, arg_name="wanted")
@routes.output(Merge, 201)
def merge(wanted: MergeWanted) -> Response:
    """Merge tags, or rename one, on every post."""
    return reply(asdict(collection().merges.merge(wanted.tags, wanted.into)), 201)


@routes.get("/merges")
@routes.output(Merges)
def history() -> Response:
    """List the merges that can be undone, the latest first."""
    return reply({"merges": collection().merges.history()})


@routes.delete("/merges/<id>")
@routes.output(EmptySchema, 204)
def undo(id: str) -> Response:
    """Undo a merge. Edits made since are kept."""
    collection().merges.undo(id)
    return no_content()


@routes.get("/never")
@routes.output(Never)
def never() -> Response:
    """List the tags that are never suggested."""
    return reply({"never": collection().never_suggest()})


@routes.patch("/never")
@routes.input(NeverChange, arg_name="change")
@routes.output(Never)
def change_never(change: NeverChange) -> Response:
    """Change the list of tags that are never suggested."""
    return reply(
        {"never": collection().never_suggest(filter(str.strip, change.add), change.remove)}
    )


def _counted(tag: Node) -> dict[str, object]:
    return {"name": tag.name, "posts": tag.posts}
