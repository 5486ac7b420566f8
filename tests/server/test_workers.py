import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

SCRIPT = """
import multiprocessing, os, sys, time
from tagrec.errors import StoreError
from tagrec.server import workers

def work(should_stop, is_crowded):
    if sys.argv[1:]:
        raise StoreError(sys.argv[1])
    os.write(1, b"%d\\n" % os.getpid())
    while not should_stop():
        time.sleep(0.01)
    os.write(1, b"stopped\\n")

multiprocessing.set_start_method("fork")
workers.run(work, 2)
"""


@contextmanager
def two_workers(*arguments):
    command = [sys.executable, "-c", SCRIPT, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as parent:
        try:
            yield parent
        finally:
            with suppress(ProcessLookupError):
                os.killpg(parent.pid, signal.SIGKILL)


def test_a_killed_worker_is_replaced_and_all_stop_gently():
    with two_workers() as parent:
        first, second = (int(parent.stdout.readline()) for _ in range(2))
        os.kill(first, signal.SIGKILL)
        assert int(parent.stdout.readline()) not in (first, second)
        parent.terminate()
        assert (parent.stdout.read(), parent.wait()) == ("stopped\n" * 2, 0)


def test_workers_do_not_outlive_a_parent_that_is_killed():
    with two_workers() as parent:
        assert parent.stdout.readline() != parent.stdout.readline()
        parent.kill()
        assert parent.stdout.read() == "stopped\n" * 2


def test_a_worker_that_cannot_start_says_why_and_is_not_tried_for_ever():
    with two_workers("No store.") as parent:
        assert parent.stdout.read().count("No store.") == 2
        assert parent.wait() == 1
