"""A JSON API behind a token, which goes to the configured address and nowhere else."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import orjson
import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, SSLError
from urllib3.util import Url, parse_url

from tagrec.errors import InputError, NotFoundError, ServiceError

# The fields that a reply must have, and their types.
Shape = Mapping[str, type]

_PAGE: Shape = {"count": int, "next": object, "results": list}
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


class Client:
    def __init__(self, address: str, token: str) -> None:
        url = _parse(address)
        path = (url.path or "").rstrip("/").removesuffix("/api")
        port = None if url.port == {"http": 80, "https": 443}[url.scheme or ""] else url.port
        self.address = Url(url.scheme, host=url.host, port=port, path=path).url
        if not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise InputError("The token is not one word of plain characters. Copy it again.")
        headers = {
            "Authorization": f"Token {token}",
            "Accept": "application/json",
            "Accept-Encoding": "gzip",
            "Content-Type": "application/json",
        }
        self._pool = urllib3.PoolManager(headers=headers, timeout=_TIMEOUT, retries=_RETRY)

    def call(self, method: str, path: str, body: object = None, **query: object) -> dict[str, Any]:
        """Errors never quote the reply or the library, since either could hold the token."""
        url = f"{self.address}/api/{path}/" + (f"?{urlencode(query)}" if query else "")
        try:
            reply = self._pool.request(
                method, url, body=None if body is None else orjson.dumps(body), redirect=False
            )
        except HTTPError as error:
            problem = "cannot be reached"
            if isinstance(getattr(error, "reason", error), SSLError):
                problem = "has no HTTPS with a certificate that is trusted here"
            raise ServiceError(f"{self.address} {problem}. Check the address.") from None
        if reply.status == 404:
            raise NotFoundError(f"{self.address} has no /api/{path}/. Check the address.")
        if reply.status in (200, 201):
            with suppress(orjson.JSONDecodeError):
                if isinstance(fields := orjson.loads(reply.data), dict):
                    return fields
        kind = RefusedError if reply.status in (400, 403) else ServiceError
        raise kind(f"{self.address} {_explain(reply.status)}")

    def checked(self, fields: object, shape: Shape) -> dict[str, Any]:
        if isinstance(fields, dict) and all(
            name in fields and isinstance(fields[name], kind) for name, kind in shape.items()
        ):
            return fields
        raise ServiceError(f"{self.address} answers like another program. Check the address.")

    def listing(
        self, path: str, shape: Shape, page: Callable[[int], Mapping[str, object]], **query: object
    ) -> Iterator[dict[str, Any]]:
        """Every row of a paged list, then an error if they are not the rows that it promised.

        `page` gives the parameters that follow a number of rows. The reply's `next` only says
        that there is more: behind a proxy it often names another scheme, port or host.
        """
        seen: set[int] = set()
        totals = set()
        received = 0
        while True:
            reply = self.checked(self.call("GET", path, **query, **page(received)), _PAGE)
            rows, before = [self.checked(row, shape) for row in reply["results"]], len(seen)
            totals.add(reply["count"])
            received += len(rows)
            seen.update(row["id"] for row in rows)
            yield from rows
            if not reply["next"] or len(seen) == before or len(seen) > reply["count"]:
                break
        if totals != {len(seen)}:
            raise ServiceError(
                f"{self.address} listed {len(seen):,} of {max(totals):,} items, perhaps because "
                "they were changing. Nothing was forgotten; try again."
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
    if status in range(300, 400):
        return "redirects elsewhere, and the token is not sent on. Give the final address."
    if status < 300:
        return "did not answer in JSON. Check the address, and any login page in front of it."
    return f"answered with status {status}. See its log, and try again."
