"""The library's rules for ids, imports and settings. tests/graph/ holds both stores to them."""

import pytest

from tagrec.errors import EmptyStoreError, InputError

RYE = {"title": "Rye loaf", "url": "https://bakery.example/rye", "tags": ["bread"]}


def tags(recommender):
    return [post.tags for post in recommender.posts()]


def test_an_empty_store_says_what_to_do(embedded):
    embedded.learn([{"title": "Untagged"}])
    with pytest.raises(EmptyStoreError, match="tagrec learn"):
        embedded.suggest("Rye")


def test_a_post_without_an_id_is_known_by_its_address(embedded):
    embedded.learn([RYE])
    learnt = embedded.learn([{**RYE, "title": "Rye", "tags": ["baking"]}, {**RYE, "user": "ann"}])
    assert (learnt.added, learnt.replaced) == (1, 1)
    assert tags(embedded) == [("baking",), ("bread",)]


def test_one_bad_post_changes_nothing(embedded):
    with pytest.raises(InputError):
        embedded.learn([RYE, {"tags": "bread"}])
    assert embedded.status()["posts"] == 0


def test_tags_come_back_in_their_usual_spelling(embedded):
    spellings = ["jquery", "jQuery", "jQuery"]
    embedded.learn({"id": n, "title": "Plugins", "tags": [tag]} for n, tag in enumerate(spellings))
    assert embedded.suggest("plugins")[0].tag == "jQuery"
    embedded.forget(["1", "2"])
    assert embedded.suggest("plugins")[0].tag == "jquery"


def test_the_language_follows_the_collection_until_it_is_set(embedded):
    embedded.learn([{"title": "The art of rye", "tags": ["bread"]}])
    embedded.learn({"title": f"Talossa ja pihalla {n}", "tags": ["koti"]} for n in range(4))
    assert embedded.status()["language"] == "finnish"
    assert "talosta" in embedded.suggest("talosta", explain=True)[0].reasons[0].text
    embedded.use_text_settings(language="german")
    embedded.learn({"title": f"How to {n}", "tags": ["howto"]} for n in range(20))
    assert embedded.status()["language"] == "german"
    embedded.forget(embedded.ids())
    assert embedded.status()["edges"] == 0


@pytest.mark.parametrize(("german_posts", "language"), [(560, "english"), (900, "german")])
def test_a_large_collection_changes_language_only_on_a_clear_vote(embedded, german_posts, language):
    for title, number in [("The art of rye", 500), ("Das Brot und die Butter", german_posts)]:
        posts = ({"title": f"{title} {n}", "tags": ["bread"]} for n in range(number))
        embedded.learn(posts, fit=False)
    assert embedded.status()["language"] == language


def test_a_batch_does_not_read_the_posts_own_tags(embedded):
    embedded.learn([RYE])
    (plain,), (hinted,) = (embedded.suggest_many([RYE], k=1, chosen=c) for c in (False, True))
    assert [each.tag for each in plain] == ["bread"]
    assert "bread" not in [each.tag for each in hinted]
