"""Lipczak's recommenders and Harenslak's extensions, with values worked by hand."""

import pytest
from pytest import approx

from tagrec import methods
from tagrec.analysis.kinds import Kind, as_kind
from tagrec.demo import demo_posts
from tagrec.methods.lipczak import related_words
from tagrec.methods.parts import sources
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.tuning import Tuning
from tagrec.post import Post
from tagrec.suggestion import Step


@pytest.fixture
def _bakery(learn):
    learn(*[("The rye loaf", "rye bread")] * 3, ("Rye whisky", "drink"))
    learn(*[("Loaf tins", "bread")] * 2, ("Loaf", "loaf bread"))


def words(embedded, title, find):
    def work(view):
        found = find(Questions(view, [Post(title=title)]))
        names = view.names(as_kind(found.nodes, Kind.WORD).tolist())
        return dict(zip(names, found.values.tolist(), strict=True))

    return embedded.store.read(work)


def title_scores(embedded, method, title, coefficient=0.5):
    tuning = Tuning({"title": coefficient})
    return words(embedded, title, lambda q: methods.create(method).read_title(q, tuning).words)


def test_the_title_score(embedded, learn, _bakery):
    learn(*[("Guide", "howto")] * 50)
    found = title_scores(embedded, "lipczak-content", "A guide: rye loaf, with whisky")
    assert found == approx({"rye": 3 / 4, "loaf": 1 / 6, "whisky": 0.05})


def test_the_popularity_multiplier_is_scaled_back_to_1(embedded, _bakery):
    found = title_scores(embedded, "lipczak-content:popularity", "Rye loaf")
    # rye: 3/4 (1 + 3/6) = 9/8; loaf: 1/6 (1 + 1/6) = 7/36
    assert found == approx({"rye": 1, "loaf": 7 / 36 / (9 / 8)})


def test_title_to_title(embedded, _bakery):
    def find(questions):
        (edges,) = questions.follow(sources.stems(Kind.WORD_WORDS, questions.titles))
        return related_words(questions, edges)

    assert words(embedded, "Loaf", find) == approx({"loaf": 1, "rye": 3 / 6, "tins": 2 / 6})
    assert words(embedded, "Rye tins", find) == approx({"rye": 1, "tins": 1, "loaf": 1})
    merged = title_scores(embedded, "lipczak-content:title-to-title", "Rye", coefficient=0.8)
    assert merged == approx({"rye": 1 - 0.2 * 0.8, "loaf": 0.2 * 3 / 4})


def test_lipczak_content_from_title_to_tags(raw_scores, _bakery):
    # TitleToTag, led by 0.8: rye 0.8, bread 0.8, drink 0.8 / 3. TagToTag, led by 0.2: bread 0.2.
    expected = {"bread": 1 - 0.2 * 0.8, "rye": 0.8, "drink": 0.8 / 3}
    assert raw_scores("lipczak-content", "Rye") == approx(expected)


def test_reasons_hold_the_edges_that_were_followed(embedded, _bakery):
    best = embedded.suggest("Ryes", method="harenslak", explain=True)[0]
    assert best.tag == "bread"
    assert {reason.path for reason in best.reasons} >= {
        (Step("TITLE_TO_TAG", "word", "ryes", "bread", 3, 4),),
        (
            Step("CLUE_TO_TAG", "name", "ryes", "rye", 3, 3),
            Step("TAG_TO_TAG", "tag", "rye", "bread", 3, 3),
        ),
        (
            Step("TITLE_TO_TITLE", "word", "ryes", "loaf", 3, 4),
            Step("TITLE_TO_TAG", "word", "loaf", "bread", 6, 6),
        ),
    }
    assert sum(reason.strength for reason in best.reasons) == approx(best.score)
    assert best.examples[0].title == "The rye loaf"


def test_the_url_recommender_feeds_tag_to_tag(raw_scores, learn):
    learn(*[("", "rye bread", {"url": f"https://example.org/rye/{n}"}) for n in range(3)])
    # Content leads with rye at 0.4 and related with bread at 0.6, so their ratio is 2/3. Every
    # post has both tags, so the multiplication keeps it, and each half of the last merge has 0.5.
    found = raw_scores("lipczak", url="https://example.net/rye")
    assert found == approx({"bread": 1 - 0.5**2, "rye": 1 - (1 - 0.5 * 2 / 3) ** 2})


def test_the_resource_is_multiplied_by_the_users_frequency_and_recency(raw_scores, learn):
    film = {"resource": "film", "user": "bob"}
    learn(("", "old new other", film), ("", "old new", film))
    learn(*[("", "old", {"user": "ann", "time": "2001-01-01"})] * 2)
    # A single date that far ahead would be taken for a stray one.
    learn(*[("", "new", {"user": user, "time": "2020-01-01"}) for user in ("ann", "cy")])
    # The user: frequency, led by 0.3, has old 0.3 and new 0.15; recency, led by 0.7, only new.
    new, old = 1 - 0.85 * 0.3, 0.3
    found = raw_scores("lipczak", resource="film", user="ann", time="2020-01-01")
    assert found == approx({"new": 0.75, "old": 1 - 0.5 * (1 - 0.5 * old / new), "other": 0.25})


def test_a_rare_title_word_may_become_a_tag(embedded, _bakery):
    found = embedded.suggest("The Pumpernickel", method="lipczak")
    assert [(each.tag, each.new) for each in found] == [("pumpernickel", True)]
    assert embedded.suggest("The Pumpernickel", method="lipczak", new_tags=False) == []


def test_a_tiny_collection_is_not_fitted(embedded, _bakery):
    embedded.fit("harenslak")
    assert embedded.setting("fitted:harenslak")["model"] is None


def test_the_stored_coefficients_are_the_ones_used(embedded):
    embedded.learn(demo_posts(), fit=False)
    before = embedded.suggest("Sourdough bread", method="harenslak")
    fitted = embedded.setting("fitted:harenslak")
    assert fitted["model"].keys() == {"title", "title-to-tag"}
    embedded.configure("fitted:harenslak", fitted | {"model": {"title-to-tag": 0.01}})
    assert embedded.suggest("Sourdough bread", method="harenslak") != before
