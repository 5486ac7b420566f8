"""Routes that tell how the server and the collection are doing."""

from functools import lru_cache
from threading import Lock
from typing import Any

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field

from tagrec.errors import StoreError
from tagrec.recommender import Recommender
from tagrec.server.exchange import collection, reply
from tagrec.server.problems import problem

routes = APIBlueprint("status", __name__, tag="Status", url_prefix="/api")

_checking = Lock()  # so that a second click waits for the first one's answer


class Health(BaseModel):
    status: str


class Status(BaseModel):
    store: str
    collection: str
    posts: int
    tagged: int
    tags: int
    words: int
    edges: int
    language: str
    method: str
    fitted: dict[str, Any]


class Accuracy(BaseModel):
    method: str
    label: str
    first_right: float
    any_right: float = Field(description="The share of posts with a right tag in the first five.")
    precision: float
    recall: float
    f1: float


class CheckUp(BaseModel):
    enough: bool = Field(description="Whether there are enough posts to tell.")
    summary: list[str]
    methods: list[Accuracy]


@routes.get("/health")
@routes.output(Health)
def health() -> Response:
    """Check that the store answers. This needs no token."""
    try:
        _ = collection().state
    except StoreError:
        # The error names the store, which is not for callers without the token.
        return problem(503, "The store does not answer. GET /api/status says why.")
    return reply({"status": "ok"})


@routes.get("/status")
@routes.output(Status)
def status() -> Response:
    """Count the collection's posts, tags, words and edges."""
    return reply(collection().status())


@routes.post("/check-up")
@routes.output(CheckUp)
def check_up() -> Response:
    """Measure how often tagrec is right on this collection. This can take some seconds."""
    with _checking:
        return reply(_check_up(collection(), collection().state.version))


@lru_cache(maxsize=1)
def _check_up(recommender: Recommender, version: int) -> dict[str, Any]:
    from tagrec import evaluation

    return evaluation.check_up(recommender)
