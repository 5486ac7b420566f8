"""`python -m benchmarks.interfaces`: collections, tokens and frames, timed through each way in."""

import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, cycle
from pathlib import Path
from typing import Any

import click
import pandas as pd
import polars as pl

import tagrec
from benchmarks import generate
from benchmarks.processes import CpuClock, compile_kernels, run_tagrec, serving
from benchmarks.report import number, table
from tagrec.maintenance import tokens
from tagrec.sklearn import TagClassifier

Actions = Iterator[tuple[str, Callable[[], object], int]]
"""Each with its name, and how many times to do it."""

_NAME = "named"
_GIVEN = [generate.word(generate.STOP_WORDS + rank) for rank in range(20)]
_USERS = 3  # one for each way in to forget
_POSTS_A_USER = 20


def _library(store: str) -> Actions:
    titles = cycle(question["title"] for question in generate.questions(1_000))
    with tagrec.open(store) as home, home.collections.open(_NAME) as named:
        for name, tags in (("default", home), ("named", named)):
            tags.warm_up()
            yield f"Suggest, {name} collection", lambda: tags.suggest(next(titles), k=5), 100  # noqa: B023
        yield "Suggest among 20 tags", lambda: named.suggest(next(titles), k=5, only=_GIVEN), 100
        yield "List collections", home.collections.sizes, 100
        yield "List a user's posts", lambda: [*named.posts(user="gone 0")], 100
        yield "Get a token", partial(tokens.issue, named, "owner", tokens.SUGGESTING), 100
        yield "Set the method", partial(named.use_method, "ranker"), 20
        yield "Forget a user", partial(named.forget_user, "gone 0"), 1
        yield "Remove a collection", partial(home.collections.remove, "gone-0"), 1


def _command(store: str) -> Actions:
    def command(name: str, *words: str, collection: str = _NAME) -> Any:
        chosen = ["--collection", collection] if collection else []
        return name, partial(run_tagrec, *words, "--store", store, *chosen), 1

    suggest = "suggest", next(generate.questions(1))["title"], "-k5"
    yield command("Suggest, default collection", *suggest, collection="")
    yield command("Suggest, named collection", *suggest)
    yield command("Suggest among 20 tags", *suggest, *(f"--only={tag}" for tag in _GIVEN))
    yield command("List collections", "collections", collection="")
    yield command("List a user's posts", "export", "--user", "gone 1")
    yield command("Get a token", "token", "--suggest-only")
    yield command("Set the method", "settings", "--method", "ranker")
    yield command("Forget a user", "forget", "--user", "gone 1")
    yield command("Remove a collection", "collections", "remove", "gone-1", "--yes", collection="")


def _http(store: str) -> Actions:
    questions, api = cycle(generate.questions(1_000)), f"collections/{_NAME}/api"
    with serving(store) as server:

        def suggest(path: str, headers: dict[str, str] = server.authorization, **more: Any) -> Any:
            body = {"title": next(questions)["title"], "k": 5, **more}
            return server.call("POST", f"{path}/suggest", json=body, headers=headers)

        token = partial(server.call, "POST", f"api/collections/{_NAME}/token", json={})
        limited = {"Authorization": f"Bearer {token()['token']}"}
        # A large batch waits for the kernels, and loads the graph.
        server.call("POST", f"{api}/suggest/batch", json={"posts": [*generate.questions(500)]})
        yield "Suggest, default collection", partial(suggest, "api"), 200
        yield "Suggest, named collection", partial(suggest, api), 200
        yield "Suggest with a limited token", partial(suggest, api, limited), 200
        yield "Suggest among 20 tags", partial(suggest, api, only=_GIVEN), 200
        yield "List collections", partial(server.call, "GET", "api/collections"), 100
        yield "List a user's posts", partial(server.call, "GET", f"{api}/posts?user=gone+2"), 100
        yield "Get a token", token, 100
        method = {"method": "ranker"}
        yield "Set the method", partial(server.call, "PATCH", f"{api}/settings", json=method), 20
        yield "Forget a user", partial(server.call, "DELETE", f"{api}/users/gone%202"), 1
        yield "Remove a collection", partial(server.call, "DELETE", "api/collections/gone-2"), 1


def _python(posts: list[generate.Post], folder: Path) -> Actions:
    files = (folder / f"{place}.db" for place in count())

    def learn(given: Any, store: Callable[[], Any] = lambda: ":memory:") -> None:
        with tagrec.open(store()) as tags:
            tags.learn(given, fit=False)

    forms = {"a list": posts, "pandas": pd.DataFrame(posts), "Polars": pl.DataFrame(posts)}
    yield "Learn a list into a file", partial(learn, posts, partial(next, files)), 2
    for name, given in forms.items():
        yield f"Learn {name} into memory", partial(learn, given), 2
    titles, model = [post["title"] for post in posts], TagClassifier(k=5)
    yield "TagClassifier.fit", partial(model.fit, titles, [post["tags"] for post in posts]), 1
    tags = model.collection_
    tags.suggest_many(titles)
    yield "TagClassifier.predict", partial(model.predict, titles), 1
    yield "Suggest for the same titles", partial(tags.suggest_many, titles, k=5), 1
    yield "The graph as tables", tags.graph, 2
    graph = tags.graph()
    graph.to_networkx()
    yield f"Its {len(graph.edges['kind']):,} edges into NetworkX", graph.to_networkx, 1
    yield "Draw an answer", tags.suggest(titles[0], k=5, explain=True)._repr_html_, 100


def _timed(actions: Actions) -> dict[str, str]:
    clock, figures = CpuClock(), {}
    for name, action, times in actions:
        start = clock()
        for _ in range(times):
            action()
        figures[name] = number(max(clock() - start, 0) * 1000 / times)
    return figures


@click.command(context_settings={"show_default": True})
@click.option("--posts", "size", type=click.IntRange(100), default=2_000, help="In a collection.")
def main(size: int) -> None:
    """Print the milliseconds of CPU that each action takes, a client's share included."""
    os.environ["TAGREC_TOKEN"] = secrets.token_hex()  # or `tagrec token` would make the user's own
    compile_kernels()
    posts = [*generate.posts(size)]
    for place in range(_USERS * _POSTS_A_USER):
        posts[place]["user"] = f"gone {place % _USERS}"
    with tempfile.TemporaryDirectory() as folder:
        store = str(Path(folder, "store.db"))
        with tagrec.open(store) as home:
            for name in ("default", _NAME):
                home.collections.open(name).learn(posts)
            for place in range(_USERS):
                home.collections.open(f"gone-{place}").learn(posts[:200], fit=False)
        ways = {"Library": _library, "Command": _command, "HTTP": _http}
        columns = [_timed(way(store)) for way in ways.values()]
        rows = [[name, *(each.get(name, "") for each in columns)] for name in columns[-1]]
        click.echo(table(["CPU (ms)", *ways], rows))
        rows = [*map(list, _timed(_python(posts, Path(folder))).items())]
        click.echo(f"\n{table([f'In Python, with {size:,} posts', 'CPU (ms)'], rows)}")


if __name__ == "__main__":
    main()
