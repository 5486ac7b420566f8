"""Popular tags and the TF.IDF family, with values worked by hand."""

from math import log10

import pytest
from pytest import approx


@pytest.fixture(autouse=True)
def _ten_posts_with_twenty_tags(learn):
    ann, bob = {"user": "ann"}, {"user": "bob"}
    learn(
        *[("", "food bread", ann)] * 5, *[("", "food soup", bob)] * 3, *[("", "food rye", bob)] * 1
    )
    learn(("", "rye oven", bob))


def test_popular(raw_scores):
    expected = {"food": 0.9, "bread": 0.5, "soup": 0.3, "rye": 0.2, "oven": 0.1}
    assert raw_scores("popular", "anything") == approx(expected)


@pytest.mark.parametrize(
    ("user", "expected"),
    [("bob", "food soup rye oven bread"), ("nobody", "food bread soup rye oven")],
)
def test_user_popular_falls_back_on_everyones_tags(embedded, user, expected):
    found = embedded.suggest(user=user, method="user-popular")
    assert [each.tag for each in found] == expected.split()


@pytest.mark.parametrize(
    ("method", "bread", "rye"),
    [
        ("tfidf", 3 * log10(2), log10(5)),
        ("tfiwf", 3 * log10(4), 1),
        ("tfiwf2", 3 * log10(4) ** 2, 1),
        ("wfidf", (1 + log10(3)) * log10(2), log10(5)),
        ("btfidf", log10(2), log10(5)),
        ("ntfidf", log10(2), 2 / 3 * log10(5)),
        ("ntfidf:alpha=0.4", log10(2), 0.6 * log10(5)),
        ("ntfidf:alpha=0", log10(2), log10(5) / 3),
    ],
)
def test_the_tfidf_family(raw_scores, method, bread, rye):
    found = raw_scores(method, "Bread, breads and rye bread from Hamburg")
    assert (found["bread"], found["rye"]) == approx((bread, rye))
    assert sorted(found, key=found.get, reverse=True)[2:] == ["food", "soup", "oven"]


def test_equal_scores_go_to_the_more_used_tag(embedded, learn):
    tags = "a b c d e f"
    learn(("", tags, {"user": "cy"}), *[("", tags[: 2 * n]) for n in range(1, 6)])
    found = embedded.suggest(user="cy", method="user-popular", k=4)
    assert [(each.tag, each.score) for each in found] == [(tag, 1) for tag in "abcd"]
