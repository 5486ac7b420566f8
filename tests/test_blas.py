import numpy as np  # noqa: F401  (It loads a BLAS.)
from threadpoolctl import threadpool_info, threadpool_limits

from tagrec import blas


def threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_the_limit_lasts_until_the_last_of_overlapping_holders_leaves():
    with threadpool_limits(2, "blas"):
        first, second = blas.one_thread(), blas.one_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert min(threads()) == 1
        second.__exit__(None, None, None)
        assert threads() == {2}
