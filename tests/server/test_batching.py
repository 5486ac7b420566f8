from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tagrec.demo import demo_posts
from tagrec.errors import InputError
from tagrec.post import Post
from tagrec.server import batching
from tagrec.server.batching import Batcher, batched


def answered_behind_a_slow_post(titles):
    """Each title's future answer, and the batches that were asked for."""
    batches, is_busy, may_finish = [], Event(), Event()

    def answers(posts):
        batches.append([post.title for post in posts])
        is_busy.set()
        may_finish.wait()
        if "bad" in batches[-1]:
            raise InputError("bad")
        return [[post.title] for post in posts]

    batcher = Batcher(answers, most=3)
    with ThreadPoolExecutor(len(titles) + 1) as pool:
        pool.submit(batcher.answer, Post(title="slow"))
        is_busy.wait()
        futures = {title: pool.submit(batcher.answer, Post(title=title)) for title in titles}
        while len(batcher._queue) <= len(titles):
            may_finish.wait(0.001)
        may_finish.set()
    return futures, batches


def test_those_who_waited_are_answered_in_one_batch():
    futures, batches = answered_behind_a_slow_post("abc")
    assert [future.result() for future in futures.values()] == [["a"], ["b"], ["c"]]
    assert [*map(sorted, batches)] == [["slow"], ["a", "b", "c"]]


def test_a_lone_client_never_waits_for_company(monkeypatch):
    monkeypatch.setattr(batching, "_SECONDS_TO_AWAIT_EACH", 3600)
    batcher = Batcher(lambda posts: [[post.title] for post in posts], most=3)
    assert [batcher.answer(Post(title=title)) for title in "abc"] == [["a"], ["b"], ["c"]]


def test_a_batch_has_a_largest_size():
    futures, batches = answered_behind_a_slow_post("abcdefg")
    assert [future.result() for future in futures.values()] == [[title] for title in "abcdefg"]
    assert [*map(len, batches)] == [1, 3, 3, 1]


@pytest.mark.parametrize("titles", [["bad", "a", "b"], ["a", "bad", "b"], ["a", "b", "bad"]])
def test_a_bad_post_fails_alone(titles):
    futures, _ = answered_behind_a_slow_post(titles)
    assert isinstance(futures["bad"].exception(), InputError)
    assert (futures["a"].result(), futures["b"].result()) == (["a"], ["b"])


def test_company_never_changes_an_answer(embedded):
    embedded.learn(demo_posts(), fit=False)
    suggest_many = batched(embedded)
    posts = [Post(title=p.title, tags=p.tags[: n % 3]) for n, p in enumerate(demo_posts())]

    def ask(suggest, post):
        (answer,) = suggest([post], k=3 + len(post.title) % 2, chosen=True)
        return {found.tag: found.score for found in answer}

    with ThreadPoolExecutor(16) as pool:
        together = [*pool.map(lambda post: ask(suggest_many, post), posts)]
    alone = [ask(embedded.suggest_many, post) for post in posts]
    assert together == [pytest.approx(scores, abs=1e-6) for scores in alone]
