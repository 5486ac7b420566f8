"""Posts at and past the limits, however they are made."""

import random
import string
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tagrec import limits
from tagrec.errors import InputError
from tagrec.maintenance import check
from tagrec.post import Post


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "x" * (limits.TITLE_LENGTH + 1)},
        {"tags": tuple(map(str, range(limits.TAGS_PER_POST + 1)))},
        {"tags": "bread"},
        {"text": b"bytes"},
        {"time": "soon"},
    ],
    ids=lambda fields: next(iter(fields)),
)
def test_a_post_made_by_hand_meets_the_same_limits(embedded, fields):
    good = Post.from_json({"title": "Rye", "tags": ["bread"]})
    for post in (Post(**fields), replace(good, **fields)):
        with pytest.raises(InputError):
            embedded.learn([good, post])
        with pytest.raises(InputError):
            embedded.suggest_many([post])
    assert embedded.state.posts == 0


def test_a_post_made_by_hand_is_tidied(embedded):
    post = Post(7, "Cut \ud83d", [" Bread", "bread", ""], time=datetime(2024, 5, 31))
    embedded.learn([post])
    assert embedded.get("7") == Post(
        "7", "Cut ?", ("Bread",), time=datetime(2024, 5, 31, tzinfo=UTC)
    )
    assert embedded.learn([post]).unchanged == 1


@pytest.mark.parametrize("time", [datetime.min, datetime.max])
def test_the_first_and_last_moments_can_be_stored(recommender, time):
    recommender.learn([{"title": "Rye", "tags": ["bread"], "time": time}])
    assert next(recommender.posts()).time.year == time.year
    assert recommender.suggest("Rye", k=1, explain=True)[0].tag == "bread"


def test_an_id_that_is_not_text_is_one_clear_line(embedded):
    with pytest.raises(InputError, match="not valid text"):
        embedded.forget("\udcff")


def test_the_largest_post_makes_a_bounded_graph(embedded):
    chance = random.Random(0)

    def words(length, each):
        letters = "".join(chance.choices(string.ascii_lowercase, k=min(length, 20_000)))
        some = " ".join(letters[start : start + each] for start in range(0, len(letters), each))
        return (some * (length // len(some) + 1))[:length]

    largest = {
        "id": "largest",
        "title": words(limits.TITLE_LENGTH, 12),
        "text": words(limits.TEXT_LENGTH, 12),
        "url": "https://example.org/" + words(limits.URL_LENGTH - 20, 12).replace(" ", "/"),
        "tags": [words(limits.TAG_LENGTH, 42) for _ in range(limits.TAGS_PER_POST)],
        "user": "one",
        "time": "2024-05-31",
    }
    embedded.learn([largest])
    assert 600_000 < embedded.status()["edges"] < 700_000
    assert check.faults(embedded.store) == {}
    assert len(embedded.suggest(largest["title"], text=largest["text"], k=5)) == 5
    embedded.forget("largest")
    assert embedded.status()["edges"] == 0


@pytest.mark.usefixtures("as_if_large")  # By its meaning, the post might be near some of these.
@pytest.mark.parametrize("years_later", [1, 80])
def test_one_misdated_post_enters_no_undated_answer(embedded, posts, years_later):
    def days_ago(days):
        return (datetime.now(UTC) - timedelta(days=days)).isoformat()

    embedded.learn(post.to_json() | {"time": days_ago(500 + n)} for n, post in enumerate(posts))
    embedded.learn([{"title": "Zq", "tags": ["stray"], "time": days_ago(500 - 365 * years_later)}])
    answers = embedded.suggest_many([{"title": post.title[:6]} for post in posts], k=5)
    assert "stray" not in {suggestion.tag for answer in answers for suggestion in answer}
