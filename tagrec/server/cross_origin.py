"""Lets the pages of chosen sites call the API from a browser."""

import re
from collections.abc import Collection, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from tagrec.errors import InputError

ANY = "*"

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(?:[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::\d+)?")
_USUAL_PORT = re.compile(r"(^http://.*):80$|(^https://.*):443$")
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"),
    ("Access-Control-Allow-Headers", "Authorization, Content-Type, If-Match, If-None-Match"),
    ("Access-Control-Max-Age", "600"),
]


def checked_origins(origins: Iterable[str], has_token: bool) -> frozenset[str]:
    """Each as a browser writes it."""
    found = frozenset(_USUAL_PORT.sub(r"\1\2", each.lower().removesuffix("/")) for each in origins)
    for origin in found - {ANY}:
        if not _ORIGIN.fullmatch(origin):
            raise InputError(f"{origin[:80]!r} is no origin. Give one like https://example.org.")
    if ANY in found and not has_token:
        raise InputError("With no token, any site could use the collection. Name each origin.")
    return found


class CrossOrigin:
    """WSGI middleware that stands before the guard, which still asks for the token."""

    def __init__(self, app: WSGIApplication, origins: Collection[str]) -> None:
        self._app, self._origins = app, origins

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        origin, added = environ.get("HTTP_ORIGIN", ""), [("Vary", "Origin")]

        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            return start_response(status, headers + added, *error)

        if _ORIGIN.fullmatch(origin) and (origin in self._origins or ANY in self._origins):
            added.append(("Access-Control-Allow-Origin", origin))
            # A browser asks this first, and sends no token with it.
            if environ["REQUEST_METHOD"] == "OPTIONS":
                start("204 No Content", _PREFLIGHT)
                return []
            added.append(("Access-Control-Expose-Headers", "ETag, Location"))
            # By these the guard knows a request from another site.
            del environ["HTTP_ORIGIN"]
            environ.pop("HTTP_SEC_FETCH_SITE", None)
        return self._app(environ, start)
