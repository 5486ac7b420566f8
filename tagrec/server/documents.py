"""Routes that turn a document into a post's title and text. They learn nothing."""

from apiflask import APIBlueprint
from flask import Response, current_app
from pydantic import BaseModel, Field

from tagrec.post import Post
from tagrec.server import access
from tagrec.server.exchange import RAW_BODY, reply, uploaded
from tagrec.server.schemas import Body, Name, QueryString, Url

routes = APIBlueprint("documents", __name__, tag="Suggest", url_prefix="/api")


class File(QueryString):
    name: Name = Field("", description="The file's name.")


class Address(Body):
    url: Url


class Content(BaseModel):
    title: str
    text: str
    clues: dict[str, list[str]] = Field({}, description="Such as its authors, if it names any.")


@routes.post("/documents")
@routes.input(File, location="query", arg_name="file")
@routes.output(Content)
@routes.doc(extensions=RAW_BODY)
def read(file: File) -> Response:
    """Read the HTML, PDF, Word or text document in the body."""
    from tagrec.documents import DOCUMENT_BYTES, read_document

    with uploaded(DOCUMENT_BYTES) as body:
        return _content(read_document(body.read(), file.name).to_post())


@routes.post("/fetch")
@routes.input(Address, arg_name="address")
@routes.output(Content)
def fetch(address: Address) -> Response:
    """Fetch and read the document at a public URL. No other route fetches anything."""
    from tagrec.fetch import fetch

    allows_private = current_app.config["FETCH_PRIVATE"] and not access.grant().only
    return _content(fetch(address.url, allow_private=allows_private).to_post())


def _content(post: Post) -> Response:
    clues = {"clues": post.clues_by_name()} if post.clues else {}
    return reply({"title": post.title, "text": post.text, **clues})
