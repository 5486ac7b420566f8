"""Keeps some processes at the same work until a signal says to stop."""

import multiprocessing
import signal
import sys
from collections.abc import Callable
from ctypes import Array, c_bool, c_int
from multiprocessing.connection import wait

from tagrec.errors import TagrecError

IsCrowded = Callable[[int], bool]
"""Told how many clients this worker has, it says whether another has clearly fewer."""

Work = Callable[[Callable[[], bool], IsCrowded | None], None]
"""Goes on until the first function says to stop. A lone worker is given no second."""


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
        work(lambda: stop.flag.value, None)
        return

    clients = multiprocessing.RawArray(c_int, workers)

    def started(place: int) -> multiprocessing.Process:
        process = multiprocessing.Process(target=_as_worker, args=(work, stop, clients, place))
        process.start()
        return process

    processes = {started(place): place for place in range(workers)}
    try:
        while processes:
            wait([process.sentinel for process in processes])
            for ended in [process for process in processes if not process.is_alive()]:
                place = processes.pop(ended)
                if (ended.exitcode or 0) > 0:
                    raise TagrecError("A worker failed, for the reason above.")
                if not stop.flag.value:
                    processes[started(place)] = place
    finally:
        stop.flag.value = True
        for process in processes:
            process.join()


def _as_worker(work: Work, stop: _Stop, clients: "Array[c_int]", place: int) -> None:
    def is_crowded(number: int) -> bool:
        clients[place] = number
        return bool(number > min(clients) + 1)

    stop.obey_signals()
    parent = multiprocessing.parent_process()
    try:
        work(lambda: stop.flag.value or not (parent and parent.is_alive()), is_crowded)
    except TagrecError as error:
        sys.exit(str(error))
