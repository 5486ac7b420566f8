import re
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagrec.analysis.terms import Question
from tagrec.methods.ranker import features, shipped
from tagrec.methods.ranker.best import best_of
from tagrec.methods.ranker.evidence import gather
from tagrec.methods.ranker.meaning import gathering
from tagrec.methods.ranker.scope import Scope
from tagrec.post import Post

PAGE = Path(__file__).parents[2] / "docs/ranker.md"
NAMES = [*features.FLOORS, *gathering.FEATURES]


def test_the_docs_describe_each_feature_once():
    cells = re.findall(r"^\| (`[^|]+) \|", PAGE.read_text().split("\n## Features")[1], re.M)
    patterns = re.findall("`(.+?)`", "".join(cells))
    assert [name for name in NAMES if sum(fnmatch(name, each) for each in patterns) != 1] == []
    assert [each for each in patterns if not any(fnmatch(name, each) for name in NAMES)] == []


@pytest.mark.parametrize(
    ("net", "names"), [("plain", features.FLOORS), ("small", NAMES), ("semantic", NAMES)]
)
def test_the_shipped_net_is_numbers_for_todays_features(net, names):
    stored = (shipped.FOLDER / f"{net}.json").read_text()
    assert not {*stored} - {*"0123456789[],.-e"}
    assert len(shipped.load(net).net.centre) == len(names)


def test_features_hold_what_their_names_say(learn, embedded):
    site = {"url": "https://example.org/"}
    learn(("Rye loaf", "rye bread", site), ("Rye whisky", "drinks", site), ("Bagels", "bread"))
    learn(("Trains", "travel"))
    question = Question(Post(title="Dark Rye", text="rye, rye", **site), None)
    evidence = embedded.store.read(lambda view: gather(view, [question], Scope()))

    def values(column, names):
        table = evidence.table[0, :, column]
        return {name: np.exp(table[features.ROWS[name]]) - features.FLOORS[name] for name in names}

    rye = {
        "clues.title.best": (1 - 2 / 4) / (2 + 1.5),
        "clues.text.best": 0,
        "context.site.weight": 1,
        "context.site.posts": 2,
        "name.title.times": 1,
        "name.title.seen": 2,
        "name.title.meant": (1 + 0.4) / (2 + 1),
        "name.text.times": 2,
        "name.capital": 1,
        "name.exact": 1,
        "tag.posts": 1,
        "new.word": 0,
        "post.title_words": 2,
        "collection.tags": 4,
        "collection.tags_per_post": (5 + 3) / (4 + 1),
    }
    assert values([*evidence.names[0]].index("rye"), rye) == pytest.approx(rye, abs=1e-5)
    dark = {"new.word": 1, "new.capital": 1, "new.in_text": 0, "tag.posts": 0, "tag.rank": 0}
    assert evidence.new_tag(0, evidence.tags.shape[1]) == "dark"
    assert values(evidence.tags.shape[1], dark) == pytest.approx(dark, abs=1e-5)


@given(st.lists(st.lists(st.integers(-1, 4), max_size=12), min_size=1), st.integers(1, 6))
def test_the_best_scores_are_those_that_a_sort_gives(posts, wanted):
    scores = np.array([score for post in posts for score in post], np.float32)
    offsets = np.cumsum([0, *map(len, posts)])
    ties = np.random.default_rng(0).permutation(len(scores))
    for post, best in enumerate(best_of(scores, ties, offsets, wanted).tolist()):
        allowed = [item for item in range(*offsets[post : post + 2]) if scores[item] >= 0]
        allowed.sort(key=lambda item: (scores[item], ties[item]), reverse=True)
        assert best == [*allowed, *[-1] * wanted][:wanted]
