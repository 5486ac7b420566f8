from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import Suggestion
from tagrec.evaluation.threshold import Rehearsal, rehearse
from tests.evaluation.test_check_up import POSTS


@pytest.mark.parametrize(
    ("right", "wrong", "confidence", "said"),
    [
        ([0.9] * 90, [0.9] * 10, 0.75, "about 90% of them will be right"),
        ([0.9] * 90, [0.9] * 10 + [0.8] * 50, 0.81, "from a score of 0.81"),
        ([0.9] * 82, [0.9] * 18, None, "too few tags"),
        ([0.9] * 10, [], None, "too few tags"),
        ([0.9] * 11, [], 0.75, "about 100%"),
        ([0.9] * 300, [0.9] * 200, None, "about 60% of those that score 0.75 or more"),
        ([0.7] * 500, [], None, "no tag scores 0.75"),
    ],
)
def test_a_threshold_needs_enough_right_tags_to_rule_out_luck(right, wrong, confidence, said):
    threshold = Rehearsal(100, right, wrong).threshold()
    assert threshold.confidence == confidence
    assert said in threshold.sentence()


@given(st.lists(st.floats(0.7, 1), max_size=80), st.lists(st.floats(0.7, 0.9), max_size=20))
def test_what_a_threshold_lets_through_was_right_four_times_in_five(right, wrong):
    if confidence := Rehearsal(50, right, wrong).threshold().confidence:
        hits, misses = (sum(score >= confidence for score in each) for each in (right, wrong))
        assert hits > 4 * misses


@pytest.mark.parametrize(("offered", "right"), [(100, 0.95), (50, 0.9), (10, 0.5), (4, 0)])
def test_items_that_are_offered_no_more_than_the_usual_mistakes_lack_nothing(offered, right):
    answers = [[Suggestion("rye", 0.9)]] * offered + [[]] * (100 - offered)
    threshold = Rehearsal(100, [0.9] * 95, [0.9] * 5).threshold(answers)
    assert (threshold.right, bool(threshold.confidence)) == (pytest.approx(right), right > 0.8)


def test_the_latest_posts_are_asked_of_a_graph_that_lacks_them():
    changed = [replace(post, tags=(f"new {post.tags[0]}",)) for post in POSTS[160:]]
    rehearsal = rehearse([*changed, *POSTS[:160]], {}, k=1)
    assert (rehearsal.posts, len(rehearsal.right), len(rehearsal.wrong)) == (40, 0, 40)


def test_too_few_posts_allow_nothing():
    threshold = rehearse(POSTS[:19], {}, k=5).threshold()
    assert threshold.confidence is None
    assert "too few posts" in threshold.sentence()
