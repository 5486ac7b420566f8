import pytest

from tagrec import Post
from tagrec.errors import NotFoundError
from tagrec.explore import lacking

WHOLE = [
    Post(f"{word}{number}", f"{word} notes", tags)
    for number in range(10)
    for word, tags in [("Sourdough", ("bread", "baking")), ("Rebasing", ("git",))]
]
THIN = Post("thin", "Sourdough notes", ("baking",))


@pytest.fixture
def collection(embedded):
    embedded.learn([THIN, *WHOLE])
    return embedded


def test_a_post_that_lacks_what_its_like_have_is_found_until_that_is_declined(collection):
    assert lacking.look_through(collection) == ([(THIN, ["bread"], [])], 21, None)
    lacking.decline(collection, {"thin": ["Bread"]})
    collection.change({"id": "thin"}, lambda post: post.with_tags(("baking", "mine")))
    assert lacking.look_through(collection).lacking == []
    lacking.decline(collection, {"thin": []}, again=["bread"])
    assert [each.tags for each in lacking.look_through(collection).lacking] == [["bread"]]
    with pytest.raises(NotFoundError):
        lacking.decline(collection, {"nobody": ["bread"]})


@pytest.mark.parametrize(("limit", "value"), [("_POSTS_AT_ONCE", 7), ("_TEXT_AT_ONCE", 1)])
def test_pages_look_at_every_post_once(collection, monkeypatch, limit, value):
    collection.learn([Post("long", "Rebasing", ("git",), "A long text")])
    monkeypatch.setattr(lacking, limit, value)
    pages = [lacking.look_through(collection)]
    while pages[-1].following:
        pages.append(lacking.look_through(collection, pages[-1].following))
    assert len(pages) > 1
    assert sum(page.examined for page in pages) == 22
    assert [each.post for page in pages for each in page.lacking] == [THIN]
