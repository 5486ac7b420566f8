"""Who may ask: checks of Host, Origin and token, and the headers that bind a browser."""

import hmac
import re
from collections.abc import Iterable
from ipaddress import ip_address
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response
from werkzeug.datastructures import Authorization

from tagrec.errors import TagrecError
from tagrec.server.access import GRANT, Grant, limited_grant
from tagrec.server.problems import problem
from tagrec.server.served import OpenCollections

HEALTH = "/api/health"
# These hold nothing of the collection. All else is guarded, so a new route is safe as it comes.
_OPEN_PATHS = {"/", "/docs", "/openapi.json", HEALTH}
_FILES = "/static/"
_HOST = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<name>[^:]+))(?::\d+)?")

_API_HEADERS = [
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
]
_PAGE_HEADERS = [
    ("X-Content-Type-Options", "nosniff"),
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none';"
        " form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
]


def is_loopback(name: str) -> bool:
    try:
        return name.lower() == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False


class Guard:
    """WSGI middleware, so that it stands before every route and every error."""

    def __init__(
        self, app: WSGIApplication, token: str | None, collections: OpenCollections
    ) -> None:
        self._app, self._token, self._collections = app, token, collections
        self._last_good_host = "localhost"

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO") or "/"
        is_open = path in _OPEN_PATHS or path.startswith(_FILES)
        added = _PAGE_HEADERS if is_open else _API_HEADERS

        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            return start_response(status, headers + added, *error)

        return (self._refusal(environ, is_open) or self._app)(environ, start)

    def _refusal(self, environ: WSGIEnvironment, is_open: bool) -> Response | None:
        host = environ.get("HTTP_HOST", "")
        # Another site can point its own name at this machine. With a token that gains it nothing.
        if not self._token and not self._is_local(host):
            return problem(403, "Without a token, tagrec answers only to localhost.")
        if is_open:
            return None
        if _is_from_another_site(environ, host):
            return problem(403, "Other sites may not use tagrec. Open its own page.")
        try:
            grant = self._grant(_offered_token(environ))
        except TagrecError:  # It names the store, which is not for strangers.
            return problem(503, "The store does not answer, so the token cannot be checked.")
        if not grant:
            response = problem(401, "Send `Authorization: Bearer TOKEN`. `tagrec token` prints it.")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        environ[GRANT] = grant
        return None

    def _grant(self, offered: bytes) -> Grant | None:
        if not self._token or hmac.compare_digest(offered, self._token.encode()):
            return Grant()
        return limited_grant(self._collections, self._token, offered.decode("latin-1"))

    def _is_local(self, host: str) -> bool:
        if host != self._last_good_host:
            match = _HOST.fullmatch(host)
            if not match or not is_loopback(match["ipv6"] or match["name"]):
                return False
            self._last_good_host = host
        return True


def _is_from_another_site(environ: WSGIEnvironment, host: str) -> bool:
    if site := environ.get("HTTP_SEC_FETCH_SITE"):
        return site not in ("same-origin", "none")
    # Browsers send that header only to loopback and over HTTPS.
    origin = environ.get("HTTP_ORIGIN")
    return origin is not None and origin.partition("://")[2].lower() != host.lower()


def _offered_token(environ: WSGIEnvironment) -> bytes:
    """A bearer token, or the password of an address such as http://me:TOKEN@host/v1/."""
    header: str = environ.get("HTTP_AUTHORIZATION", "")
    scheme, _, token = header.partition(" ")
    if scheme.lower() == "bearer":
        return token.strip().encode("latin-1")
    basic = Authorization.from_header(header) if header.isascii() else None
    return ((basic and basic.password) or "").encode()
