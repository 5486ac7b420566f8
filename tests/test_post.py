from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import limits
from tagrec.errors import InputError, LimitError
from tagrec.post import Post, fold


def test_tags_match_ignoring_case_and_unicode_form():
    post = Post.from_json(
        {"tags": ["Café", "CAFE\u0301", " rye  bread ", "", "c", "c++", "C#", 404]}
    )
    assert post.tags == ("Café", "rye bread", "c", "c++", "C#", "404")


@given(st.text())
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


@pytest.mark.parametrize(
    "time", ["2024-05-31T09:30:00Z", "2024-05-31 11:30+02:00", "2024-05-31T09:30", 1717147800]
)
def test_times_become_utc(time):
    assert Post.from_json({"time": time}).time == datetime(2024, 5, 31, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "fields",
    [[], {"tags": "a b"}, {"tags": [["a"]]}, {"title": {}}, {"time": "soon"}, {"time": 1e30}],
)
def test_a_wrong_field_is_named(fields):
    with pytest.raises(InputError, match="post"):
        Post.from_json(fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "a" * (limits.TITLE_LENGTH + 1)},
        {"tags": ["a" * (limits.TAG_LENGTH + 1)]},
        {"tags": [*range(limits.TAGS_PER_POST + 1)]},
    ],
)
def test_the_limit_is_stated(fields):
    with pytest.raises(LimitError, match="the limit is"):
        Post.from_json(fields)


@given(
    st.fixed_dictionaries(
        {},
        optional={
            **dict.fromkeys(
                ["id", "title", "text", "url", "user"], st.text(st.characters(), max_size=9)
            ),
            "tags": st.lists(st.text(max_size=9)),
            "time": st.datetimes(),
        },
    )
)
def test_a_post_reads_back_the_same(fields):
    post = Post.from_json(fields)
    assert Post.loads(post.dumps()) == Post.from_json(post.to_json()) == post
