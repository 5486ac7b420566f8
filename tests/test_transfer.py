import pytest
from click.testing import CliRunner

import tagrec
from tagrec.cli import tagrec as cli
from tagrec.demo import demo_posts
from tagrec.errors import ConflictError, EmptyStoreError
from tagrec.graph.store import scan
from tagrec.transfer import copy

POSTS = demo_posts()[-50:]


@pytest.fixture
def original(embedded):
    embedded.learn(POSTS, imported=True)
    embedded.learn([POSTS[0].to_json() | {"tags": ["edited"]}])
    embedded.annotate({POSTS[1].id: {"topic": ["note"]}})
    embedded.never_suggest(["python"])
    embedded.fit("harenslak")
    return embedded


@pytest.fixture
def target(tmp_path):
    with tagrec.open(tmp_path / "target.db") as opened:
        yield opened


def everything(recommender):
    records = [record._replace(position=0) for record in scan(recommender.store)]
    dump = recommender.store.read(lambda view: view.dump())
    answers = recommender.suggest_many(POSTS[-5:], k=5)
    return records, recommender.state.settings, [sorted(rows.tolist()) for rows in dump], answers


def test_a_collection_goes_to_either_store_and_back_whole(original, address, target):
    assert original.setting("fitted:harenslak")
    for source, destination in ((original.store.address, address), (address, target.store.address)):
        result = CliRunner().invoke(cli, ["copy", source, destination])
        assert result.output == f"Copied 50 posts to {destination}.\n"
        with tagrec.open(destination) as copied:
            assert everything(copied) == everything(original)
    assert target.learn(POSTS, imported=True).unchanged == 50
    assert target.get(POSTS[0].id).tags == ("edited",)


def test_a_store_with_posts_is_refused_and_left_alone(original, target):
    target.learn([{"title": "Mine", "tags": ["mine"]}])
    for other in (target, original):
        before = other.state
        with pytest.raises(ConflictError, match="already has posts"):
            copy(original.store, other.store)
        assert other.state == before


def test_an_empty_source_is_refused(original, target):
    with pytest.raises(EmptyStoreError, match="no posts to copy"):
        copy(target.store, original.store)


def test_a_copy_that_was_cut_short_is_finished(original, target):
    def interrupt(done):
        if done:
            raise KeyboardInterrupt

    target.configure("left over", True)
    target.store.batch_size = 20
    with pytest.raises(KeyboardInterrupt):
        copy(original.store, target.store, interrupt)
    assert target.state.posts == 20
    copy(original.store, target.store)
    assert everything(target) == everything(original)


def test_a_source_that_changes_meanwhile_is_reported(original, target):
    with pytest.raises(ConflictError, match="changed while"):
        copy(original.store, target.store, lambda done: done and original.forget(POSTS[2].id))
