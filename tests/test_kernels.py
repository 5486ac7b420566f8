import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

import tagrec
from tagrec.demo import demo_posts
from tagrec.kernels import Kernel, cache, compiler

STEP = 1


class Pair(NamedTuple):
    given: np.ndarray
    sums: np.ndarray


def _stepped(number):
    return number + STEP


def _add_rows(pair, times) -> int:
    for row in range(len(pair.given)):
        for number in pair.given[row]:
            pair.sums[row] += _stepped(number) * times
    return len(pair.sums)


def _making_an_array(size) -> int:
    return len(np.zeros(size))


def sums(dtype=np.int64):
    pair = Pair(np.arange(6, dtype=dtype).reshape(2, 3), np.zeros(2))
    assert Kernel(_add_rows)(pair, -2) == 2
    return pair.sums.tolist()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_folders", lambda: [tmp_path / "file" / "unusable", tmp_path])
    (tmp_path / "file").touch()
    return tmp_path


def test_code_is_kept_for_each_type_and_made_again_if_damaged(folder, monkeypatch):
    assert sums() == [-12, -30]
    (kept,) = folder.glob("*.kernel")
    whole = kept.read_bytes()
    kept.write_bytes(whole[:-9])
    assert sums() == sums(np.float32) == [-12, -30]
    assert len(kept.read_bytes()) > len(whole) - 9
    assert len([*folder.glob("*.kernel")]) == 2
    monkeypatch.setattr(compiler, "machine_code", None)
    assert sums() == [-12, -30]


def test_a_changed_constant_of_a_helper_is_never_run_stale(monkeypatch):
    before = cache._fingerprint(_add_rows, ())
    monkeypatch.setitem(globals(), "STEP", 2)
    assert cache._fingerprint(_add_rows, ()) != before


def test_what_would_corrupt_memory_or_need_numba_is_refused(folder):
    with pytest.raises(TypeError, match="contiguous"):
        Kernel(_add_rows)(Pair(np.zeros((2, 4))[:, ::2], np.zeros(2)), 1)
    with pytest.raises(Exception, match=r"NRT|needs|Only accept"):
        Kernel(_making_an_array)(3)


def answers(store):
    posts = demo_posts()[:60]
    with tagrec.open(store) as recommender:
        recommender.learn(posts[:50])
        recommender.suggest("bread")
        recommender.forget([post.id for post in posts[:5]])
        recommender.learn([{"title": "寿司 " * 60, "text": "a-b " * 300, "tags": ["寿司", "a b"]}])
        asked = [*posts[50:], {}, {"title": "?", "text": "寿司 a b", "tags": ["bread"]}]
        found = recommender.suggest_many(asked, k=5, chosen=True)
        graph = recommender.store.read(lambda view: (*view.dump(), view.words_of(0, 1)))
    return {(i, s.tag): s.score for i, each in enumerate(found) for s in each}, graph


def test_every_kernel_stays_in_bounds_and_means_what_its_python_says(tmp_path, monkeypatch):
    scores, graph = answers(tmp_path / "compiled.db")
    monkeypatch.setattr(Kernel, "__call__", lambda self, *given: self.function(*given))
    python_scores, python_graph = answers(tmp_path / "python.db")
    assert python_scores == pytest.approx(scores, abs=1e-4)
    assert all(map(np.array_equal, graph, python_graph))


def test_once_compiled_a_suggestion_imports_neither_numba_nor_all_of_nltk(embedded):
    embedded.learn(demo_posts()[:50])
    script = "import sys, tagrec; tagrec.open(sys.argv[1]).suggest('a-b rye'); print(*sys.modules)"
    for _ in range(2):
        command = [sys.executable, "-c", script, embedded.store.address]
        imported = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "tagrec.kernels" in imported.split()
    assert not {"numba", "nltk", "ssl"} & {*imported.split()}
