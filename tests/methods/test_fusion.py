"""Fusions of real methods, with values worked by hand."""

from math import exp

import pytest
from pytest import approx


@pytest.fixture
def _two_users(learn):
    """After min-max, popular gives a 1, b 0.5, c 0, and user-popular for ann c 1, b 0.6, a 0."""
    ann = {"user": "ann"}
    learn(*[("", "c", ann)] * 6, *[("", "b", ann)] * 4, ("", "a", ann))
    learn(*[("", "a")] * 9, *[("", "b")] * 4)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("combmin:popular+user-popular", (0, 0.5, 0)),
        ("combmax:popular+user-popular", (1, 0.6, 1)),
        ("combsum:popular+user-popular", (1, 1.1, 1)),
        ("combanz:popular+user-popular", (0.5, 0.55, 0.5)),
        ("combmnz:popular+user-popular", (2, 2.2, 2)),
        ("linear:0.7*popular+0.2*user-popular", (0.7, 0.47, 0.2)),
        ("linear:popular+user-popular", (0.5, 0.55, 0.5)),
        ("stacking:popular+user-popular", [1 / (1 + exp(3 - 2 * sum)) for sum in (1, 1.1, 1)]),
    ],
)
def test_formulas(raw_scores, _two_users, method, expected):
    assert raw_scores(method, user="ann") == approx(dict(zip("abc", expected, strict=True)))


def test_without_k_a_score_of_0_is_not_worth_showing(embedded, _two_users):
    for k, expected in ((None, "b"), (5, "bac")):
        found = embedded.suggest(user="ann", method="combmin:popular+user-popular", k=k)
        assert [each.tag for each in found] == [*expected]


@pytest.mark.parametrize("fusion", ["linear", "stacking"])
def test_learning_finds_the_member_to_trust(embedded, learn, fusion):
    own = {f"user{n}": " ".join(f"{n}{letter}" for letter in "abcde") for n in range(8)}
    learn(*[("", "v w x y z", {"user": "crowd"})] * 40)
    learn(*[("", tags, {"user": user}) for user, tags in own.items()] * 20)
    method = f"{fusion}:popular+user-popular"
    found = embedded.suggest(user="user3", method=method)
    assert {each.tag for each in found} == {*own["user3"].split()}
    learnt = embedded.setting(f"fitted:{method}")["model"]["learnt"]
    popular, user_popular = learnt if fusion == "linear" else learnt[1:3]
    assert user_popular > popular


def test_members_are_fitted_under_the_fusions_name(embedded, learn):
    learn(*[("Rye loaf", "rye bread")] * 3, ("Rye whisky", "drink"), ("Tea", "drink"))
    method = "combsum:lipczak-content+tfidf"
    before = embedded.suggest("Rye", method=method)
    assert [name for name in embedded.state.settings if name.startswith("fitted:")] == [
        f"fitted:{method}"
    ]
    members = {"fitted:lipczak-content": {"posts": 5, "model": {"title-to-tag": 0.01}}}
    embedded.configure(f"fitted:{method}", {"posts": 5, "model": {"members": members}})
    assert embedded.suggest("Rye", method=method) != before


def test_reasons_name_the_member_and_keep_its_path(embedded, _two_users):
    best = embedded.suggest(user="ann", method="combsum:popular+user-popular", explain=True)[0]
    assert [(reason.text, reason.path[0].weight) for reason in best.reasons] == [
        ("user-popular: 4 of 11 posts by ann are tagged “b”", 4),
        ("popular: 8 of all 24 posts are tagged “b”", 8),
    ]
