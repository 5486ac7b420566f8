import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tagrec import Post
from tagrec.evaluation import check_up, checkup, quick

TOPICS = {"sourdough": "bread", "telescope": "astronomy", "violin": "music", "tulip": "garden"}
POSTS = [
    Post(
        f"{word}{n}",
        f"{word} note{n}",
        (tag,),
        time=datetime(2024, 1, 1, tzinfo=UTC) + timedelta(n),
    )
    for n in range(50)
    for word, tag in TOPICS.items()
]


def test_an_easy_collection_is_always_right_and_is_left_unchanged(embedded):
    embedded.learn([*POSTS, Post("backlog", "untagged")])
    before = embedded.state
    result = check_up(embedded)
    assert embedded.state == before
    assert json.loads(json.dumps(result)) == result
    assert [result[key] for key in ("posts", "learnt", "tested", "split")] == [200, 160, 40, "time"]
    ours, popular, *_ = result["methods"]
    assert (ours["label"], ours["first_right"], popular["first_right"]) == ("tagrec", 1, 0.25)
    assert ours["first_right_interval"] == pytest.approx([0.912, 1], abs=0.001)
    assert f"from a score of {result['confidence']}." in result["summary"][2]


def test_no_confidence_is_advised_when_tags_cannot_be_foreseen():
    posts = [replace(post, tags=(f"tag{n}",), time=None) for n, post in enumerate(POSTS)]
    result = checkup.check_posts(posts)
    assert (result["split"], result["confidence"]) == ("random", None)
    assert result["methods"][0]["first_right"] == 0


@pytest.mark.parametrize("size", [0, 1, 19])
def test_a_tiny_collection_is_told_what_it_needs(embedded, size):
    embedded.learn(POSTS[:size])
    result = check_up(embedded)
    assert (result["enough"], result["posts"], result["methods"]) == (False, size, [])
    assert "20" in result["summary"][0]


def test_a_large_collection_is_cut_to_its_latest_posts_and_says_so(monkeypatch):
    monkeypatch.setattr(quick, "_WORDS_TO_LEARN", 3200)
    monkeypatch.setattr(quick, "MOST_TESTED", 20)
    assert quick.quick_split(POSTS)[:2] == (POSTS[80:180], POSTS[180:])
    assert "did not learn all 200" in checkup.check_posts(POSTS)["summary"][-1]


def test_undated_posts_are_sampled_from_every_folder(monkeypatch):
    monkeypatch.setattr(quick, "_WORDS_TO_LEARN", 1280)
    in_folders = sorted((replace(post, time=None) for post in POSTS), key=lambda post: post.tags)
    train, test, _ = quick.quick_split(in_folders)
    assert len(train) == len(test) == 40
    assert len({post.tags for post in train}) == len({post.tags for post in test}) == 4
