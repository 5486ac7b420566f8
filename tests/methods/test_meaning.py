import subprocess
import sys
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagrec
from tagrec.demo import demo_posts
from tagrec.methods import ranker
from tagrec.methods.base import Request
from tagrec.methods.parts import mirror
from tagrec.methods.ranker.meaning import tags as tag_vectors
from tagrec.methods.ranker.meaning import word_vectors
from tagrec.methods.ranker.meaning.index import MeaningIndex
from tagrec.methods.ranker.meaning.posts import PostVectors
from tagrec.methods.ranker.meaning.texts import name_of
from tagrec.methods.ranker.meaning.word_vectors import WordVectors
from tagrec.methods.semantic.encoder import ENGLISH_MODEL, Encoder

TAGGED = [post for post in demo_posts() if post.tags]
LIST = ["astronomy", "cycling", "dogs", "gardening", "money", "programming", "travel", "music"]


def scores(suggestions):
    return {each.tag: each.score for each in suggestions}


@pytest.mark.parametrize(
    ("title", "tag", "word"),
    [
        ("Training a puppy", "dogs", "puppy"),
        ("Tuning my guitar", "music", "guitar"),
        ("Buying a first telescope", "astronomy", "telescope"),
    ],
)
def test_a_list_of_tags_is_enough_to_start_from(recommender, title, tag, word):
    recommender.vocabulary.load(LIST)
    best, *others = recommender.suggest(title, explain=True)
    assert (best.tag, best.new) == (tag, False)
    assert best.reasons[0].text == f"“{word}” is close to this tag in meaning"
    assert len(others) < 3
    assert recommender.suggest("zzqqxx") == []


def test_posts_add_to_what_the_list_gives(embedded):
    embedded.vocabulary.load(LIST)
    found = [scores(embedded.suggest("Notes on Zorblax", k=8))["music"]]
    for number in range(3):
        embedded.learn([{"title": f"Zorblax live, part {number}", "tags": ["music"]}])
        found.append(scores(embedded.suggest("Notes on Zorblax", k=8))["music"])
    assert min(found[1:]) > 5 * found[0]


def test_a_vocabulary_too_large_for_meaning_is_matched_by_name(embedded, monkeypatch):
    monkeypatch.setattr(tag_vectors, "MOST_SUBJECTS", 3)
    embedded.vocabulary.load(LIST)
    assert [each.tag for each in embedded.suggest("Gardening for puppies", new_tags=False)] == [
        "gardening"
    ]


def test_a_large_collection_needs_no_vectors(embedded, monkeypatch):
    embedded.learn(TAGGED[:70])
    assert embedded.setting("fitted:ranker")["model"]["net"] == "small"
    monkeypatch.setattr(ranker, "MOST_POSTS_WITH_MEANING", 100)
    monkeypatch.setattr(MeaningIndex, "nearness", None)
    embedded.learn(TAGGED, fit=False)
    assert embedded.suggest("A sourdough starter")[0].tag in ("sourdough", "bread", "baking")
    embedded.fit()
    assert embedded.setting("fitted:ranker")["model"]["net"] == "plain"


@pytest.mark.parametrize("method", ["ranker", "semantic"])
def test_an_edit_or_a_forget_takes_just_that_post_out_of_the_index(
    recommender, monkeypatch, method
):
    monkeypatch.setattr(mirror, "_FEW_POSTS", 2)
    recommender.learn(TAGGED[:50])
    recommender.suggest("Rye", method=method)
    added, add = [], MeaningIndex.add
    monkeypatch.setattr(MeaningIndex, "add", lambda i, posts: added.extend(posts) or add(i, posts))
    edited = replace(TAGGED[7], title="Rye crackers", tags=("snacks",))
    recommender.learn([edited])
    recommender.forget([TAGGED[number].id for number in (0, 20, 21, 49)])
    found = recommender.suggest("Rye crispbread", k=8, method=method)
    assert added == [edited]
    with tagrec.open(recommender.store.address) as afresh:
        assert afresh.suggest("Rye crispbread", k=8, method=method) == found


def test_the_index_follows_a_tags_spelling_and_the_vocabulary(recommender):
    def is_as_if_opened_afresh():
        with tagrec.open(recommender.store.address) as afresh:
            return afresh.suggest("A puppy", k=8) == recommender.suggest("A puppy", k=8)

    recommender.learn([*TAGGED[:9], {"id": "first", "title": "Sit", "tags": ["dogtraining"]}])
    assert is_as_if_opened_afresh()
    recommender.learn({"id": word, "title": word, "tags": ["DogTraining"]} for word in ("Go", "Up"))
    assert is_as_if_opened_afresh()
    recommender.forget(["Go", "Up"])
    assert is_as_if_opened_afresh()
    recommender.vocabulary.load(LIST)
    assert is_as_if_opened_afresh()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.permutations(range(6)), st.integers(0, 6))
