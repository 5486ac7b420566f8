"""`apply` is killed at seeded moments. They are counted in calls, so no run depends on a clock."""

import json
import random
import signal
import subprocess
import sys

import tagrec
from tagrec import apply

# The process warms up once, and then forks a victim for each line that it is given.
VICTIMS = """
import json, os, signal, sys
import tagrec
from tagrec import apply

store, path = sys.argv[1:]

def propose(recommender):
    return apply.propose(recommender, apply.Files(recommender, path), k=1, confidence=0)

def victim(action, moment):
    calls = 0
    def count(frame, event, function):
        nonlocal calls
        # Only calls that reach the disk can leave it in another state.
        if event == "c_call" and function.__name__ in (
            "execute", "executemany", "commit", "open", "write", "flush", "fsync", "replace",
            "unlink", "chmod",
        ) and not isinstance(function.__self__, str | bytes):
            calls += 1
            if calls == moment:
                os.kill(os.getpid(), signal.SIGKILL)
    with tagrec.open(store) as recommender:
        plan = propose(recommender)
        sys.setprofile(count)
        if action == "write":
            apply.write(recommender, plan)
        else:
            apply.undo(recommender, plan.target)
        sys.setprofile(None)
    return calls

with tagrec.open(store) as recommender:
    propose(recommender)
for line in sys.stdin:
    if not (child := os.fork()):
        print(victim(*json.loads(line)), flush=True)
        os._exit(0)
    if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
        print(status, flush=True)
"""
KILLS = 10


def kill_repeatedly(store, path, learn, contents):
    def visible():
        return {file: data for file, data in contents(path).items() if file.name[0] != "."}

    def run(action, moment=0):
        print(json.dumps([action, moment]), file=victims.stdin, flush=True)
        return int(victims.stdout.readline())

    with tagrec.open(store) as recommender:
        counts, original = learn(recommender, path), contents(path)
    chance, interrupted = random.Random(7), 0
    command = [sys.executable, "-c", VICTIMS, store, path]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as victims:
        run("write"), run("undo")  # The first write also records the source, so it is longer.
        calls, tagged = {"write": run("write")}, contents(path)
        calls["undo"] = run("undo")
        assert tagged != original
        for action in ["write", "undo"] * KILLS:
            if action == "undo":
                run("write")
            assert run(action, chance.randrange(1, calls[action])) == -signal.SIGKILL
            assert visible().keys() == original.keys()
            assert all(data in (original[file], tagged[file]) for file, data in visible().items())
            interrupted += visible() != original
            with tagrec.open(store) as recommender:
                assert learn(recommender, path) == counts
                if action == "write" and chance.random() < 0.5:
                    run("write")
                    assert contents(path) == tagged
                apply.undo(recommender, apply.Files(recommender, path))
                assert recommender.annotated("applied") == {}
            assert contents(path) == original
            assert not list(path.parent.glob(".tagrec*"))
    assert interrupted


def test_notes_survive_kills(tmp_path, notes, learn, contents):
    for number in range(4):
        (notes / f"more{number}.md").write_text(f"Sourdough loaf {number}")
    kill_repeatedly(tmp_path / "store.db", notes, learn, contents)


def test_bibtex_survives_kills(tmp_path, learn, contents):
    entries = (
        f"@misc{{k{n}, title={{Loaf {n}}}, keywords={{{'bread' * (n % 2)}}}}}" for n in range(9)
    )
    (file := tmp_path / "library.bib").write_text("\n".join(entries))
    kill_repeatedly(tmp_path / "store.db", file, learn, contents)
