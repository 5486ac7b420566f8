import os
import subprocess
import sys
from copy import deepcopy
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import tagrec
from tagrec import kernels
from tagrec.demo import demo_posts
from tagrec.graph import counts
from tagrec.kernels import Kernel

HELPER = """
STEP = 1

def stepped(number):
    return number + STEP
"""
SUMS = """
import sys
import numpy as np
from helper import stepped
from tagrec import kernels

@kernels.Kernel
def total(numbers, last):
    found = 0
    for i in range(last):
        found += stepped(numbers[i])
    return found

small, large = np.ones(10, int), np.ones(100_000, int)
"""


@pytest.fixture
def run(tmp_path):
    """Runs lines in a new process, beside a kernel whose helper is in another file."""
    (tmp_path / "helper.py").write_text(HELPER)
    (tmp_path / "sums.py").write_text(SUMS)

    def run(lines, **variables):
        paths = os.pathsep.join([str(tmp_path), str(Path(tagrec.__file__).parents[1])])
        inherited = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
        done = subprocess.run(
            [sys.executable, "-B", "-c", f"from sums import *\n{lines}"],
            env={**inherited, "PYTHONPATH": paths, **variables},
            capture_output=True,
            text=True,
            timeout=300,  # A kernel that waits when it should not waits for ever.
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run


def every_kernel():
    root = Path(tagrec.__file__).parent
    for path in root.rglob("*.py"):
        if b"Kernel" in path.read_bytes():
            parts = path.relative_to(root.parent).with_suffix("").parts
            module = import_module(".".join(parts).removesuffix(".__init__"))
            yield from (each for each in vars(module).values() if isinstance(each, Kernel))


def assert_same(plain, compiled, name):
    if isinstance(plain, tuple):
        for pair in zip(plain, compiled, strict=True):
            assert_same(*pair, name)
    elif np.asarray(plain).dtype.kind == "f":
        np.testing.assert_allclose(plain, compiled, rtol=1e-4, atol=1e-6, err_msg=name)
    else:
        np.testing.assert_array_equal(plain, compiled, err_msg=name)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_kernel_does_the_same_plain_and_compiled(embedded, monkeypatch):
    """Plain Python also checks every index, and warns of overflow."""
    reached, compiled = set(), Kernel.__call__

    def both_ways(kernel, *arguments):
        first, second = deepcopy(arguments), deepcopy(arguments)
        results = (kernel.run_plain(*first), first), (compiled(kernel, *second), second)
        assert_same(*results, kernel.function.__name__)
        reached.add(kernel)
        return compiled(kernel, *arguments)

    kernels.use_compiled()
    monkeypatch.setattr(Kernel, "__call__", both_ways)
    monkeypatch.setattr(counts, "_SMALLEST_TO_TIDY", 0)
    posts = demo_posts()[:75]
    embedded.learn(posts[:65])
    embedded.suggest("bread", explain=True)
    embedded.forget([post.id for post in posts[:5]])
    embedded.learn([{"title": "寿司 " * 60, "text": "a-b " * 300, "tags": ["寿司", "a b"]}])
    asked = [*posts[63:], {}, {"title": "?", "text": "寿司 a b", "tags": ["bread"]}]
    for method in (None, "quick"):
        embedded.suggest_many(asked, k=5, chosen=True, method=method)
    embedded.store.read(lambda view: (view.dump(), view.words_of(0, 1)))
    assert [each.function for each in {*every_kernel()} ^ reached] == []


def test_no_kernels_place_in_the_cache_depends_on_an_address_in_memory():
    for kernel in every_kernel():
        assert " at 0x" not in repr(kernels._described(kernels._reached_from(kernel.function)))


def test_small_work_loads_numba_only_once_it_has_added_up(run):
    lines = """
print(total(small, 10), "numba" in sys.modules)
kernels._process.plain_seconds_left = 0.01
while "numba" not in sys.modules:
    found = total(small, 10)
print(found)
"""
    assert run(lines) == ["20", "False", "20"]


def test_the_cache_is_used_but_never_stale_and_is_mended_if_damaged(run, tmp_path):
    lines = "print(total(large, 10), len(total._compiled.stats.cache_hits))"
    assert run(lines) == ["20", "0"]
    (tmp_path / "helper.py").write_text(HELPER.replace("1", "2"))
    assert run(lines) == ["30", "0"]
    for path in tmp_path.rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:99])
    assert run(lines) == ["30", "0"]
    assert run(lines) == ["30", "1"]
    checked = "try: total(large, len(large) + 1)\nexcept IndexError: print('caught')"
    assert run(checked, NUMBA_BOUNDSCHECK="1") == ["caught"]


def test_large_work_runs_without_the_compiler_and_with_nowhere_to_write(run, tmp_path):
    assert run("print(repr(total(large, 10)))", NUMBA_DISABLE_JIT="1") == ["20"]
    (blocked := tmp_path / "__pycache__").touch()
    assert run("print(total(large, 10))", HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == ["20"]
    assert not [*tmp_path.rglob("*.nbi")]


def test_a_server_answers_while_it_compiles_and_may_fork_meanwhile(run):
    lines = """
import os
kernels.use_compiled(background=True)
with kernels._compiling:
    print(total(small, 10), total._compiled, flush=True)
if not os.fork():
    print(total(large, 5), flush=True)
    os._exit(0)
os.wait()
total._compiler.join()
print(len(total._compiled.signatures))
"""
    assert run(lines, PYTHONWARNINGS="ignore::DeprecationWarning") == ["20", "None", "10", "1"]


def test_one_large_call_in_a_server_makes_no_other_kernel_wait(run):
    lines = """
kernels.use_compiled(background=True)
total(large, 1)
other = kernels.Kernel(total.function)
with kernels._compiling:
    print(other(small, 10), other._compiled)
"""
    assert run(lines, NUMBA_DISABLE_JIT="1") == ["20", "None"]


def test_the_demo_imports_nothing_heavy(run):
    lines = """
from tagrec.cli import tagrec
tagrec(["suggest", "--demo", "a-b sourdough"], standalone_mode=False)
print(*sys.modules)
"""
    printed = {*run(lines)}
    assert "sourdough" in printed
    assert not {"numba", "nltk", "scipy", "ssl"} & printed
