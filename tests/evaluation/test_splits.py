from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec import Post
from tagrec.errors import InputError
from tagrec.evaluation import splits


def post(name, day=None, tags="t", **fields):
    time = day and datetime(2024, 1, day, tzinfo=UTC)
    return Post(name, name, tuple(tags), time=time, **fields)


def ids(posts):
    return "".join(post.id for post in posts)


@given(st.integers(2, 6), st.integers(6, 40), st.integers(0, 99))
def test_folds_test_each_post_once_and_learn_all_the_others(folds, size, seed):
    posts = [post(str(number)) for number in range(size)]
    made = splits.k_fold(posts, folds, seed)
    assert Counter(each for split in made for each in split.test) == Counter(posts)
    assert {len(split.test) for split in made} <= {size // folds, size // folds + 1}
    for split in made:
        assert Counter([*split.train, *split.test]) == Counter(posts)


def test_the_seed_decides_the_folds():
    posts = [post(str(number)) for number in range(30)]
    assert splits.k_fold(posts, 3, 1) == splits.k_fold(posts, 3, 1) != splits.k_fold(posts, 3, 2)


def test_a_time_split_tests_the_latest_tagged_posts():
    posts = [post("a", 9), post("b", 2), post("c"), post("d", 9), post("e", 20, ""), post("f")]
    split = splits.by_time(posts, 0.4)
    assert (ids(split.train), ids(split.test)) == ("cfb", "ad")


def test_one_import_date_for_all_is_no_order_in_time():
    assert not splits.is_dated([post("a", 1), post("b", 1)])
    assert splits.is_dated([post("a", 1), post("b", 2), post("c")])


def test_a_bookmark_imported_twice_is_never_on_both_sides():
    originals = [post(name, url=f"https://example.org/{name}") for name in "abcdefgh"]
    posts = originals + [replace(each, id=each.id.upper()) for each in originals]
    for split in [*splits.k_fold(posts), splits.by_time(posts), splits.at_random(posts)]:
        assert split.train
        assert not {each.url for each in split.train} & {each.url for each in split.test}


def test_a_test_file_leaves_its_copies_out_but_not_others_with_the_same_id():
    train = [post("a"), post("b"), post("c"), post("d")]
    test = [replace(train[0], id="copy"), post("b", tags="u"), Post("c", "another", ("t",))]
    assert ids(splits.given(train, test).train) == "cd"


def test_post_core_prunes_until_nothing_is_rare():
    rows = ["u1x", "u2x", "v1xz", "v2X", "w1y", "w3y", "u4q"]
    posts = [post(row[:2], tags=row[2:], user=row[0], resource=row[1]) for row in rows]
    core = splits.post_core(posts, 2)
    assert [each.id + "".join(each.tags) for each in core] == ["u1x", "u2x", "v1x", "v2X"]
    assert splits.post_core(posts, 1) == posts
    assert splits.post_core(posts, 3) == []


def test_post_core_asks_nothing_of_a_missing_user_or_resource():
    assert ids(splits.post_core([post("a"), post("b"), post("c", tags="z")], 2)) == "ab"


@pytest.mark.parametrize(
    "divide",
    [
        lambda posts: splits.k_fold(posts, 4),
        lambda posts: splits.k_fold(posts, 1),
        lambda posts: splits.by_time(posts, 1),
        lambda posts: splits.by_time(posts[:1]),
        lambda posts: splits.replay(posts, step=0),
    ],
)
def test_impossible_splits_are_refused(divide):
    with pytest.raises(InputError):
        divide([post("a"), post("b"), post("c")])
