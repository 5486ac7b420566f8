"""Runs the app under gunicorn, or under waitress where there is no fork."""

import ctypes
import gc
import os
import platform
import signal
import socket
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

import tagrec
from tagrec import kernels
from tagrec.errors import EmptyStoreError, InputError
from tagrec.server import limits

_THREADS = 16
_REQUESTS_A_CLOSE = 200
_WAITING_CONNECTIONS = 2048
_M_MMAP_THRESHOLD = -3  # from glibc's malloc.h
_TOKEN_LENGTH = 16


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Take the port now, so that a mistake shows before any long work."""
    from tagrec.server.guard import is_loopback

    if not token and not is_loopback(host):
        raise InputError(
            f"Others could reach {host or 'every address'}, so set TAGREC_TOKEN to a long secret,"
            " such as the output of `openssl rand -hex 16`."
        )
    if token and (len(token) < _TOKEN_LENGTH or not all("!" <= mark <= "~" for mark in token)):
        raise InputError(
            f"TAGREC_TOKEN needs {_TOKEN_LENGTH} or more ASCII characters and no spaces."
            " `openssl rand -hex 16` makes one."
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_WAITING_CONNECTIONS)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {host} port {port}: {reason}. Give another --port or --host."
        ) from error
    # gunicorn sets this too late for a client that connects during start-up, each of whose
    # answers would then wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def run(listener: socket.socket, store: str | None, workers: int, **settings: Any) -> None:
    """Serve until a signal says to stop. `settings` are those of `create_app`."""
    if platform.libc_ver()[0] == "glibc":
        # Or each thread would keep the memory of the large arrays that it has freed.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)
    with tempfile.TemporaryDirectory(prefix="tagrec-metrics-") as folder:
        # prometheus_client reads this when it is imported.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        from tagrec.server.app import create_app

        def open_app() -> Any:
            kernels.use_compiled(background=True)
            recommender = tagrec.open(store, background=True)
            with suppress(EmptyStoreError):
                recommender.suggest("Load the graph", k=1)
            app = create_app(recommender, **settings)
            gc.freeze()  # or each full collection would walk all that was imported
            return app

        if find_spec("gunicorn"):
            _run_gunicorn(listener, open_app, workers)
        else:
            _run_waitress(listener, open_app())


def _run_gunicorn(listener: socket.socket, open_app: Callable[[], Any], workers: int) -> None:
    from gunicorn.app.base import BaseApplication

    settings = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": "gthread",
        "threads": _THREADS,
        "timeout": 300,  # a worker's start includes loading the graph
        "keepalive": 75,  # longer than a proxy's usual minute, so that the client closes first
        "limit_request_line": limits.REQUEST_LINE_BYTES,
        "loglevel": "warning",
        "control_socket_disable": True,
        "post_worker_init": _stop_gently,
        "worker_exit": _close_store,
    }

    if workers > 1:
        settings["pre_request"] = _share_connections

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name, value in settings.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return open_app()

    parent = os.getpid()
    gc.freeze()
    try:
        Server().run()
    except SystemExit as stop:
        if os.getpid() != parent:
            # A worker must not unwind into the callers, which would remove their folders.
            os._exit(int(stop.code or 0))
        raise


def _share_connections(worker: Any, request: Any) -> None:
    """One worker may hold every kept-alive connection. A closed one reopens on the least busy."""
    if worker.nr % _REQUESTS_A_CLOSE == _REQUESTS_A_CLOSE - 1:
        request.force_close()


def _stop_gently(worker: Any) -> None:
    """Ctrl-C reaches a worker as two signals, which can deadlock gunicorn's quick exit."""

    def stop(number: int, frame: Any) -> None:
        # A browser opens connections ahead of need, and gunicorn would wait for their requests.
        for connection in getattr(worker, "pending_conns", ()):
            connection.timeout = 0
        worker.handle_exit(number, frame)

    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, stop)


def _close_store(arbiter: Any, worker: Any) -> None:
    if app := getattr(worker, "wsgi", None):
        app.config["RECOMMENDER"].close()


def _run_waitress(listener: socket.socket, app: Any) -> None:
    import waitress

    with app.config["RECOMMENDER"]:
        waitress.serve(app, sockets=[listener], threads=_THREADS)
