"""What a user can do through each way in, as actions for `benchmarks.everything` to time.

Actions run in order on one store, and each may be repeated unless it says otherwise.
"""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import orjson

import tagrec
from benchmarks import generate
from benchmarks.processes import run_tagrec, serving
from tagrec import methods
from tagrec.collection.near_duplicates import near_duplicates
from tagrec.evaluation import check_up
from tagrec.maintenance import check

# The seconds that a user will gladly wait: while typing, after a command, for a job.
KEYSTROKE, COMMAND, JOB = 0.1, 1.0, 10.0
METHODS = [method["name"] for method in methods.describe()]
_BATCH = 200
_TAG = generate.word(generate.STOP_WORDS)  # among the most used, which are the slowest


class Action(NamedTuple):
    name: str
    patience: float
    run: Callable[[], object]
    once: bool = False


@dataclass
class Bench:
    store: str
    posts: Path  # what the store has learnt
    folder: Path
    fresh: Iterator[generate.Post] = field(default_factory=lambda: generate.posts(10**9, seed=2))

    def question(self) -> generate.Post:
        post = next(self.fresh)
        return {"title": post["title"], "url": post["url"]}

    def questions(self) -> list[generate.Post]:
        return [self.question() for _ in range(_BATCH)]

    def file_of(self, posts: list[generate.Post]) -> Path:
        file = self.folder / "some.jsonl"
        file.write_bytes(b"\n".join(map(orjson.dumps, posts)))
        return file


def library(bench: Bench) -> Iterator[Action]:
    yield Action("open", KEYSTROKE, lambda: tagrec.open(bench.store).close())
    with tagrec.open(bench.store) as tags:

        def suggest(**options: Any) -> object:
            return tags.suggest(**bench.question(), **options)

        suggest()  # The first in a process loads the kernels, which the command line's rows show.
        yield Action("suggest, explained", KEYSTROKE, partial(suggest, explain=True))
        yield Action(f"suggest {_BATCH}", COMMAND, lambda: tags.suggest_many(bench.questions()))
        for method in METHODS:
            yield Action(f"{method}: first use", JOB, partial(suggest, method=method), once=True)
            yield Action(f"{method}: suggest", KEYSTROKE, partial(suggest, method=method))
        yield Action("learn one", KEYSTROKE, lambda: tags.learn([next(bench.fresh)]))
        yield Action("forget one", KEYSTROKE, partial(_forget_next, tags.forget, count()))
        yield Action("status", KEYSTROKE, tags.status)
        yield Action("export", JOB, lambda: [*tags.posts()])
        yield Action("fit", JOB, tags.fit, once=True)
        yield Action("check", JOB, lambda: check.faults(tags.store), once=True)
        yield Action("check-up", JOB, partial(check_up, tags), once=True)
        yield Action("near-duplicates", COMMAND, partial(near_duplicates, tags.store))
        yield Action(
            "rename a tag and undo",
            JOB,
            lambda: tags.merges.undo(tags.merges.merge([_TAG], "renamed").id),
            once=True,
        )


def command_line(bench: Bench) -> Iterator[Action]:
    def command(name: str, patience: float, *arguments: object) -> Action:
        return Action(name, patience, partial(run_tagrec, *arguments), once=True)

    store, post = ("--store", bench.store), next(bench.fresh)
    yield command("--help", COMMAND, "--help")
    yield command("methods", COMMAND, "methods")
    for verb in ("status", "settings", "tags duplicates", "tags history"):
        yield command(verb, COMMAND, *verb.split(), *store)
    suggest = "suggest", post["title"], "-k5", *store
    yield command("suggest, explained", COMMAND, *suggest, "--explain")
    for method in METHODS:
        yield command(f"{method}: suggest", COMMAND, *suggest, "--method", method)
    backlog = bench.file_of(bench.questions())
    yield command(f"suggest {_BATCH}", JOB, "suggest", "--batch", backlog, "--json", *store)
    yield command("learn one", COMMAND, "learn", bench.file_of([post]), *store)
    yield command("forget one", COMMAND, "forget", post["id"], *store)
    (notes := bench.folder / "notes").mkdir()
    for place, question in enumerate(bench.questions()):
        (notes / f"{place}.md").write_text(f"# {question['title']}\n")
    yield command(f"apply to {_BATCH} notes", JOB, "apply", notes, "--write", *store)
    yield command(f"sync {_BATCH} notes", JOB, "sync", notes, *store)
    yield command("sync, with no change", COMMAND, "sync", notes, *store)
    yield command("sources", COMMAND, "sources", *store)
    yield command("undo the sync", JOB, "learn", "--undo", *store)
    yield command("learn again", JOB, "learn", bench.posts, *store)
    for verb in ("export", "check", "evaluate", "study best-number"):
        yield command(verb, JOB, *verb.split(), *store)
    yield command("backup", JOB, "backup", bench.folder / "backup.db", *store)
    yield command("copy", JOB, "copy", bench.store, bench.folder / "copy.db")
    yield command("tags merge", JOB, "tags", "merge", _TAG, "--into", "renamed", *store)
    yield command("tags merge back", JOB, "tags", "merge", "renamed", "--into", _TAG, *store)


