"""Serves a WSGI app through aiohttp, so that a slow client holds no thread that others need.

The event loop does all the waiting for clients. The app gets a thread once a request's body has
come, and has none while an answer is on its way. Only a large body is read as the app asks for
it, in threads set aside for that, so the app can refuse it before any of it is kept. To bound
memory, few of those are at work at once, and one that stalls gives up its turn.
"""

import asyncio
import io
import logging
import socket
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import Context
from threading import Semaphore
from typing import Any
from urllib.parse import unquote
from wsgiref.types import WSGIApplication, WSGIEnvironment

from aiohttp import HttpVersion11, web
from aiohttp.http import HttpProcessingError

from tagrec.server import limits
from tagrec.server.exchange import CLIENT_HAS_LEFT
from tagrec.server.workers import IsCrowded

if sys.platform == "win32":
    from asyncio import run as run_loop
else:
    from uvloop import run as run_loop  # It is faster.

_THREADS, _THREADS_FOR_LARGE_BODIES = 64, 512
_LARGE_BODIES_AT_WORK, _SECONDS_TO_LOSE_A_TURN = 16, 0.1
_LARGE_BYTES = 2**18
_SECONDS_BETWEEN_LOOKS = 0.1
_UNPREFIXED_HEADERS = {"CONTENT_TYPE", "CONTENT_LENGTH"}

_log = logging.getLogger(__name__)
# A client that does not speak HTTP gets a 400. That is no fault of ours, so it needs no traceback.
_log.addFilter(
    lambda line: not (line.exc_info and isinstance(line.exc_info[1], HttpProcessingError))
)


def serve(
    app: WSGIApplication,
    listener: socket.socket,
    should_stop: Callable[[], bool],
    is_crowded: IsCrowded | None = None,
) -> None:
    """Returns once running requests have finished."""
    with (
        ThreadPoolExecutor(_THREADS) as threads,
        ThreadPoolExecutor(_THREADS_FOR_LARGE_BODIES) as threads_for_large_bodies,
    ):
        gateway = _Gateway(app, listener, is_crowded, threads, threads_for_large_bodies)
        run_loop(gateway.run(should_stop))


class _Gateway:
    def __init__(
        self,
        app: WSGIApplication,
        listener: socket.socket,
        is_crowded: IsCrowded | None,
        threads: ThreadPoolExecutor,
        threads_for_large_bodies: ThreadPoolExecutor,
    ) -> None:
        self._app, self._listener, self._is_crowded = app, listener, is_crowded
        self._threads, self._threads_for_large_bodies = threads, threads_for_large_bodies
        self._running: dict[int, web.BaseRequest] = {}
        self._turns = Semaphore(_LARGE_BODIES_AT_WORK)
        self._sheds_a_client = False
        host, port = listener.getsockname()[:2]
        self._common = {
            "SERVER_NAME": host,
            "SERVER_PORT": str(port),
            "SCRIPT_NAME": "",
            "wsgi.version": (1, 0),
            "wsgi.url_scheme": "http",
            "wsgi.errors": sys.stderr,
            "wsgi.multithread": True,
            "wsgi.multiprocess": is_crowded is not None,
            "wsgi.run_once": False,
        }

    async def run(self, should_stop: Callable[[], bool]) -> None:
        server = web.Server(
            self._handle,
            keepalive_timeout=limits.SILENT_SECONDS,
            max_line_size=limits.REQUEST_LINE_BYTES,
            auto_decompress=False,
            access_log=None,
            logger=_log,
        )
        runner = web.ServerRunner(server)
        await runner.setup()
        await web.SockSite(runner, self._listener, backlog=limits.WAITING_CONNECTIONS).start()
        while not should_stop():
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            if self._is_crowded:
                self._sheds_a_client = self._is_crowded(len(server.connections))
        for request in self._running.values():
            if not request.content.is_eof():
                _hang_up(request)
        await runner.cleanup()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        self._running[id(request)] = request
        try:
            response = await self._answer(request)
        except (ConnectionError, TimeoutError):
            _hang_up(request)
            return web.Response(status=408)
        finally:
            del self._running[id(request)]
        # One worker may hold every kept-alive connection. A closed one may reopen on another.
        if self._sheds_a_client and not response.prepared:
            self._sheds_a_client = False
            response.force_close()
        return response

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        loop = asyncio.get_running_loop()
        start = await _start_of_body(request)
        environ = self._common | _environ_of(request)
        if request.content.at_eof():
            environ["wsgi.input"] = io.BytesIO(start)
            call = await loop.run_in_executor(self._threads, _Call, self._app, environ)
        else:
            environ["wsgi.input"] = io.BufferedReader(_LargeBody(start, request, loop, self._turns))
            call = await loop.run_in_executor(
                self._threads_for_large_bodies, self._in_turn, environ
            )
        if call.whole is not None:
            return web.Response(status=call.status, headers=call.headers, body=call.whole)
        try:
            response = web.StreamResponse(status=call.status, headers=call.headers)
            await response.prepare(request)
            while (part := await loop.run_in_executor(self._threads, call.next_part)) is not None:
                for place in range(0, len(part), _LARGE_BYTES):
                    async with asyncio.timeout(limits.SILENT_SECONDS):
                        await response.write(part[place : place + _LARGE_BYTES])
            return response
        finally:
            await loop.run_in_executor(self._threads, call.close)

    def _in_turn(self, environ: WSGIEnvironment) -> "_Call":
        with self._turns:
            return _Call(self._app, environ)


