"""Keeps some processes at the same work until a signal says to stop."""

import multiprocessing
import signal
import sys
from collections.abc import Callable
from ctypes import c_bool
from multiprocessing.connection import wait

from tagrec.errors import TagrecError

Work = Callable[[Callable[[], bool]], None]
"""Goes on until the function that it is given says to stop."""


class _Stop:
    """A flag that all the processes share. Ctrl-C or SIGTERM raises it, in any one of them."""

    def __init__(self) -> None:
        self.flag = multiprocessing.RawValue(c_bool)

    def obey_signals(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)

    def _on_signal(self, number: int, frame: object) -> None:
        self.flag.value = True
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl-C does not wait.


def run(work: Work, workers: int) -> None:
    """One worker is this process. Of several, any that is killed is replaced."""
    stop = _Stop()
    stop.obey_signals()
    if workers == 1:
        work(lambda: stop.flag.value)
        return

    def started() -> multiprocessing.Process:
        process = multiprocessing.Process(target=_as_worker, args=(work, stop))
        process.start()
        return process

    processes = [started() for _ in range(workers)]
    try:
        while processes:
            wait([process.sentinel for process in processes])
            for ended in [process for process in processes if not process.is_alive()]:
                processes.remove(ended)
                if (ended.exitcode or 0) > 0:
                    raise TagrecError("A worker failed, for the reason above.")
                if not stop.flag.value:
                    processes.append(started())
    finally:
        stop.flag.value = True
        for process in processes:
            process.join()


def _as_worker(work: Work, stop: _Stop) -> None:
    stop.obey_signals()
    parent = multiprocessing.parent_process()
    try:
        work(lambda: stop.flag.value or not (parent and parent.is_alive()))
    except TagrecError as error:
        sys.exit(str(error))
