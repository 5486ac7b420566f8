from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import Post, Suggestion
from tagrec.evaluation.rehearsal import UNTAGGED, rehearse
from tagrec.evaluation.threshold import Marks
from tests.evaluation.test_check_up import POSTS

RIGHT, WRONG = [(0.9, True)], [(0.9, False)]
NINE_IN_TEN = ([WRONG] + [RIGHT] * 9) * 12


@pytest.mark.parametrize(
    ("posts", "confidence", "said"),
    [
        (NINE_IN_TEN, 0.75, "expect about 85% of them"),
        ([[*post, (0.8, False)] for post in NINE_IN_TEN], 0.81, "from a score of 0.81"),
        ([RIGHT] * 10, None, "too few"),
        ([RIGHT] * 11, 0.75, "about 80%"),
        ([WRONG, RIGHT] * 200, None, "about 50% of those that score 0.75 or more"),
        ([[(0.7, True)]] * 500, None, "no tag scores 0.75"),
        ([RIGHT] * 300 + [WRONG, RIGHT, RIGHT, RIGHT] * 25, None, "of late"),
        ([RIGHT] * 300 + [[]] * 100, None, "of late"),
    ],
)
def test_a_threshold_needs_enough_right_tags_and_some_of_late(posts, confidence, said):
    threshold = Marks(posts).threshold()
    assert threshold.confidence == confidence
    assert said in threshold.sentence("items")


@given(st.lists(st.tuples(st.floats(0.7, 1), st.integers(0, 9).map(bool)), min_size=30))
def test_what_a_threshold_lets_through_was_right_as_often_as_it_says(marks):
    confidence, right, _ = Marks([[mark] for mark in marks]).threshold()
    if confidence:
        hits = [hit for score, hit in marks if score >= confidence]
        assert sum(hits) / len(hits) > right >= 0.8


@pytest.mark.parametrize(
    ("offered", "needless", "is_safe"),
    [(100, 0, True), (60, 0, True), (10, 0, False), (100, 30, False)],
)
def test_items_must_be_offered_far_more_than_the_usual_mistakes(offered, needless, is_safe):
    def answers(number):
        return [[Suggestion("rye", 0.9)]] * number + [[]] * (100 - number)

    marks = Marks([WRONG] * 5 + [RIGHT] * 95, answers(needless))
    assert bool(marks.threshold(answers(offered)).confidence) == is_safe


def test_the_latest_posts_are_asked_of_a_graph_that_lacks_them():
    changed = [replace(post, tags=(f"new {post.tags[0]}",)) for post in POSTS[160:]]
    marks = rehearse([*changed, *POSTS[:160]], {}, k=1, new_tags=False).marks[UNTAGGED]
    assert [hit for ((_, hit),) in marks.posts] == [False] * 40


def test_too_few_posts_allow_nothing():
    threshold = rehearse(POSTS[:19], {}, k=5).thresholds({Post(): []})[UNTAGGED]
    assert threshold.confidence is None
    assert "too few posts" in threshold.sentence("items")
