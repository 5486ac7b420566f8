"""Ctrl-C and SIGKILL."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import pytest

import tagrec
from tagrec.maintenance import check

ROOT = Path(__file__).parents[2]


def interrupted(action, moment):
    """Raise KeyboardInterrupt where Python could: as the store's code starts or ends a call."""
    seen = count(1)

    def strike(frame, event, argument):
        parts = Path(frame.f_code.co_filename).parts
        is_ours = not {"embedded", "counts.py", "forks.py"}.isdisjoint(parts)
        if is_ours and event in ("call", "c_return") and next(seen) == moment:
            raise KeyboardInterrupt

    try:
        sys.setprofile(strike)
        action()
    except KeyboardInterrupt as error:
        return error  # A prompt keeps it too, and with it every cursor that was open.
    finally:
        sys.setprofile(None)
    return None


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_after_ctrl_c_anywhere_the_same_process_goes_on(tmp_path, secret_posts):
    path, kept = tmp_path / "store.db", []
    with tagrec.open(path) as recommender, tagrec.open(path) as other:
        old, later = secret_posts(2)
        recommender.learn([old, later], fit=False)

        def action():
            recommender.learn([{"id": old.id, "title": f"v{len(kept)}", "tags": ["a"]}], fit=False)
            recommender.status()

        action()
        while kept.append(interrupted(action, len(kept) + 1)) or kept[-1]:
            mine, theirs = ({"id": key, "title": str(len(kept)), "tags": ["b"]} for key in "xy")
            recommender.learn([mine], fit=False)
            other.learn([theirs], fit=False)
            assert other.get("x").title == recommender.get("y").title == str(len(kept))
            assert check.faults(recommender.store) == {}
    assert len(kept) > 100


def test_ctrl_c_ends_a_wait_for_another_writer(path, posts, in_processes):
    def wait():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with tagrec.open(path) as recommender, closing(sqlite3.connect(path)) as other:
            other.execute("BEGIN IMMEDIATE")
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            with suppress(KeyboardInterrupt):
                recommender.forget(posts[0].id)
            other.rollback()
            return recommender.forget(posts[0].id)

    assert in_processes(wait) == [1]


def kills(*options):
    command = [sys.executable, "-m", "benchmarks.kills", "--seed", "1", *options]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_kills_do_no_harm_to_the_embedded_store():
    assert kills("--kills", "24").count(" | 2 | ") >= 12


def test_kills_do_no_harm_to_neo4j(neo4j_address):
    assert kills("--kills", "12", "--posts", "30", "--neo4j", neo4j_address).count(" | 1 | ") >= 12
