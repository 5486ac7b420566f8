import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec.threads import in_threads, shares, with_chore

OUTLIVING = """
import sys, threading, tagrec
from tagrec.demo import demo_posts

def work():
    threading.main_thread().join()
    with tagrec.open(sys.argv[1]) as tags:
        tags.learn(demo_posts())
        print(len(tags.suggest_many(demo_posts()[:300])), *tags.status()["fitted"])

threading.Thread(target=work).start()
"""


def test_results_keep_their_order_and_errors_reach_the_caller():
    assert in_threads(str, range(50)) == [*map(str, range(50))]
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda number: 1 / number, [2, 1, 0])
    with pytest.raises(ZeroDivisionError):
        with_chore(int, lambda: 1 / 0)


@given(size=st.integers(1, 200), most=st.integers(1, 50))
def test_shares_hold_every_item_in_order_and_none_is_too_large(size, most):
    pieces = shares(range(size), most)
    assert [item for piece in pieces for item in piece] == [*range(size)]
    assert max(map(len, pieces)) <= most


def test_a_thread_that_outlives_the_main_one_can_still_learn_and_suggest(tmp_path):
    command = [sys.executable, "-c", OUTLIVING, tmp_path / "store.db"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (ran.stdout, ran.stderr) == ("300 ranker\n", "")
