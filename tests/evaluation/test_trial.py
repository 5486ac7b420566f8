import stat
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tagrec import Post, Suggestion, methods
from tagrec import evaluation as e
from tagrec.analysis.kinds import Kind
from tagrec.errors import NotFoundError
from tagrec.evaluation.checkup import check_posts
from tagrec.evaluation.trial import throwaway
from tagrec.graph.store import Selection
from tagrec.methods.base import Method

START = datetime(2024, 1, 1, tzinfo=UTC)
# Every post has a tag of its own, which nothing but the post itself could teach.
POSTS = [Post(f"p{n}", f"title{n}", (f"secret{n}",), time=START + timedelta(n)) for n in range(30)]


class Spy(Method):
    """Notes every tag that it could know of when it is asked about a post."""

    fits = True

    def __init__(self, name, sightings):
        self.name, self.sightings = name, sightings

    def fit(self, records, settings, subjects):
        return [tag for record in records for tag in record.post.tags]

    def suggest(self, view, posts, request):
        fitted = {*(self.fitted(view.state.settings) or ())}
        stored = {tag for record in view.select(Selection()) for tag in record.post.tags}
        counted = {node.name for node in view.nodes(Kind.TAG)}
        self.sightings += [(post, fitted, stored | counted) for post in posts]
        return [[Suggestion("guess", 0.5)] for _ in posts]


@pytest.fixture
def sightings(monkeypatch):
    seen = []
    monkeypatch.setattr(methods, "create", lambda name: Spy(name, seen))
    return seen


# As the user's own store has it: fitted on every post, the test posts too.
FITTED = {f"fitted:{methods.DEFAULT}": {"posts": 24, "model": [post.tags[0] for post in POSTS]}}


def trial_of(splits):
    return lambda: e.run(splits, [methods.DEFAULT, "other"], FITTED, memory=True)


@pytest.mark.parametrize(
    "evaluate",
    [
        trial_of(e.k_fold(POSTS, 3)),
        trial_of([e.by_time(POSTS)]),
        trial_of([e.at_random(POSTS)]),
        trial_of([e.replay(POSTS, 0.5)]),
        trial_of([e.replay(POSTS, 0.5, step=4)]),
        trial_of([e.given(POSTS, POSTS[:6])]),
        lambda: check_posts(POSTS, FITTED),
    ],
    ids=["folds", "time", "random", "replay", "replay by 4", "test file", "check-up"],
)
def test_no_test_post_reaches_training_or_fitting(sightings, evaluate):
    evaluate()
    assert len(sightings) >= 12
    for question, fitted, learnt in sightings:
        assert not question.tags
        assert len(fitted) >= 15
        assert len(learnt) >= 15
        assert question.title.replace("title", "secret") not in fitted | learnt


def test_the_spy_would_see_a_leak(sightings):
    e.run([e.Split(POSTS, POSTS[:1])], ["spy"])
    _, fitted, learnt = sightings[0]
    assert "secret0" in fitted & learnt


def test_a_replay_knows_every_earlier_post_and_no_later_one(sightings):
    e.run([e.replay(POSTS, 0.2)], ["spy"])
    assert {question.id: learnt for question, _, learnt in sightings} == {
        f"p{n}": {f"secret{earlier}" for earlier in range(n)} for n in range(24, 30)
    }


def test_settings_are_carried_over_but_fits_are_not(embedded):
    embedded.use_text_settings(language="german", min_length=3)
    embedded.never_suggest(["toread"])
    with throwaway(POSTS, {**embedded.state.settings, **FITTED}) as copy:
        assert copy.state.settings == embedded.state.settings


def test_posts_that_share_an_id_are_all_learnt():
    with throwaway([Post("1", "a", ("x",)), Post("1", "b", ("y",))]) as copy:
        assert copy.state.tagged == 2


def test_the_store_is_private_and_goes_even_when_interrupted(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt), throwaway(POSTS) as copy:
        folder = Path(copy.store.address).parent
        assert (folder.parent, stat.S_IMODE(folder.stat().st_mode)) == (tmp_path, 0o700)
        raise KeyboardInterrupt
    assert not [*tmp_path.iterdir()]


def test_memory_is_what_the_method_allocates(monkeypatch):
    class Hungry(Spy):
        def suggest(self, view, posts, request):
            self.model = bytearray(5_000_000)
            return super().suggest(view, posts, request)

    monkeypatch.setattr(methods, "create", lambda name: Hungry(name, []))
    (trial,) = e.run([e.by_time(POSTS)], ["hungry"], memory=True)
    assert 5_000_000 < trial.memory_bytes < 6_000_000


def test_an_unknown_method_is_refused_before_any_work():
    with pytest.raises(NotFoundError):
        e.run([], ["popular", "nonsense"])
