import gzip

import numpy as np
import pytest
from pytest import approx

from tagrec.errors import InputError
from tagrec.methods import topics

WEIGHTS = np.array([[0.6, 0.3, 0.099, 0.001], [0.0, 0.1, 0.2, 0.7]])


@pytest.mark.parametrize(
    ("pick", "expected"),
    [
        ("likeliest", [0, 0.1, 0.2, 0.7]),
        ("first-words", [0.25, 0, 0, 0.75]),
        ("mixture", [0.15, 0.15, 0.17475, 0.52525]),
        ("per-word", [0.6, 0.3, 0.099, 0]),
    ],
)
def test_the_ways_of_picking_words(pick, expected):
    model = topics.Topics(WEIGHTS, lambda bag: np.array([0.25, 0.75]))
    assert topics.PICKS[pick](model, [(1, 1)], WEIGHTS) == approx(expected)


@pytest.mark.parametrize("pick", topics.PICKS)
def test_the_sign_of_an_lsi_topic_makes_no_difference(pick):
    def picked(sign):
        model = topics.Topics(sign * WEIGHTS, lambda bag: sign * np.array([0.25, 0.75]))
        return topics.PICKS[pick](model, [(1, 1)], sign * WEIGHTS)

    assert picked(-1) == approx(picked(1))


@pytest.fixture
def _two_subjects(learn):
    learn(*[("Knead it", "bread yeast flour")] * 12, *[("Compile it", "rust cargo crates")] * 8)


def tags(embedded, title, method):
    return {each.tag for each in embedded.suggest(title, method=method, k=3)}


@pytest.mark.parametrize("model", ["lsi", "lda"])
def test_topics_are_learnt_from_tags_and_asked_with_the_title(embedded, _two_subjects, model):
    assert tags(embedded, "A crate", f"{model}:topics=2") == {"rust", "cargo", "crates"}
    assert tags(embedded, "Yeast", f"{model}:topics=2") == {"bread", "yeast", "flour"}
    assert tags(embedded, "Knead", f"{model}:topics=2") == {
        "bread",
        "yeast",
        "flour",
    }  # the commoner


@pytest.mark.parametrize("model", ["lsi", "lda"])
def test_title_words_may_shape_topics_but_are_not_offered(embedded, _two_subjects, model):
    method = f"{model}:topics=2,learn=posts,pick=mixture"
    assert tags(embedded, "Knead", method) == {"bread", "yeast", "flour"}


def test_lda_does_not_favour_the_last_documents():
    bags = [[(0, 1)]] * 6_000 + [[(1, 1)]] * 6_000
    assert topics.train_lda(bags, 2, 1).weights[0] == approx([0.5, 0.5], abs=0.03)


def test_many_lda_topics_do_not_underflow(embedded, _two_subjects):
    assert tags(embedded, "A crate", "lda:topics=300,pick=mixture") == {"rust", "cargo", "crates"}
    assert tags(embedded, "Yeast", "lda:topics=300,pick=mixture") == {"bread", "yeast", "flour"}


def test_an_outside_corpus(embedded, _two_subjects, tmp_path, monkeypatch):
    method = "lda:topics=2,learn=corpus"
    with pytest.raises(InputError, match="Name it in TAGREC_CORPUS"):
        tags(embedded, "Rye", method)
    corpus = tmp_path / "corpus.txt.gz"
    monkeypatch.setenv("TAGREC_CORPUS", str(corpus))
    with pytest.raises(InputError, match="TAGREC_CORPUS: No such file"):
        tags(embedded, "Rye", method)
    corpus.write_bytes(gzip.compress(b"The rye in breads and ovens\n\nStars, moons, comets\n" * 9))
    found = embedded.suggest("Rye", method=method, k=3)
    assert {each.tag: each.new for each in found} == {"rye": True, "bread": False, "ovens": True}


def test_a_model_follows_growth(embedded, learn, _two_subjects):
    assert tags(embedded, "Moon", "lsi:topics=3").isdisjoint({"moon", "stars", "comet"})
    learn(*[("", "moon stars comet")] * 6)
    assert tags(embedded, "Moon", "lsi:topics=3") == {"moon", "stars", "comet"}
