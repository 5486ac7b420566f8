"""A JSON API behind a token, which goes to the configured address and nowhere else."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import orjson
import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, SSLError
from urllib3.util import Url, parse_url

from tagrec.errors import InputError, NotFoundError, ServiceError

Fields = dict[str, Any]
# The fields that a reply must have, and their types.
Shape = Mapping[str, type]

_TIMEOUT = urllib3.Timeout(connect=5, read=60)
# Writes are retried too: each one sets a state, so a repeat does no harm.
_RETRY = urllib3.Retry(
    total=4,
    connect=2,
    read=2,
    other=0,
    backoff_factor=0.5,
    status_forcelist=(429, 500, 502, 503, 504),
    allowed_methods=None,
    raise_on_status=False,
    retry_after_max=60,
)


class RefusedError(ServiceError):
    """The server understood, and will not do this one thing."""


class OutdatedError(ServiceError):
    """The item is no longer at the version that a write named."""


class Client:
    """Errors never quote the reply or the library, since either could hold the token."""

    def __init__(self, address: str, token: str, route: str, token_kind: str) -> None:
        """`route` is the path of a call, such as /api/{}/."""
        url = _parse(address)
        path = re.sub(r"/api(/v1)?$", "", (url.path or "").rstrip("/"))
        port = None if url.port == {"http": 80, "https": 443}[url.scheme or ""] else url.port
        self.address = Url(url.scheme, host=url.host, port=port, path=path).url
        if not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise InputError("The token is not one word of plain characters. Copy it again.")
        self._route = route
        self._headers = {
            "Authorization": f"{token_kind} {token}",
            "Accept": "application/json",
            "Accept-Encoding": "gzip",
            "Content-Type": "application/json",
        }
        self._pool = urllib3.PoolManager(timeout=_TIMEOUT, retries=_RETRY)

    def call(self, method: str, path: str, body: object = None, **query: object) -> Fields:
        data = None if body is None else orjson.dumps(body)
        with suppress(orjson.JSONDecodeError):
            fields = orjson.loads(self.send(method, path, urlencode(query), data).data)
            if isinstance(fields, dict):
                return fields
        raise self.not_json()

    def send(
        self, method: str, path: str, query: str, data: bytes | None, **headers: str
    ) -> urllib3.BaseHTTPResponse:
        """The reply, if it tells of success."""
        route = self._route.format(path)
        url = self.address + route + (f"?{query}" if query else "")
        try:
            reply = self._pool.request(
                method, url, body=data, headers=headers | self._headers, redirect=False
            )
        except HTTPError as error:
            problem = "cannot be reached"
            if isinstance(getattr(error, "reason", error), SSLError):
                problem = "has no HTTPS with a certificate that is trusted here"
            raise ServiceError(f"{self.address} {problem}. Check the address.") from None
        if reply.status == 404:
            raise NotFoundError(f"{self.address} has no {route}. Check the address.")
        if reply.status >= 300:
            kinds = {400: RefusedError, 403: RefusedError, 412: OutdatedError}
            raise kinds.get(reply.status, ServiceError)(f"{self.address} {_explain(reply.status)}")
        return reply

    def checked(self, fields: object, shape: Shape) -> Fields:
        if isinstance(fields, dict) and all(
            name in fields and isinstance(fields[name], kind) for name, kind in shape.items()
        ):
            return fields
        raise ServiceError(f"{self.address} answers like another program. Check the address.")

    def not_json(self) -> ServiceError:
        return ServiceError(
            f"{self.address} did not answer in JSON. "
            "Check the address, and any login page in front of it."
        )

    def close(self) -> None:
        self._pool.clear()


def _parse(address: str) -> Url:
    with suppress(LocationParseError):
        url = parse_url(address.strip())
        if url.scheme in ("http", "https") and url.host and not (url.auth or url.query):
            return url
    raise InputError("Give the server's address as https://host/path, with no password or token.")


def _explain(status: int) -> str:
    if status in (401, 403):
        return "refused the token. Check it, and what its user may do."
    if status < 400:
        return "redirects elsewhere, and the token is not sent on. Give the final address."
    return f"answered with status {status}. See its log, and try again."
