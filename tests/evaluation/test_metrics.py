from math import log2, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec.errors import InputError
from tagrec.evaluation import RULES, Scores, best_number

TRUTHS = [["a", "b", "c", "d"], ["x"]]
ANSWERS = [["a", "no", "B"], ["no", "x"]]


def test_each_measure_against_a_worked_example():
    assert Scores(TRUTHS, ANSWERS).at(3) == pytest.approx(
        {
            "p1": 1 / 2,
            "precision": (2 / 3 + 1 / 3) / 2,
            "recall": (2 / 4 + 1) / 2,
            "f1": 0.6,
            "ndcg": ((1 + 1 / 2) / (1 + 1 / log2(3) + 1 / 2) + 1 / log2(3)) / 2,
            "map": ((1 + 2 / 3) / 3 + 1 / 2) / 2,
            "any_right": 1,
        }
    )


def test_the_thesis_divides_by_the_tags_offered_and_averages_f1():
    figures = Scores(TRUTHS, ANSWERS, RULES["thesis"]).at(3)
    assert figures["precision"] == pytest.approx((2 / 3 + 1 / 2) / 2)
    assert figures["f1"] == pytest.approx((4 / 7 + 2 / 3) / 2)


def test_the_challenge_takes_f1_from_the_means():
    assert Scores(TRUTHS, ANSWERS, RULES["challenge"]).at(5)["f1"] == pytest.approx(21 / 32)


@pytest.mark.parametrize(
    ("true", "offered", "standard", "challenge"),
    [
        ("Café", "cafe\u0301", 1, 1),
        ("c++", "c#", 0, 1),
        ("web-design", "Web Design", 0, 1),
        ("ｗｅｂ２", "web2", 0, 1),
        ("web2", "web", 0, 0),
    ],
)
def test_tag_matching(true, offered, standard, challenge):
    assert Scores([[true]], [[offered]]).at(1)["p1"] == standard
    assert Scores([[true]], [[offered]], RULES["challenge"]).at(1)["p1"] == challenge


def test_a_repeated_tag_counts_once_and_silence_scores_nothing():
    figures = Scores([["a"], ["b"]], [["a", "A"], []], RULES["thesis"]).at(2)
    assert (figures["precision"], figures["recall"], figures["f1"]) == (0.5, 0.5, 0.5)


def test_untagged_posts_are_not_scored():
    assert Scores([[], ["a"]], [["a"], ["a"]]).posts == 1
    with pytest.raises(InputError, match="nothing to score"):
        Scores([[]], [["a"]])


def test_the_best_number_of_tags():
    curve = Scores([["a", "b", "c"]], [["a", "no", "b", "nor"]]).curve()
    assert len(curve) == 20
    assert best_number(curve) == 3


def test_the_bootstrap_agrees_with_the_normal_approximation():
    scores = Scores([["a"]] * 1000, [["a"]] * 300 + [["b"]] * 700)
    half = 1.96 * sqrt(0.3 * 0.7 / 1000)
    assert scores.intervals(1)["p1"] == pytest.approx((0.3, 0.3 - half, 0.3 + half), abs=0.004)
    assert scores.intervals(1) == scores.intervals(1)


tags = st.lists(st.sampled_from("abcdefg"), max_size=7)


@given(st.lists(st.tuples(tags.filter(bool), tags), min_size=1), st.sampled_from([*RULES.values()]))
def test_figures_are_shares_and_the_truth_ranks_perfectly(pairs, rules):
    truths, answers = zip(*pairs, strict=True)
    curve = Scores(truths, answers, rules).curve()
    assert all(0 <= value <= 1 + 1e-9 for figures in curve for value in figures.values())
    recalls = [figures["recall"] for figures in curve]
    assert recalls == sorted(recalls)
    for figures in Scores(truths, truths, rules).curve():
        assert (figures["ndcg"], figures["map"]) == pytest.approx((1, 1))
