import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import Post
from tagrec.collection.history import Kept, Origin, Step
from tagrec.collection.identity import is_same, lookups_of, page_of
from tagrec.collection.ledger import record_of
from tagrec.formats import IdScope

RYE = "https://bakery.example/rye"
posts = st.fixed_dictionaries(
    {
        "id": st.just("p"),
        "title": st.sampled_from(["", "Rye", "Spelt"]),
        "text": st.sampled_from(["", "Sour", "<p>Sour</p>"]),
        "tags": st.lists(st.sampled_from(["bread", "Rye"])),
        "url": st.sampled_from(["", RYE, f"{RYE}/#top", "https://doi.org/10.1000/A"]),
        "resource": st.sampled_from(["", "rye", "10.1000/a"]),
        "time": st.sampled_from([None, "2024-01-01", "2024-01-02T03:04:05.6Z"]),
    }
).map(Post.from_json)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (RYE, "HTTPS://Bakery.Example:443/rye/"),
        (RYE, f"{RYE}?utm_source=mail&fbclid=1#crumb-2"),
        (RYE, f"{RYE}#:~:text=a%20loaf"),
        (f"{RYE}?size=2", f"{RYE}/?utm_medium=x&size=2"),
        ("https://doi.org/10.1000/AB%2Fc", "http://dx.doi.org/10.1000/ab/C"),
    ],
)
def test_these_are_one_page(one, other):
    assert is_same(Post(title="One", url=one), Post(title="Other", url=other))


@pytest.mark.parametrize(
    "other",
    [
        "https://bakery.example/Rye",
        "https://shop.bakery.example/rye",
        "https://bakery.example:8443/rye",
        f"{RYE}?page=2",
        f"{RYE}?utmost=1",
        f"{RYE}#/recipes",
        f"{RYE}#!recipes",
        f"{RYE}#gid=2",
    ],
)
def test_these_are_other_pages(other):
    assert not is_same(Post(title="Rye", url=RYE), Post(title="Rye", url=other))


def test_a_doi_is_the_same_as_a_resource_and_as_a_url_but_not_for_another_user():
    paper = Post(resource="doi:10.1000/abc", url="https://publisher.example/abc")
    assert is_same(paper, Post(url="https://doi.org/10.1000/ABC"))
    assert not is_same(paper, Post(url="https://doi.org/10.1000/abc", user="u2"))


@given(url=st.text("aA:/?#&=.", max_size=12).map("https://{}".format))
def test_a_page_is_its_own_page(url):
    assert page_of(page_of(url)) == page_of(url)


@given(one=posts, other=posts)
def test_posts_that_are_the_same_can_find_each_other(one, other):
    assert is_same(one, other) == is_same(other, one)
    if is_same(one, other) and (one.title or one.text or one.url == other.url):
        assert {*lookups_of(one)} & {*lookups_of(other)}


@given(post=posts, said=posts, before=st.none() | posts, after=posts)
def test_a_history_reads_back_whatever_the_post_has_become(post, said, before, after):
    origins = (Origin("s", "a.md", "markdown", IdScope.NOTE, "", "", said), Origin.by_hand(after))
    kept = Kept(post, {"topic": 1}, origins, (Step("r", before, after, origins[:1], True),), 7)
    assert Kept.of(record_of(kept)) == kept


def test_a_link_stored_with_html_shares_a_look_up_with_its_plain_copy():
    link, copy = Post(title="Rye", text="<p>Sour</p>", url=RYE), Post(title="Rye", text="Sour")
    assert is_same(link, copy)
    assert {*lookups_of(link)} & {*lookups_of(copy)}
