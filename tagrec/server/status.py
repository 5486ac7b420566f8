"""Routes that tell how the server and the collection are doing."""

from typing import Any

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel

from tagrec.errors import StoreError
from tagrec.server.problems import problem
from tagrec.server.wire import collection, reply

routes = APIBlueprint("status", __name__, tag="Status", url_prefix="/api")


class Health(BaseModel):
    status: str


class Status(BaseModel):
    store: str
    posts: int
    tagged: int
    tags: int
    words: int
    edges: int
    language: str
    fitted: dict[str, Any]


@routes.get("/health")
@routes.output(Health)
def health() -> Response:
    """Check that the store answers. This needs no token."""
    try:
        collection().store.read(lambda view: view.state)
    except StoreError:
        # The error names the store, which is not for callers without the token.
        return problem(503, "The store does not answer. GET /api/status says why.")
    return reply({"status": "ok"})


@routes.get("/status")
@routes.output(Status)
def status() -> Response:
    """Count the collection's posts, tags, words and edges."""
    return reply(collection().status())