class _Call:
    """One call of the app. A small answer is read at once, and any other a part at a time."""

    status: int
    headers: list[tuple[str, str]]

    def __init__(self, app: WSGIApplication, environ: WSGIEnvironment) -> None:
        self._context = Context()  # The parts may be made in different threads.
        self._body: Iterable[bytes] = self._context.run(app, environ, self._start)
        self._parts = iter(self._body)
        self.whole: bytes | None = None
        if int(dict(self.headers).get("Content-Length", _LARGE_BYTES)) < _LARGE_BYTES:
            try:
                self.whole = b"".join(iter(self.next_part, None))
            finally:
                self.close()

    def next_part(self) -> bytes | None:
        return self._context.run(next, self._parts, None)

    def close(self) -> None:
        if hasattr(self._body, "close"):
            self._context.run(self._body.close)

    def _start(self, status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
        self.status, self.headers = int(status[:3]), [*headers, ("Server", "tagrec")]


class _LargeBody(io.RawIOBase):
    """For a thread to read. A body that is cut short raises an error, and never seems whole."""

    def __init__(
        self,
        start: bytes,
        request: web.BaseRequest,
        loop: asyncio.AbstractEventLoop,
        turns: Semaphore,
    ) -> None:
        self._part, self._request, self._loop = io.BytesIO(start), request, loop
        self._turns = turns

    def readable(self) -> bool:
        return True

    def readinto(self, room: Any) -> int:
        if size := self._part.readinto(room):
            return size
        coming = asyncio.run_coroutine_threadsafe(_part_of_body(self._request), self._loop)
        if not wait([coming], _SECONDS_TO_LOSE_A_TURN).done:
            self._turns.release()
            wait([coming])
            self._turns.acquire()
        self._part = io.BytesIO(coming.result())
        return self._part.readinto(room)


async def _start_of_body(request: web.BaseRequest) -> bytes:
    """All of a small body, and enough of a large one to show that it is on its way."""
    if (request.content_length or 0) > limits.UPLOAD_BYTES:
        return b""  # Every route will refuse it.
    waits = request.headers.get("Expect", "").lower() == "100-continue"
    if waits and request.transport and request.version == HttpVersion11:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    start = bytearray()
    while len(start) < _LARGE_BYTES and not request.content.at_eof():
        start += await _part_of_body(request)
    return bytes(start)


async def _part_of_body(request: web.BaseRequest) -> bytes:
    try:
        if part := request.content.read_nowait():
            return part
        async with asyncio.timeout(limits.SILENT_SECONDS):
            return await request.content.readany()
    except (web.RequestPayloadError, HttpProcessingError) as error:
        raise ConnectionError("The body is not in chunks as it says.") from error


def _environ_of(request: web.BaseRequest) -> WSGIEnvironment:
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": request.method,
        "PATH_INFO": unquote(_as_wsgi(request.rel_url.raw_path), "latin-1"),
        "QUERY_STRING": _as_wsgi(request.rel_url.raw_query_string),
        "SERVER_PROTOCOL": f"HTTP/{request.version.major}.{request.version.minor}",
        "REMOTE_ADDR": request.remote or "",
        CLIENT_HAS_LEFT: lambda: request.transport is None,
    }
    if request.content_length is None:
        environ["wsgi.input_terminated"] = True
    for name, value in request.raw_headers:
        if b"_" not in name:  # Or it could pass for the name with a hyphen, which a proxy checks.
            key, text = name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
            key = key if key in _UNPREFIXED_HEADERS else f"HTTP_{key}"
            environ[key] = f"{environ[key]},{text}" if key in environ else text
    return environ


def _as_wsgi(text: str) -> str:
    """WSGI has a character for each byte."""
    return text.encode(errors="surrogateescape").decode("latin-1")


def _hang_up(request: web.BaseRequest) -> None:
    if request.transport:
        request.transport.abort()