def http(bench: Bench) -> Iterator[Action]:
    with serving(bench.store) as server:

        def post(path: str, body: Callable[[], Any], **options: object) -> Callable[[], Any]:
            return lambda: server.call("POST", path, json=body() | options)

        def batch() -> dict[str, Any]:
            return {"posts": bench.questions()}

        def imported() -> object:
            body = bench.file_of([*islice(bench.fresh, _BATCH)]).read_bytes()
            return server.call("POST", "api/imports?name=some.jsonl", body=body)

        def undo_import() -> object:
            latest = server.call("GET", "api/imports")["imports"][0]
            return server.call("DELETE", f"api/imports/{latest['id']}")

        def retitle() -> object:
            return server.call("PATCH", "api/posts/0-99", json={"title": bench.question()["title"]})

        def rename_and_undo() -> object:
            merge = server.call("POST", "api/merges", json={"tags": [_TAG], "into": "renamed"})
            return server.call("DELETE", f"api/merges/{merge['id']}")

        def annif() -> object:
            fields = {"text": bench.question()["title"]}
            path = "v1/projects/tagrec/suggest"
            return server.call("POST", path, fields=fields, encode_multipart=False)

        for method in METHODS:
            asking = post("api/suggest", bench.question, method=method)
            yield Action(f"{method}: suggest", KEYSTROKE, asking)
        yield Action("suggest, as Annif", KEYSTROKE, annif)
        yield Action("network", KEYSTROKE, post("api/network", bench.question))
        yield Action(f"suggest {_BATCH}", COMMAND, post("api/suggest/batch", batch))
        typed = ["health", "status", "methods", "never", "merges", "posts", "posts/0-99"]
        typed += ["tags?q=ba", "search?q=ba", "posts?q=nowhere", f"posts?tag={_TAG}"]
        clicked = [
            f"neighbours?kind=tag&name={_TAG}",
            f"picture?open=tag:{_TAG}",
            "tags/duplicates",
        ]
        clicked += [
            "posts?tagged=false",
            "posts?word=ba",
            "topics",
            "lacking",
            "sources",
            "imports",
        ]
        for patience, paths in ((KEYSTROKE, typed), (COMMAND, clicked), (JOB, ["export"])):
            for path in paths:
                yield Action(f"GET {path}", patience, partial(server.call, "GET", f"api/{path}"))

        learn = post("api/posts", partial(next, bench.fresh))
        yield Action("learn one", KEYSTROKE, learn)
        for path in ("tags?q=ba", "search?q=ba"):
            ask = partial(server.call, "GET", f"api/{path}")
            yield Action(f"learn one, then GET {path}", KEYSTROKE, partial(_in_turn, learn, ask))
        yield Action("edit one", KEYSTROKE, retitle)
        delete = partial(server.call, "DELETE")
        forget = partial(_forget_next, lambda key: delete(f"api/posts/{key}"), count(40))
        yield Action("forget one", KEYSTROKE, forget)
        yield Action(f"forget one, then GET {path}", KEYSTROKE, partial(_in_turn, forget, ask))
        yield Action(f"import {_BATCH}", JOB, imported, once=True)
        yield Action("undo the import", JOB, undo_import, once=True)
        yield Action("check-up", JOB, partial(server.call, "POST", "api/check-up"), once=True)
        yield Action("rename a tag and undo", JOB, rename_and_undo, once=True)


def page(bench: Bench) -> Iterator[Action]:
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with serving(bench.store) as server, sync_playwright() as playwright:
        tab = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=flags
        ).new_page()
        tab.set_default_timeout(120_000)
        tab.goto(f"{server.url}#token={server.token}")
        tab.wait_for_url(f"{server.url}#/**")

        def visit(view: str, content: str) -> None:
            tab.goto("about:blank")
            tab.goto(f"{server.url}#/{view}")
            tab.locator(content).first.wait_for(state="attached")

        def visit_nothing() -> None:
            """What Chromium itself spends on a new page, as it does in each row that opens one."""
            tab.goto("about:blank")
            tab.goto(f"{server.url}static/icon.svg")

        def type_title() -> None:
            with tab.expect_response("**/api/network"):
                tab.get_by_label("Title", exact=True).fill(bench.question()["title"])

        def save() -> None:
            tab.get_by_label("Add a tag", exact=True).first.press_sequentially("new,")
            with tab.expect_response("**/api/posts**"):
                tab.keyboard.press("Control+Enter")

        server.call("POST", "api/posts", json=bench.question())  # for the review
        title = f"{_TAG} {bench.question()['title']}"
        views = {
            "browse": ".topic a",
            f"browse?open=tag:{_TAG}": ".neighbours .node",
            "collection": ".cloud a",
            "collection/posts": ".posts li",
            "collection/tags": ".tag-box",
            "collection/vocabulary": ".state-title",
            "collections": ".rows",
            "collection/sources": ".rows, .state-title",
            "collection/settings": ".settings",
            "review": ".about h2",
            "review/missing": ".about h2",
            "suggest": ".examples button",
        }
        yield Action("open an almost empty page", COMMAND, visit_nothing)
        for view, content in views.items():
            yield Action(f"open {view}", COMMAND, partial(visit, view, content))
        yield Action("type a title", COMMAND, type_title)
        yield Action("save a post", COMMAND, save, once=True)

        def ask(method: str) -> None:
            with tab.expect_response("**/api/network") as answer:
                visit(f"suggest?{urlencode({'title': title, 'method': method})}", ".suggestions")
            if not answer.value.ok:
                raise tagrec.TagrecError(answer.value.text())

        for method in METHODS:
            yield Action(f"{method}: suggest", COMMAND, partial(ask, method), once=True)


DOORS = {"library": library, "command": command_line, "HTTP": http, "page": page}


def _forget_next(forget: Callable[[str], object], numbers: Iterator[int]) -> None:
    forget(f"0-{next(numbers)}")


def _in_turn(*steps: Callable[[], object]) -> None:
    for step in steps:
        step()
