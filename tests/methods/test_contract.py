"""What every registered method promises, on both stores."""

import json
from dataclasses import replace

import pytest

import tagrec
from tagrec import methods
from tagrec.demo import demo_posts
from tagrec.errors import EmptyStoreError
from tagrec.post import Post, fold

CHOICES = [
    *(method["name"] for method in methods.describe()),
    "lipczak:title-to-title,popularity",
    "lda:topics=5,learn=posts,pick=mixture",
    "stacking:lsi+mrosek-graph+quick",
]
POSTS = [
    replace(post, user=f"user {number % 7}", resource=f"thing {number % 40}")
    for number, post in enumerate(demo_posts()[:130])
]
LEARNT, ASKED = POSTS[:120], [replace(post, tags=()) for post in POSTS[120:]]
ODD = [Post(), Post(title="Zxqv wqzx", user="nobody", url="x:"), Post(title="} ' MATCH (n) //")]


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    with tagrec.open(tmp_path_factory.mktemp("contract") / "store.db") as opened:
        opened.learn(LEARNT)
        yield opened


def test_both_stores_give_the_same_answers_and_reasons(collection, neo4j_address):
    with tagrec.open(neo4j_address) as neo4j:
        neo4j.learn(LEARNT)
        for method in CHOICES:
            for posts, k, explain in ((ASKED + ODD, 5, False), (ASKED[:1], 1, True)):
                ours, theirs = (
                    store.suggest_many(posts, k=k, method=method, explain=explain)
                    for store in (collection, neo4j)
                )
                assert ours == theirs, method


@pytest.mark.parametrize("method", CHOICES)
def test_answers_are_ordered_and_the_same_alone_as_in_a_batch(collection, method):
    answers = collection.suggest_many(ASKED + ODD, k=4, method=method)
    known = {fold(tag) for post in LEARNT for tag in post.tags}
    assert any(answers)
    for post, answer in zip(ASKED + ODD, answers, strict=True):
        assert collection.suggest_many([post], k=4, method=method) == [answer]
        scores = [each.score for each in answer]
        assert scores == sorted(scores, reverse=True)
        assert all(0 <= score <= 1 for score in scores)
        assert len({fold(each.tag) for each in answer}) == len(answer) <= 4
        assert all(each.tag and each.new == (fold(each.tag) not in known) for each in answer)


@pytest.mark.parametrize("method", CHOICES)
def test_the_request_is_honoured(collection, method):
    def tags(post, **options):
        (answer,) = collection.suggest_many([post], method=method, chosen=True, **options)
        return [each.tag for each in answer]

    post = max(ASKED, key=lambda post: len(tags(post, k=3)))
    first, second, *_ = tags(post, k=3)
    collection.never_suggest(add=[first.upper()])
    try:
        left = tags(replace(post, tags=(second.upper(),)), k=200)
    finally:
        collection.never_suggest(remove=[first])
    assert left and not {first, second} & {*left}
    for answer in collection.suggest_many(ASKED + ODD, k=20, method=method, new_tags=False):
        assert not any(each.new for each in answer)


@pytest.mark.parametrize("method", CHOICES)
def test_no_variant_of_a_chosen_tag_is_offered(learn, embedded, method):
    learn(*[("Libraries for web design", "libraries library web-design c++ code")] * 3)
    question = {"title": "Libraries for web design in C++ code", "method": method, "k": 20}
    offered = {each.tag for each in embedded.suggest(**question, tags=["other"])}
    left = {each.tag for each in embedded.suggest(**question, tags=["Library", "webdesign", "c"])}
    variants = {"libraries", "library", "web-design", "web design", "webdesign"}
    assert offered & variants and not left & variants
    assert left & {"c++", "code"} == offered & {"c++", "code"}


@pytest.mark.parametrize("method", CHOICES)
def test_explaining_changes_no_answer(collection, method):
    plain = collection.suggest_many(ASKED, k=3, method=method)
    explained = collection.suggest_many(ASKED, k=3, method=method, explain=True)
    for before, answer in zip(plain, explained, strict=True):
        assert [each[:3] for each in answer] == [each[:3] for each in before]
        for each in answer:
            assert each.reasons, each.tag
            for step in (step for reason in each.reasons for step in reason.path):
                assert step.source and step.target and 0 < step.weight <= step.count
            json.dumps(each.to_json())


@pytest.mark.parametrize("method", CHOICES)
def test_no_posts_and_one_post(embedded, method):
    with pytest.raises(EmptyStoreError):
        embedded.suggest("Rye", method=method)
    embedded.learn([{"title": "Rye", "tags": ["rye"]}])
    assert embedded.suggest_many([], method=method) == []
    assert [each.tag for each in embedded.suggest("Rye", k=1, method=method)] == ["rye"]


@pytest.mark.parametrize("method", CHOICES)
def test_a_fit_holds_no_tag(collection, method):
    collection.fit(method)
    stored = json.dumps(collection.setting(f"fitted:{methods.create(method).name}"))
    assert not [tag for tag in ("sourdough", "python", "recipes", "travel") if tag in stored]


@pytest.mark.parametrize("method", ["lsi", "lda:topics=2", "mrosek-group2", "mrosek-graph"])
@pytest.mark.parametrize("retag", [False, True])
def test_what_another_process_removes_leaves_the_models_in_memory(embedded, method, retag):
    shared = {"title": "Rye", "user": "ann", "resource": "loaf"}
    embedded.learn([{**shared, "id": str(n), "tags": ["rye"]} for n in range(9)], fit=False)
    embedded.learn([{**shared, "id": "it", "user": "bob", "tags": ["rye", "secret"]}], fit=False)
    assert "secret" in [each.tag for each in embedded.suggest(**shared, method=method)]
    with tagrec.open(embedded.store.address) as other:
        if not retag:
            other.forget("it")
        other.learn([{"id": "it" if retag else "next", "tags": ["rye"]}], fit=False)
    assert [each.tag for each in embedded.suggest(**shared, method=method)] == ["rye"]
