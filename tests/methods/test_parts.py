"""The mergers, rescorers and learning that methods share. Expected values are worked by hand."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tagrec.analysis.kinds import Kind, node_id
from tagrec.graph.memory import MemoryGraph
from tagrec.graph.store import Record
from tagrec.methods.parts import mergers, rescorers
from tagrec.methods.parts.held_out import HeldOut
from tagrec.methods.parts.mirror import Mirror
from tagrec.methods.parts.scores import Scores
from tagrec.methods.parts.tuning import Learner
from tagrec.post import Post

LETTERS = {node_id(Kind.TAG, letter): letter for letter in "abcdefghijkl"}


def scores(*each_post):
    return Scores.of({node_id(Kind.TAG, t): s for t, s in post.items()} for post in each_post)


def of_post(found, post=0):
    found = found.where(found.posts == post)
    return dict(zip(map(LETTERS.get, found.nodes.tolist()), found.values.tolist(), strict=True))


LISTS = [scores({"a": 0.8, "b": 0.5}), scores({"a": 0.4, "c": 0.3}), scores({"a": 0.3, "b": 0.1})]


@pytest.mark.parametrize(
    ("merge", "expected"),
    [
        (mergers.comb_min, {"a": 0.3, "b": 0.1, "c": 0.3}),
        (mergers.comb_max, {"a": 0.8, "b": 0.5, "c": 0.3}),
        (mergers.comb_sum, {"a": 1.5, "b": 0.6, "c": 0.3}),
        (mergers.comb_anz, {"a": 0.5, "b": 0.3, "c": 0.3}),
        (mergers.comb_mnz, {"a": 4.5, "b": 1.2, "c": 0.3}),
        (mergers.sum_prob, {"a": 1 - 0.2 * 0.6 * 0.7, "b": 1 - 0.5 * 0.9, "c": 0.3}),
        (mergers.boosted_sum, {"a": 1.5 * 4.096, "b": 0.6 * 1.69, "c": 0.3}),
    ],
)
def test_mergers(merge, expected):
    assert of_post(merge(*LISTS)) == approx(expected)


def test_the_multiplication_merger_keeps_only_shared_tags():
    assert of_post(mergers.multiply(*LISTS[:2])) == approx({"a": 0.32})


def test_padding_comes_after_a_posts_own_tags():
    found = mergers.padded(scores({"a": 0.2, "b": 0}, {}), scores({"a": 1, "b": 1}, {"a": 0.7}))
    assert of_post(found, 0) == approx({"a": 0.2, "b": 0.1})
    assert of_post(found, 1) == approx({"a": 0.7})


def test_leading_precision():
    found = rescorers.leading(scores({"a": 0.8, "b": 0.2}, {"c": 0.1}), 0.3)
    assert of_post(found, 0) == approx({"a": 0.3, "b": 0.075})
    assert of_post(found, 1) == approx({"c": 0.3})


def test_min_max():
    found = rescorers.min_max(scores({"a": 7, "b": 4, "c": 2}, {"a": 0.3}))
    assert of_post(found, 0) == approx({"a": 1, "b": 0.4, "c": 0})
    assert of_post(found, 1) == {"a": 1}


def test_the_popularity_multiplier():
    found = rescorers.by_popularity(
        scores({"a": 0.8, "b": 0.5, "c": 0.5}), np.array([40, 10, 0]), 40
    )
    assert of_post(found) == approx({"a": 1.6, "b": 0.625, "c": 0.5})
    assert of_post(rescorers.capped(found)) == approx({"a": 1, "b": 0.390625, "c": 0.3125})


one_post = st.dictionaries(st.sampled_from("abcdef"), st.floats(0, 1))


@given(st.lists(st.lists(one_post, min_size=3, max_size=3), min_size=1, max_size=4))
def test_sum_prob_of_a_batch_is_algorithm_8_for_each_post(lists):
    merged = mergers.sum_prob(*(scores(*posts) for posts in lists))
    for post in range(3):
        products = {}
        for posts in lists:
            for tag, score in posts[post].items():
                products[tag] = products.get(tag, 1) * (1 - score)
        assert of_post(merged, post) == approx({tag: 1 - left for tag, left in products.items()})
    for row in range(len(merged.values)):
        assert sum(trail.share for trail in merged.why(row)) == approx(1)


def held_out(tags):
    """Twenty held-out posts, all with these tags."""
    terms = np.array([node_id(Kind.TAG, tag) for tag in tags], "<i8").tobytes()
    return HeldOut([Record(Post(tags=tuple(tags)), terms)] * 100, {})


def test_recall_at_5_shares_the_last_place_between_ties():
    ranking = {"a": 9, "b": 8, "c": 7, "d": 6, "e": 5, "f": 5, "g": 1}
    assert held_out("aegl").recall(scores(*[ranking] * 20)) == approx((1 + 0.5) / 4)


def test_precision_is_measured_on_the_posts_that_are_answered():
    answer = {"a": 0.9, "b": 0.8, "c": 0.1}
    assert held_out("ac").precision(scores(*[answer] * 20), k=2) == approx((10 + 1) / (20 + 1))
    assert held_out("ac").precision(scores(*[answer] * 19), k=2) is None


def test_the_merge_coefficient_with_the_best_recall_is_learnt():
    # All of a to e are in the top five only if 0.4 p > 1 - p, that is from p = 0.72 up.
    right = scores(*[{"a": 1, "b": 0.9, "c": 0.8, "d": 0.7, "e": 0.4}] * 20)
    wrong = scores(*[dict.fromkeys("fghij", 1)] * 20)
    learner = Learner({"one": 0.5, "other": 0.5}, held_out("abcde"))
    learner.merge("one", right, wrong)
    learner.merge("other", wrong, right)
    assert learner.learnt == {"one": 0.72, "other": 0.28}


def test_a_mirror_is_made_anew_only_once_a_tagged_post_has_gone(embedded):
    class Titles(list):
        def add(self, posts):
            self += [post.title for post in posts]

    def mirrored(view):
        with mirror.of(view) as titles:
            return titles

    mirror = Mirror(lambda analyser: Titles())
    embedded.learn([{"id": "a", "title": "Rye", "tags": ["bread"]}, {"id": "b", "title": "Spelt"}])
    first = embedded.store.read(mirrored)
    embedded.learn([{"id": "b", "title": "Spelt", "tags": ["bread"]}])
    assert embedded.store.read(mirrored) is first
    assert first == ["Rye", "Spelt"]
    embedded.learn([{"id": "a", "title": "Wheat", "tags": ["bread"]}])
    assert embedded.store.read(mirrored) == ["Spelt", "Wheat"]


def test_threads_that_fit_together_mirror_each_post_once():
    class Slow(list):
        def add(self, posts):
            time.sleep(0.02)
            self.extend(posts)

    def mirrored(_):
        with mirror.of(graph) as posts:
            return len(posts)

    graph, mirror, indexes = MemoryGraph({}), Mirror(lambda analyser: indexes.pop()), [Slow()]
    for size in (1, 2):
        posts = [Post(str(size), "Rye", ("bread",))]
        graph.add([*map(Record, posts, graph.state.analyser.counted(posts))])
        with ThreadPoolExecutor(3) as pool:
            assert [*pool.map(mirrored, range(3))] == [size] * 3
