import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagrec import limits
from tagrec.analysis.kinds import KIND_MASK, Kind
from tagrec.analysis.long_texts import passed_over
from tagrec.analysis.term_arrays import Terms
from tagrec.analysis.terms import analyser_for, few_enough
from tagrec.post import Post


def prose(words, seed=0):
    """Made-up words, a few of them common and most of them rare."""
    draw = random.Random(seed)
    return " ".join(f"w{int(3_000 ** draw.random())}x" for _ in range(words))


@pytest.mark.parametrize("method", ["ranker", "quick"])
def test_documents_that_share_a_long_opening_are_told_apart(embedded, method):
    opening = prose(5_000)
    bodies = {"plumber": "meter reading for sewage", "grid": "kilowatt hours at the night tariff"}
    embedded.learn(
        {"title": f"Scan {n}", "text": f"{opening} {body}", "tags": [tag]}
        for n in range(4)
        for tag, body in bodies.items()
    )
    for tag, body in bodies.items():
        found = embedded.suggest("Scan", text=f"{opening} {body}", k=1, method=method)
        assert found[0].tag == tag


@pytest.mark.parametrize("method", ["ranker", "quick"])
def test_a_reason_names_the_right_word_of_a_long_text(embedded, method):
    embedded.learn([{"text": "sewage", "tags": ["plumber"]}, {"text": "volts", "tags": ["grid"]}])
    (best,) = embedded.suggest(text=f"{prose(3_000)} sewage", k=1, method=method, explain=True)
    assert (best.tag, best.reasons[0].path[0].source) == ("plumber", "sewage")


def test_a_name_counts_wherever_it_stands_and_by_how_often(embedded):
    names = ["solar power", "tides", "geology"]
    embedded.learn({"text": f"{prose(900, n)} {t}", "tags": [t]} for n, t in enumerate(names * 2))

    def score(mentions):
        parts = mentions + 1
        text = " solar power ".join(prose(6_000 // parts, 10 + n) for n in range(parts))
        found = embedded.suggest(text=text, k=3, new_tags=False, explain=mentions == 12)
        return next(each for each in found if each.tag == "solar power")

    assert score(0).score < score(1).score < score(12).score
    assert any("names it: “solar power”" in reason.text for reason in score(12).reasons)


def test_a_long_text_counts_a_bounded_number_of_words():
    terms = Terms.unpack(analyser_for("{}").counted([Post(text=prose(20_000), tags=("a",))]))
    assert (terms.ids & KIND_MASK == Kind.TEXT_WORD).sum() == limits.COUNTED_TEXT_WORDS


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 2_000), min_size=1, max_size=4), st.integers(0, 99))
def test_the_words_counted_depend_on_the_text_alone(lengths, seed):
    texts = [np.random.default_rng([seed, n]).zipf(1.2, n) for n in lengths]
    together = passed_over(np.concatenate(texts), np.cumsum([0, *lengths]))
    apart = [passed_over(text, np.array([0, len(text)])) for text in texts]
    assert together.tolist() == np.concatenate(apart).tolist()
    for text, is_passed_over in zip(texts, apart, strict=True):
        counted = {*text[~is_passed_over]}
        assert len(counted) == min(len({*text}), limits.COUNTED_TEXT_WORDS)
        assert counted.isdisjoint(text[is_passed_over])


def test_long_texts_are_read_a_few_at_a_time():
    posts = [Post(text="x" * 400_000)] * 7 + [Post(title="Short")] * 5
    assert [len(some) for some in few_enough(posts, 4)] == [3, 3, 4, 2]