def test_the_sums_are_those_of_the_posts_that_are_left(order, removed):
    vectors = np.random.default_rng(0).integers(-999, 999, (6, 4)).astype(np.float32)

    def index_of(numbers):
        index = PostVectors(4)
        for number in numbers:
            index.add([str(number)], vectors[[number]], [[number % 2, 2 + number % 3]])
        return index

    index, right = index_of(range(6)), index_of(order[removed:])
    index.remove(map(str, order[:removed]))
    assert (index.tag_posts, index.products.tolist()) == (right.tag_posts, right.products.tolist())
    assert all((index.tag_sums[tag] == sums).all() for tag, sums in right.tag_sums.items())
    for post_id, row in right.rows.items():
        assert index.tags[index.rows[post_id]] == right.tags[row]
        assert (index.vectors[index.rows[post_id]] == right.vectors[row]).all()


@pytest.mark.parametrize(
    ("tag", "name"),
    [("MachineLearning", "machine learning"), ("web_design", "web design"), ("iOS", "ios")],
)
def test_a_tags_name_is_read_as_words(tag, name):
    assert name_of(tag) == name


def test_a_text_with_no_known_script_has_a_vector_of_zeros():
    vectors = WordVectors().of(["", "rye", "?!", "хлеб", "ເຂົ້າຈີ່"])
    assert vectors.any(1).tolist() == [False, True, False, True, False]


def test_long_words_do_not_pile_up_in_memory(monkeypatch):
    monkeypatch.setattr(word_vectors, "_MOST_LETTERS", 2_000)
    vectors = WordVectors()
    rye = vectors.of(["rye"], remember=False)
    for number in range(20):
        vectors.of([f"{number}{'x' * 1_000}"], remember=False)
    assert sum(map(len, vectors._of_words)) < 4_000
    assert (vectors.of(["rye"], remember=False) == rye).all()


def test_a_methods_index_is_freed_with_it_and_waits_for_no_collector(embedded):
    embedded.learn(TAGGED[:5])
    method = ranker.Ranker()
    method.name = "ranker"
    embedded.store.read(lambda view: method.suggest(view, TAGGED[:1], Request()))
    alive = weakref.ref(method)
    method = None
    assert alive() is None


def test_the_vectors_leave_the_programs_logging_alone():
    lines = (
        "import logging, tagrec; tags = tagrec.open(':memory:'); tags.vocabulary.load(['dogs']);"
        " print(tags.suggest('A puppy')[0].tag, logging.root.handlers)"
    )
    assert subprocess.check_output([sys.executable, "-c", lines], text=True).strip() == "dogs []"


def test_semantic_finds_a_tag_by_meaning_and_keeps_its_vectors(embedded, monkeypatch):
    embedded.learn(TAGGED)
    embedded.vocabulary.load([*LIST, "bread"])
    question = "Baguettes, brioche, ciabatta"
    found = embedded.suggest(question, k=3, method="semantic", new_tags=False)
    assert "bread" in scores(found)

    encoder, encoded = Encoder(ENGLISH_MODEL), []
    encode = encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda texts: encoded.extend(texts) or encode(texts))
    with tagrec.open(embedded.store.address) as reopened:
        assert reopened.suggest(question, k=3, method="semantic", new_tags=False) == found
    assert {*encoded} <= {"", question}


def test_semantic_reads_other_languages_with_a_multilingual_model(embedded):
    titles = {
        "tiere": ["Der Hund und die Katze", "Futter für das Pferd"],
        "essen": ["Wie man Brot backt", "Eine Suppe mit Linsen"],
        "reisen": ["Mit der Bahn nach Rom", "Ein Hotel im Gebirge"],
    }
    embedded.learn({"title": title, "tags": [tag]} for tag in titles for title in titles[tag])
    assert embedded.status()["language"] == "german"
    asked = ["Welpen erziehen", "Kuchenrezepte", "Urlaubsflüge buchen"]
    found = embedded.suggest_many(asked, k=1, method="semantic", new_tags=False)
    assert [best.tag for (best,) in found] == [*titles]
