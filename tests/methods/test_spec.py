import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import methods
from tagrec.errors import InputError, LimitError, NotFoundError, TagrecError


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" TFIDF ", "tfidf"),
        ("ntfidf: alpha = .40", "ntfidf:alpha=0.4"),
        ("ntfidf:alpha=0.000001", "ntfidf:alpha=0.000001"),
        ("lipczak:title-to-title, popularity", "lipczak:popularity,title-to-title"),
        ("combsum:harenslak tfidf", "combsum:harenslak+tfidf"),
        ("combsum:lda:topics=5,pick=mixture + tfidf", "combsum:lda:pick=mixture,topics=5+tfidf"),
        ("linear:1.0*popular+.25*tfidf", "linear:1*popular+0.25*tfidf"),
    ],
)
def test_a_choice_has_one_name(typed, name):
    assert methods.create(typed).name == methods.create(name).name == name


@pytest.mark.parametrize(
    ("typed", "error", "message"),
    [
        ("tf-idf", NotFoundError, "no method 'tf-idf'"),
        ("harenslak+tfidf", InputError, "combsum:harenslak\\+tfidf"),
        ("combsum:tfidf+nothing", NotFoundError, "no method 'nothing'"),
        ("tfidf:alpha=1", InputError, "It takes none"),
        ("lda:corpus=texts.txt", InputError, "It takes: topics, pick, learn"),
        ("lda:learn=texts.txt", InputError, "one of: tags, posts, corpus"),
        ("lda:topics=501", InputError, "a whole number from 2 to 500"),
        ("lda:topics=2.5", InputError, "a whole number"),
        ("ntfidf:alpha=nan", InputError, "a number from 0 to 1"),
        ("ntfidf:alpha=0,alpha=1", InputError, "twice"),
        ("lipczak:popularity=no", InputError, "takes no value"),
        ("combsum:tfidf", InputError, "2 to 6 methods"),
        ("combsum:" + "+".join(["tfidf"] * 7), InputError, "2 to 6 methods"),
        ("combsum:linear+tfidf", InputError, "cannot be a fusion"),
        ("combsum:0.5*tfidf+popular", InputError, "Only linear"),
        ("linear:0.5*tfidf+popular", InputError, "every member"),
        ("linear:2*tfidf+1*popular", InputError, "from 0 to 1"),
        ("x" * 201, LimitError, "200 characters"),
    ],
)
def test_a_wrong_choice_says_what_is_wrong(typed, error, message):
    with pytest.raises(error, match=message):
        methods.create(typed)


PIECES = ["linear", "combsum", "ntfidf", "lipczak", "alpha", "popularity", *":,=+* .015"]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_string_is_a_method_or_a_clear_error(typed):
    try:
        name = methods.create(typed).name
    except TagrecError as error:
        assert "\n" not in str(error)
    else:
        assert methods.create(name).name == name


def test_only_so_many_fits_are_stored(embedded, learn):
    learn(("Rye", "bread"))
    for method in ["harenslak", *(f"mrosek-graph:filter=0.{n}" for n in range(10, 40))]:
        embedded.suggest("Rye", method=method)
    fits = {name for name in embedded.state.settings if name.startswith("fitted:")}
    assert len(fits) == 1 + 24
    assert fits > {"fitted:harenslak", "fitted:mrosek-graph:filter=0.39"}
