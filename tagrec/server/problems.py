"""Every error as application/problem+json (RFC 9457)."""

from http import HTTPStatus
from typing import Any

import orjson
from apiflask import APIFlask, HTTPError
from flask import Response, request
from werkzeug.exceptions import HTTPException

from tagrec import errors

MEDIA_TYPE = "application/problem+json"
SCHEMA = {
    "type": "object",
    "required": ["type", "title", "status", "detail"],
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "detail": {"type": "string", "description": "What went wrong, and what to do."},
    },
}

# The first that fits. What is left conflicts with the state of the collection.
_STATUSES = {
    errors.LimitError: 413,
    errors.InputError: 400,
    errors.NotFoundError: 404,
    errors.StoreError: 503,
    errors.TagrecError: 409,
}
_FIELDS_NAMED = 3
_OUT_OF_MEMORY = "The server ran out of memory. Send less at once, or try again later."


def problem_json(status: int, detail: str) -> dict[str, Any]:
    title = HTTPStatus(status).phrase
    detail = detail.encode(errors="replace").decode()  # It may name a file that is not UTF-8.
    return {"type": "about:blank", "title": title, "status": status, "detail": detail}


def problem(status: int, detail: str) -> Response:
    return Response(orjson.dumps(problem_json(status, detail)), status, content_type=MEDIA_TYPE)


def status_of(error: errors.TagrecError) -> int:
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))


def install(app: APIFlask) -> None:
    app.register_error_handler(errors.TagrecError, lambda e: problem(status_of(e), str(e)))
    app.register_error_handler(MemoryError, lambda _: problem(503, _OUT_OF_MEMORY))
    app.register_error_handler(HTTPError, _invalid)
    app.register_error_handler(HTTPException, _refused)


def _invalid(error: HTTPError) -> Response:
    faults = [
        f"{location if field == '_schema' else field}: {messages[0]}"
        + "." * (not messages[0].endswith("?"))
        for location, fields in dict(error.detail).items()
        for field, messages in fields.items()
    ]
    return problem(400, " ".join(faults[:_FIELDS_NAMED]))


def _refused(error: HTTPException) -> Response:
    status = error.code or 500
    details = {
        400: "The body is cut short or is not JSON of the right kind.",
        404: "There is nothing at this address. /docs lists the API.",
        413: f"The body may have at most {request.max_content_length:,} bytes. Send less at once.",
        500: "tagrec failed. The server's log has the cause.",
    }
    response = problem(status, details.get(status, error.description or ""))
    response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
    return response
