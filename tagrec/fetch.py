"""Fetch the document at a URL, within limits of time, size and reach."""

import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from email.message import Message
from http.client import HTTPException
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from ssl import SSLCertVerificationError
from urllib.parse import unquote, urljoin

from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, LocationParseError
from urllib3.util import Url, parse_url

from tagrec.documents import Document, read_document
from tagrec.errors import InputError, LimitError

FETCH_SECONDS = 15.0
FETCH_BYTES = 20_000_000
REDIRECTS = 5

_HEADERS = {
    "User-Agent": "tagrec",
    "Accept": "text/html, application/pdf, text/plain, */*;q=0.5",
    "Accept-Encoding": "gzip, deflate",
}
_GLOBAL_IPV6 = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Reserved for protocols, though older Pythons call most of it global.
_PROTOCOL_IPV4 = ip_network("192.0.0.0/24")


def fetch(url: str, *, allow_private: bool = False) -> Document:
    """The document at `url`. Only public addresses are reached unless `allow_private` is set."""
    deadline = time.monotonic() + FETCH_SECONDS
    target = _parse(url)
    for _ in range(REDIRECTS + 1):
        with _get(target, allow_private, deadline) as response:
            location = response.get_redirect_location()
            data = b"" if location else _body(response, target)
        if not location:
            content_type = Message()
            content_type["Content-Type"] = response.headers.get("Content-Type", "")
            name = unquote((target.path or "").rstrip("/").rpartition("/")[2])
            return read_document(data, name, encoding=content_type.get_content_charset())
        target = _parse(location, base=target.url)
    raise LimitError(f"The URL redirects more than {REDIRECTS} times. Give its final address.")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    """Whether an address is on the internet. One that wraps an IPv4 address is judged by that."""
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address not in _PROTOCOL_IPV4
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if wrapped := address.ipv4_mapped or address.sixtofour:
        return is_public(wrapped)
    return address.is_global and address in _GLOBAL_IPV6


def _parse(url: str, base: str = "") -> Url:
    with suppress(LocationParseError, ValueError):
        url = url.strip()
        # People type "example.org/page", and servers send UTF-8 that arrives as Latin-1.
        if base:
            url = urljoin(base, url.encode("latin-1").decode(errors="replace"))
        target = parse_url(url if base or ":" in url.partition("/")[0] else f"https://{url}")
        if target.scheme in ("http", "https") and target.host:
            return target
    raise InputError("Only a URL that starts with http:// or https:// can be fetched.")


@contextmanager
def _get(target: Url, allow_private: bool, deadline: float) -> Iterator[BaseHTTPResponse]:
    try:
        with closing(_connect(target, allow_private, deadline)) as connection:
            with _cut_off(connection.sock, deadline):
                headers = {**_HEADERS, "Host": target.netloc or ""}
                connection.request(
                    "GET", target.request_uri, headers=headers, preload_content=False
                )
                with closing(connection.getresponse()) as response:
                    yield response
            # A reply that was cut off can look like one that ended.
            _time_left(deadline)
    except SSLCertVerificationError:
        raise InputError(f"{target.host} has no valid certificate. Check the URL.") from None
    except socket.gaierror:
        raise InputError(f"There is no host named {target.host}. Check the URL.") from None
    except (OSError, HTTPError, HTTPException, ValueError):
        _time_left(deadline)
        raise InputError(f"{target.host} gave no usable reply. Check the URL.") from None


def _connect(target: Url, allow_private: bool, deadline: float) -> HTTPConnection:
    """Resolve the name once and connect by number, so the address checked is the address used."""
    host = (target.host or "").strip("[]")
    port = target.port or (443 if target.scheme == "https" else 80)
    # The resolver takes no timeout, so it is waited for from outside.
    resolver = ThreadPoolExecutor(1)
    lookup = resolver.submit(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM)
    resolver.shutdown(wait=False)
    addresses = [str(found[4][0]) for found in lookup.result(_time_left(deadline))]
    if not (allow_private or all(is_public(ip_address(address)) for address in addresses)):
        raise InputError(f"{host} is not a public address, so it was not fetched.")
    for number, address in enumerate(addresses, 1):
        # One dead address, often the IPv6 one, must leave time for the next.
        timeout = _time_left(deadline) / (2 if number == len(addresses) else 4)
        connection = (
            HTTPSConnection(address, port, timeout=timeout, server_hostname=host)
            if target.scheme == "https"
            else HTTPConnection(address, port, timeout=timeout)
        )
        try:
            connection.connect()
        except (OSError, HTTPError):
            connection.close()
            if number == len(addresses):
                raise
        else:
            break
    connection.timeout = FETCH_SECONDS
    return connection


@contextmanager
def _cut_off(sock: socket.socket, deadline: float) -> Iterator[None]:
    """A socket's timeout restarts with each byte, so only a timer can stop a slow drip."""

    def shut() -> None:
        with suppress(OSError):
            sock.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(_time_left(deadline), shut)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _body(response: BaseHTTPResponse, target: Url) -> bytes:
    if response.status != 200:
        raise InputError(
            f"{target.host} answered with status {response.status}. "
            "Check the URL, or save the page and give the file."
        )
    data = bytearray()
    for chunk in response.stream(1 << 16):
        data += chunk
        if len(data) > FETCH_BYTES:
            raise LimitError(f"The page is larger than the limit of {FETCH_BYTES // 10**6} MB.")
    return bytes(data)


def _time_left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise LimitError(f"The page took more than {FETCH_SECONDS:g} seconds. Try again later.")
    return seconds
