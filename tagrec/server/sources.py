"""Routes that list, sync and forget the sources of posts."""

from typing import Literal

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field

from tagrec.errors import ConflictError, NotFoundError
from tagrec.server.exchange import collection, reply
from tagrec.server.imports import Imported, report
from tagrec.server.schemas import QueryString

routes = APIBlueprint("sources", __name__, tag="Posts", url_prefix="/api")


class Source(BaseModel):
    id: str
    kind: Literal["path", "stream", "service"]
    address: str
    format: str
    time: str = Field(description="When it last changed the collection.")
    posts: int
    mirror: bool
    exclude: list[str]


class Sources(BaseModel):
    sources: list[Source]


class Forgetting(QueryString):
    keep_posts: bool = Field(False, description="Only stop following the source.")


class Forgotten(BaseModel):
    forgotten: int
    kept: int


@routes.get("/sources")
@routes.output(Sources)
def list_sources() -> Response:
    """List where posts came from."""
    return reply({"sources": collection().imports.sources()})


@routes.post("/sources/<id>/sync")
@routes.output(Imported)
def sync(id: str) -> Response:
    """Sync a file or folder that `tagrec sync` has made a mirror. No other path can be read."""
    imports = collection().imports
    mirrors = {mirror.source.id: mirror for mirror in imports.mirrors()}
    if not (mirror := mirrors.get(_known(id))):
        raise ConflictError(f"The source {id} is not a mirrored file or folder.")
    return reply(report(imports.sync(mirror)))


@routes.delete("/sources/<id>")
@routes.input(Forgetting, location="query", arg_name="query")
@routes.output(Forgotten)
def forget(id: str, query: Forgetting) -> Response:
    """Forget a source, and the posts that came from it alone. This cannot be undone."""
    forgotten, kept = collection().imports.forget_source(_known(id), keep_posts=query.keep_posts)
    return reply({"forgotten": forgotten, "kept": kept})


def _known(source_id: str) -> str:
    """The library would also take a path."""
    if not any(source.id == source_id for source in collection().imports.sources()):
        raise NotFoundError(f"There is no source {source_id[:20]!r}.")
    return source_id
