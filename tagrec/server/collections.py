"""Routes that list, add and remove collections, and issue their tokens."""

from apiflask import APIBlueprint, EmptySchema
from flask import Response, current_app
from pydantic import BaseModel, Field

from tagrec.errors import ConflictError
from tagrec.maintenance import tokens
from tagrec.server import access
from tagrec.server.exchange import answer_of, collection, no_content, open_collections, reply
from tagrec.server.schemas import Body

routes = APIBlueprint("collections", __name__, tag="Collections", url_prefix="/api")


class Collection(BaseModel):
    name: str
    posts: int


class Collections(BaseModel):
    current: str = Field(description="The one that this request was for.")
    collections: list[Collection]
    may_change: bool = Field(description="Whether this token may add and remove collections.")


class TokenWanted(Body):
    suggest_only: bool = False
    new: bool = Field(False, description="Revoke the token of this kind, and make another.")


class Token(BaseModel):
    token: str


@routes.get("/collections")
@routes.output(Collections)
def list_collections() -> Response:
    """List the collections that this token reaches.

    To use one, put `/collections/NAME` before any path.
    """
    listed = [{"name": name, "posts": n} for name, n in access.collections_in_sight().items()]
    may_change = not access.grant().only
    return reply({"current": access.served().name, "collections": listed, "may_change": may_change})


@routes.put("/collections/<name>")
@routes.output(Collection, 201)
@routes.doc(responses=answer_of(200, "application/json", "It was there already.", "Collection"))
def add(name: str) -> Response:
    """Make an empty collection. Learning under its prefix makes one too."""
    is_new = (collections := collection().collections).add(name)
    return reply({"name": name, "posts": collections.sizes(name)[name]}, 201 if is_new else 200)


@routes.delete("/collections/<name>")
@routes.output(EmptySchema, 204)
def remove(name: str) -> Response:
    """Remove a collection, with its posts, settings and tokens. This cannot be undone."""
    if name == open_collections().home.name:
        raise ConflictError(f"This server was started on {name}, so it cannot remove it.")
    collection().collections.remove(name)
    open_collections().let_go(name)
    return no_content()


@routes.post("/collections/<name>/token")
@routes.input(TokenWanted, arg_name="wanted")
@routes.output(Token)
def issue_token(name: str, wanted: TokenWanted) -> Response:
    """Get a token that reaches only this collection."""
    if not (owners_token := current_app.config["OWNERS_TOKEN"]):
        raise ConflictError("This server asks for no token, so none would limit anyone.")
    scope = tokens.SUGGESTING if wanted.suggest_only else tokens.EVERYTHING
    recommender = open_collections().find(name).served.recommender
    return reply({"token": tokens.issue(recommender, owners_token, scope, new=wanted.new)})
