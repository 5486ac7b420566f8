"""What every route needs: the collection, and JSON in and out."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import orjson
from flask import Response, current_app, request
from werkzeug.exceptions import ClientDisconnected

from tagrec import kernels
from tagrec.explore.completion import Completer
from tagrec.post import Post
from tagrec.recommender import Recommender
from tagrec.server import access, pacing
from tagrec.server.served import OpenCollections
from tagrec.suggestion import Suggestion

API_VERSION = "1.0"
JSON_LINES = "application/x-ndjson"
RAW_BODY = {
    "requestBody": {
        "required": False,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
CLIENT_HAS_LEFT = "tagrec.client_has_left"
"""In the WSGI environment, if the server can tell: a function that says so."""

_PART_BYTES = 2**16
_WORTH_COMPILING = 400  # posts


def collection() -> Recommender:
    """The one that the request is for."""
    return access.served().recommender


def open_collections() -> OpenCollections:
    found: OpenCollections = current_app.config["COLLECTIONS"]
    return found


def suggest_many(posts: list[Post], **options: Any) -> list[list[Suggestion]]:
    """Every route suggests through this, which bounds the work and stops if the client leaves."""
    answers = access.served().suggest_many
    has_left = request.environ.get(CLIENT_HAS_LEFT)

    def answer(piece: Sequence[Post]) -> list[list[Suggestion]]:
        if has_left and has_left():
            raise ClientDisconnected
        return answers(piece, **options)

    if options.get("explain"):
        pacing.check_reasons(len(posts), options.get("k"))
    if len(posts) >= _WORTH_COMPILING:
        kernels.use_compiled()  # Each piece is small work, but the whole is not.
    found = pacing.in_pieces(answer, posts)
    if options.get("explain") and access.grant().suggests_only:
        return [[each._replace(examples=()) for each in some] for some in found]
    return found


def completer(kind: str) -> Completer:
    return access.served().completers[kind]


def answer_of(status: int, media_type: str, description: str, schema: str = "") -> Any:
    """A response for `doc`, of a kind that `output` cannot describe."""
    content = {"schema": {"$ref": f"#/components/schemas/{schema}"}} if schema else {}
    return {status: {"description": description, "content": {media_type: content}}}


def reply(value: Any, status: int = 200) -> Response:
    """JSON as it is. The tests hold it to the route's schema, so no request pays for that."""
    return Response(orjson.dumps(value), status, content_type="application/json")


def in_parts(lines: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes in fewer parts, since each part that is sent has a cost."""
    part = bytearray()
    for line in lines:
        part += line
        if len(part) >= _PART_BYTES:
            yield bytes(part)
            part.clear()
    yield bytes(part)


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


@contextmanager
def uploaded(limit: int) -> Iterator[IO[bytes]]:
    """The request's body, once all of it has come, so that half a file is never read."""
    request.max_content_length = limit
    with SpooledTemporaryFile(2**20) as file:
        shutil.copyfileobj(request.stream, file)
        file.seek(0)
        yield file
