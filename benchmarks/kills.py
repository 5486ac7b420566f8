"""`python -m benchmarks.kills`: SIGKILL at random moments, and look for anything lost."""

import gc
import http.client
import os
import random
import re
import signal
import socket
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from threading import Event

import click

import tagrec
from benchmarks import scratch_neo4j
from benchmarks.kill_scenes import OldStore, Vault, Written
from benchmarks.processes import compile_kernels
from benchmarks.report import table
from benchmarks.timing import timed
from tagrec.collection import recount
from tagrec.demo import demo_posts
from tagrec.graph.embedded import snapshot
from tagrec.maintenance import check
from tagrec.post import Post
from tagrec.recommender import Recommender

ACTIVITIES = (
    "learn",
    "forget",
    "fit",
    *Written.WAYS,
    "serve",
    "recount",
    "sync",
    "undo",
    "upgrade",
)
_CLIENTS = 3
_NOTES = 8
_STEPS = 150
_SECRET = re.compile(rb"zq[a-z]{10}")

Change = dict[str, Post | None]
"""Posts to learn, by id. None forgets one."""


class Campaign:
    """Knows what the store must hold: every change that was acknowledged."""

    def __init__(self, address: str, folder: Path, size: int, seed: int) -> None:
        self._address, self._size = address, size
        self._chance = random.Random(seed)
        self._samples = [post for post in demo_posts() if post.tags]
        some = self._samples[:_NOTES]
        self._written = {way: Written(way, folder / way, some) for way in Written.WAYS}
        notes = [post.with_id(f"note {n}") for n, post in enumerate(self._samples[: size // 4])]
        self._vault = Vault(folder / "vault", notes)
        self._posts: dict[str, Post] = {}
        self._forgotten: set[bytes] = set()
        self._top_up()

    def kill_during(self, activity: str) -> tuple[int, list[str]]:
        """Returns how many changes were acknowledged before the kill, and what is wrong after."""
        if activity in ("sync", "undo"):
            return self._kill_import(activity)
        if written := self._written.get(activity):
            with tagrec.open(self._address) as recommender:
                written.prepare(recommender)
        done, doubtful = self._serve() if activity == "serve" else self._work(activity)
        for change in done:
            self._note(change)
        with tagrec.open(self._address) as recommender:
            recommender.store.write(lambda transaction: None)  # Waits for a commit under way.
            wrong = [*check.faults(recommender.store)]
            if written:
                wrong += written.faults(recommender)
            found = {post.id: post for post in recommender.posts()}
            self._note({key: post for key, post in doubtful.items() if found.get(key) == post})
            if found != self._posts:
                wrong.append("acknowledged posts")
                self._posts = found
            if not recommender.suggest(self._samples[0].title, k=1):
                wrong.append("no answer")
        self._top_up()
        if "://" not in self._address:
            stored = b"".join(map(Path.read_bytes, Path(self._address).parent.glob("store.db*")))
            if self._forgotten.intersection(_SECRET.findall(stored)):
                wrong.append("a forgotten word")
        return len(done), wrong

    def _kill_import(self, activity: str) -> tuple[int, list[str]]:
        with tagrec.open(self._address) as recommender:
            self._vault.prepare(recommender)

        def victim(acknowledge: Callable[[], object]) -> None:
            recommender = self._open()
            recommender.store.batch_size = max(2, self._size // 40)
            for is_first in (
                True,
                False,
            ):  # The first round sets the pace, and the kill falls in the second.
                if activity == "undo":
                    self._vault.sync(recommender)
                acknowledge()
                getattr(self._vault, activity)(recommender)
                acknowledge()
                if activity == "sync" and is_first:
                    self._vault.undo(recommender)

        acknowledged: list[int] = []
        with _doomed(victim, acknowledged) as wait_for_call:
            seconds, _ = timed(wait_for_call)
            wait_for_call()
            time.sleep(self._chance.uniform(0, seconds))
        with tagrec.open(self._address) as recommender:
            recommender.store.write(lambda transaction: None)  # Waits for a commit under way.
            wrong = [
                *check.faults(recommender.store),
                *self._vault.faults(recommender, activity == "sync"),
            ]
            if {post.id: post for post in recommender.posts()} != self._posts:
                wrong.append("acknowledged posts")
        return len(acknowledged[2:]), wrong

    def _work(self, activity: str) -> tuple[list[Change], Change]:
        chance, known = self._chance, [*self._posts]
        changes: list[Change] = [{}] * _STEPS
        if activity == "learn":
            ids = known + [self._word() for _ in known]
            some = (chance.sample(ids, chance.choice([1, 1, 5, self._size // 8])) for _ in changes)
            changes = [{key: self._post(key) for key in keys} for keys in some]
        elif activity == "forget":
            changes = [{key: None} for key in chance.sample(known, len(known) // 2)]

        def victim(acknowledge: Callable[[], object]) -> None:
            recommender = self._open()
            acknowledge()
            for step, change in enumerate(changes, 1):
                self._do(recommender, activity, change, step)
                acknowledge()
                if activity == "forget" and step % 2 == 0:
                    recommender.close()  # which wipes
                    recommender = self._open()

        acknowledged: list[int] = []
        with _doomed(victim, acknowledged) as wait_for_call:
            self._wait_a_while(wait_for_call)
        done = len(acknowledged)
        return changes[:done], changes[done] if done < len(changes) else {}

    def _do(self, recommender: Recommender, activity: str, change: Change, step: int) -> None:
        if activity == "learn":
            recommender.learn(filter(None, change.values()), fit=False)
        elif activity == "forget":
            recommender.forget(change)
        elif activity == "fit":
            recommender.fit()
        elif written := self._written.get(activity):
            (written.tag if step % 2 else written.undo)(recommender)
        elif step % 2:
            recount.afresh(recommender.store)
        else:
            recommender.use_text_settings(stem=not recommender.state.analyser.settings.stem)

    def _serve(self) -> tuple[list[Change], Change]:
        from tagrec.server import running

        chance, known = self._chance, [*self._posts]
        chance.shuffle(known)
        plans = [
            [{key: chance.choice([None, self._post(key), self._post(key)])} for key in keys]
            for keys in (known[start::_CLIENTS] for start in range(_CLIENTS))
        ]
        listener = socket.create_server(("127.0.0.1", 0))
        port = listener.getsockname()[1]

        def victim(acknowledge: Callable[[], object]) -> None:
            acknowledge()
            running.run(listener, self._address, workers=2, token=None)

        with ThreadPoolExecutor(_CLIENTS) as pool, _doomed(victim, []):
            listener.close()
            _request(port, "GET", "/api/health")
            answered = Event()
            clients = [pool.submit(_send, port, plan, answered.set) for plan in plans]
            self._wait_a_while(answered.wait)
        done: list[Change] = []
        doubtful: Change = {}
        for plan, client in zip(plans, clients, strict=True):
            done += plan[: client.result()]
            doubtful |= next(iter(plan[client.result() :]), {})
        return done, doubtful

    def _wait_a_while(self, wait_for_call: Callable[[], object]) -> None:
        """Paced by the first call, so that on any machine a kill can fall anywhere in the next."""
        start = time.monotonic()
        wait_for_call()
        time.sleep(self._chance.uniform(0, 3 * (time.monotonic() - start)))

    def _open(self) -> Recommender:
        recommender = tagrec.open(self._address)
        recommender.store.batch_size = self._size // 10  # so that a kill can fall between batches
        return recommender

    def _top_up(self) -> None:
        """Bring the collection back to its size. As any write does, this finishes a wipe."""
        surplus = [*self._posts][self._size :]
        fresh = [self._post(self._word()) for _ in range(self._size - len(self._posts))]
        with tagrec.open(self._address) as recommender:
            recommender.forget(surplus)
            recommender.learn(fresh)
        self._note(dict.fromkeys(surplus) | {post.id: post for post in fresh})

    def _note(self, change: Change) -> None:
        for key, post in change.items():
            if post:
                self._posts[key] = post
            else:
                self._forgotten.update(_SECRET.findall(self._posts.pop(key).dumps()))

    def _post(self, key: str) -> Post:
        fields = self._chance.choice(self._samples).to_json()
        return Post.from_json(fields | {"id": key, "title": f"{fields['title']} {self._word()}"})

    def _word(self) -> str:
        return "zq" + "".join(self._chance.choices("bcdfghjkmnpqrtvwx", k=10))


def _kill_upgrade(old: OldStore, chance: random.Random) -> tuple[int, list[str]]:
    def victim(acknowledge: Callable[[], object]) -> None:
        acknowledge()
        tagrec.open(old.address)
        acknowledge()

    old.prepare()
    with _doomed(victim, []) as wait_for_call:
        seconds, _ = timed(wait_for_call)
    old.prepare()
    acknowledged: list[int] = []
    with _doomed(victim, acknowledged):
        time.sleep(chance.uniform(0, seconds))
    return len(acknowledged), old.faults()


@contextmanager
def _doomed(
    victim: Callable[[Callable[[], object]], None], acknowledged: list[int]
) -> Iterator[Callable[[], object]]:
    """Fork, wait until the child is ready, and at the end kill it with all that it started."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.setsid()
            victim(lambda: os.write(writing, b"."))
            signal.pause()
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading, "rb", buffering=0) as pipe:
        try:
            pipe.read(1)
            yield lambda: acknowledged.extend(pipe.read(1))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)
            acknowledged += pipe.read()  # ends when the last of them is dead
            if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != -signal.SIGKILL:
                raise click.ClickException("A process failed before it was killed.")


def _send(port: int, plan: list[Change], tell: Callable[[], object]) -> int:
    """How many changes the server acknowledged before it died."""
    done = 0
    with suppress(ConnectionError, http.client.HTTPException), ExitStack() as at_the_end:
        at_the_end.callback(tell)  # so that a failure is not waited for
        for change in plan:
            ((key, post),) = change.items()
            method, body = ("PUT", post.dumps()) if post else ("DELETE", None)
            _request(port, method, f"/api/posts/{key}", body)
            done += 1
            tell()
            _request(port, "GET", "/api/suggest?title=sourdough")
    return done


def _request(port: int, method: str, path: str, body: bytes | None = None) -> None:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request(method, path, body, {"Content-Type": "application/json"} if body else {})
        reply = connection.getresponse()
        if reply.status >= 300:
            raise click.ClickException(f"{method} {path} gave {reply.status}: {reply.read()!r}")


@click.command(context_settings={"show_default": True})
@click.option("--kills", type=click.IntRange(1), default=300, help="Shared among the activities.")
@click.option("--posts", type=click.IntRange(30), default=240, help="Fitting needs 60.")
@click.option("--skip", type=click.Choice(ACTIVITIES), help="Leave this activity out.")
@click.option("--only", type=click.Choice(ACTIVITIES), multiple=True, help="Repeatable.")
@click.option("--seed", default=0)
@click.option("--neo4j", metavar="URI", help="Use this empty Neo4j database, and wipe it after.")
def main(
    kills: int, posts: int, skip: str | None, only: tuple[str, ...], seed: int, neo4j: str | None
) -> None:
    """Kill tagrec in the middle of each kind of work, and look for anything lost.

    After each kill the store must open, hold just what was acknowledged, equal a recount of its
    posts, answer, and hold no word of a forgotten post. After `apply`, in each of its ways of
    writing, one undo must restore every file.

    \b
    Example:
      python -m benchmarks.kills --kills 20
    """
    snapshot._SHORTEST_BACKLOG = 20  # so that many kills fall while one is being saved
    made, acknowledged, failed = Counter[str](), Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as folder, scratch_neo4j.borrowed(neo4j):
        # A killed server cannot remove its own temporary files.
        tempfile.tempdir = os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        # Imported and compiled once, so that each fork is at work at once.
        from tagrec.server import app, running  # noqa: F401

        compile_kernels()
        campaign = Campaign(neo4j or str(Path(folder, "store.db")), Path(folder), posts, seed)
        gc.freeze()
        activities = [activity for activity in only or ACTIVITIES if activity != skip]
        old, chance = OldStore(Path(folder, "old"), neo4j), random.Random(seed)
        # Neo4j has one database, so the upgrades come last.
        order = sorted(islice(cycle(activities), kills), key="upgrade".__eq__)
        for number, activity in enumerate(order, 1):
            is_upgrade = activity == "upgrade"
            done, wrong = (
                _kill_upgrade(old, chance) if is_upgrade else campaign.kill_during(activity)
            )
            made[activity] += 1
            acknowledged[activity] += done
            if wrong:
                failed[activity] += 1
                click.echo(f"Kill {number}, during {activity}: {', '.join(wrong)}", err=True)
    rows = [[name, *(f"{n[name]:,}" for n in (made, acknowledged, failed))] for name in made]
    click.echo(table(["Activity", "Kills", "Calls acknowledged", "Kills that did harm"], rows))
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
