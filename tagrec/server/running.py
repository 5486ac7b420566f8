"""Takes a port, and serves the app on it in one process or several."""

import ctypes
import gc
import os
import platform
import socket
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import tagrec
from tagrec import kernels
from tagrec.errors import InputError
from tagrec.server import gateway, limits
from tagrec.server.workers import IsCrowded
from tagrec.server.workers import run as run_workers

_OPEN_FILES = 10_240  # the most that macOS allows
_M_ARENA_MAX = -8  # from glibc's malloc.h


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Take the port now, so that a mistake shows before any long work."""
    from tagrec.server.guard import is_loopback

    if not token and not is_loopback(host):
        raise InputError(
            f"Others could reach {host or 'every address'}, so it needs a token."
            " Leave out --no-token."
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server(
            (host, port), family=family, backlog=limits.WAITING_CONNECTIONS
        )
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {host} port {port}: {reason}. Give another --port or --host."
        ) from error
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def run(
    listener: socket.socket,
    store: str | None,
    workers: int,
    collection: str | None = None,
    **settings: Any,
) -> None:
    """Serve until a signal says to stop. `settings` are those of `create_app`."""
    if sys.platform == "win32":
        workers = 1  # Event loops there cannot share a port.
    else:
        _allow_many_connections()
    if platform.libc_ver()[0] == "glibc":
        # Each thread would get a heap of its own, and keep the memory of its largest request.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    with tempfile.TemporaryDirectory(prefix="tagrec-metrics-") as folder:
        if workers > 1:
            # prometheus_client reads this when it is imported.
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        from tagrec.server.app import create_app

        gc.freeze()  # so that forked workers go on sharing the memory of what was imported
        make_app = partial(create_app, **settings)
        run_workers(partial(_work, listener, store, collection, make_app), workers)


def _work(
    listener: socket.socket,
    store: str | None,
    collection: str | None,
    make_app: Callable[..., Any],
    should_stop: Callable[[], bool],
    is_crowded: IsCrowded | None,
) -> None:
    kernels.use_compiled(background=True)
    with tagrec.open(store, collection=collection, background=True) as recommender:
        recommender.warm_up()
        app = make_app(recommender)
        gc.freeze()  # or each full collection would walk all that was loaded
        gateway.serve(app, listener, should_stop, is_crowded)


def _allow_many_connections() -> None:
    """Each is an open file, of which a process may at first have as few as 256."""
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(most, _OPEN_FILES)
    if 0 < allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
