"""The library's front door: one collection, with the same verbs as the command line and HTTP."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from tagrec.analysis.settings import TextSettings
from tagrec.collection import asking, forgetting, learning, refit, rules, saving, summary, users
from tagrec.collection.ledger import Learnt, Progress
from tagrec.collection.merges import Merges
from tagrec.collection.scorers import Background, Scorers
from tagrec.collection.siblings import Collections
from tagrec.errors import NotFoundError
from tagrec.frames import Frame, PostLike, post_of, posts_of
from tagrec.graph import tables
from tagrec.graph.store import Selection, State, Store, Transaction, annotate, scan
from tagrec.graph.subjects import stored_subjects
from tagrec.post import Post
from tagrec.suggestion import Suggestion, Suggestions

if TYPE_CHECKING:
    from tagrec.collection.imports.library import Imports
    from tagrec.collection.imports.run import ImportRun
    from tagrec.collection.vocabulary import Vocabulary


class Recommender:
    """Safe to share between threads. With `background`, no call waits for a method to be fitted."""

    def __init__(self, store: Store, *, background: bool | Background = False) -> None:
        self.store = store
        self._owns_background = background is True
        self._background = Background() if background is True else background or None
        self._scorers = Scorers(store, self._background)

    def learn(
        self,
        posts: Iterable[PostLike] | Frame,
        *,
        imported: bool = False,
        fit: bool = True,
        cluster: str | None = None,
        progress: Progress = lambda done: None,
    ) -> Learnt:
        """Add a list or frame of posts, or replace those with the same id.

        If one is not valid, nothing changes.
        A post without an id updates the one that has its URL or content, and wipes nothing in it.
        `imported` marks them as copies from elsewhere, which are merged as a file's posts are.
        `cluster` is the address of a Dask scheduler, whose workers then do most of the work.
        """
        checked = posts_of(posts)
        if imported:
            from tagrec.collection.imports.delivery import Delivery

            with self.importing(fit=fit, cluster=cluster, progress=progress) as run:
                run.add(Delivery.of_posts(checked))
                return run.finish()
        learnt, state = learning.learn(self.store, checked, cluster, progress, fit)
        self._scorers.settle(fit, state)
        return learnt

    def change(
        self, post: PostLike, decide: Callable[[Post | None], Post]
    ) -> tuple[Post | None, Post]:
        """Learn what `decide` makes of the post that `find` would give, with no write in between.

        `decide` may be called more than once. Gives the post as it was, and as it is now.
        """
        old, new, state = saving.change(self.store, post_of(post), decide)
        refit.follow_language(self.store, state, [new])
        self._scorers.settle(state=state)
        return old, new

    def find(self, post: PostLike) -> Post | None:
        """The stored post that has this one's id, or else its DOI, URL or content."""
        checked = post_of(post)
        return self.store.read(lambda view: saving.find(view, checked))

    def forget(self, ids: str | Iterable[str], *, strictly: bool = False) -> int:
        """Remove posts and all that they taught. Returns how many there were.

        `strictly` makes an unknown id an error, and nothing is then forgotten.
        """
        ids = [ids] if isinstance(ids, str) else [*ids]
        if strictly:
            self.store.read(lambda view: forgetting.check_known(view, ids))
        forgotten = forgetting.forget(self.store, ids)
        self._let_go()
        return forgotten

    def forget_if(self, post_id: str, check: Callable[[Post], object]) -> bool:
        """Forget a post unless `check` raises an error, with no write in between."""
        forgotten = forgetting.forget(self.store, [post_id], check)
        self._let_go()
        return bool(forgotten)

    def forget_user(self, user: str) -> int:
        """Forget every post of one user. Returns how many there were."""
        forgotten = users.forget(self.store, user)
        self._let_go()
        return forgotten

    @property
    def collections(self) -> Collections["Recommender"]:
        """All those of this store."""
        return Collections(self.store, partial(Recommender, background=self._background or False))

    @cached_property
    def imports(self) -> "Imports":
        from tagrec.collection.imports.library import Imports

        return Imports(self.store, self.importing, self._let_go)

    @property
    def merges(self) -> Merges:
        return Merges(self.store)

    @cached_property
    def vocabulary(self) -> "Vocabulary":
        from tagrec.collection.vocabulary import Vocabulary

        return Vocabulary(self.store, self._scorers.settle)

    @contextmanager
    def importing(
        self, *, fit: bool = True, cluster: str | None = None, **choices: Any
    ) -> Iterator["ImportRun"]:
        """An import, for a kind of source that `imports` does not read by itself."""
        with learning.import_run(self.store, cluster, fit, **choices) as run:
            yield run
        self._scorers.let_go()
        self._scorers.settle(fit)

    def suggest(
        self,
        title: str = "",
        *,
        text: str = "",
        url: str = "",
        user: str = "",
        resource: str = "",
        time: datetime | str | None = None,
        clues: Mapping[str, str | Sequence[str]] | None = None,
        tags: Iterable[str] = (),
        k: int | None = None,
        method: str | None = None,
        explain: bool = False,
        new_tags: bool | None = None,
        language: str | None = None,
        only: Iterable[str] | None = None,
    ) -> list[Suggestion]:
        """The best `k` tags, or as many as are worth showing. `tags` are those already chosen.

        `only` limits the answer to these tags. `language` is that of a vocabulary's labels.
        """
        texts = {"title": title, "text": text, "url": url, "user": user, "resource": resource}
        post = post_of({**texts, "time": time, "clues": clues, "tags": tags})
        options = asking.Options.checked(k, method, explain, new_tags, language, only)
        return Suggestions(asking.answers(self.store, self._scorers, [post], options)[0])

    def suggest_many(
        self,
        posts: Iterable[PostLike | str] | Frame,
        *,
        k: int | None = None,
        method: str | None = None,
        explain: bool = False,
        new_tags: bool | None = None,
        language: str | None = None,
        only: Iterable[str] | None = None,
        chosen: bool = False,
        cluster: str | None = None,
        progress: Progress = lambda done: None,
    ) -> list[list[Suggestion]]:
        """An answer for each post or title, in order. Its tags are read only if `chosen`."""
        options = asking.Options.checked(k, method, explain, new_tags, language, only)
        questions = posts_of(posts, titles=True, with_tags=chosen)
        if not cluster:
            return asking.answers(self.store, self._scorers, questions, options, progress)
        same: dict[str, Any] = options._asdict() | {"chosen": True}
        self.suggest_many(questions[:1], **same)  # Fits the method once, for all workers.
        with learning.workers_of(cluster) as workers:
            return [*workers.answers(self.store, Recommender, questions, same, progress)]

    def get(self, post_id: str) -> Post | None:
        record = self.store.read(lambda view: view.records([post_id])).get(post_id)
        return record.post if record else None

    def posts(self, *, tagged: bool | None = None, user: str | None = None) -> Iterator[Post]:
        """Every post, or every one of a user's, in the order of learning."""
        return users.posts(self.store, user, tagged)

    def ids(self, prefix: str = "") -> list[str]:
        return [record.post.id for record in scan(self.store, Selection(id_prefix=prefix))]

    @property
    def state(self) -> State:
        return self.store.read(lambda view: view.state)

    def status(self) -> dict[str, Any]:
        return summary.status(self.store)

    def graph(self, kinds: Iterable[str] | None = None, *, min_weight: int = 1) -> tables.Tables:
        """Tags and title words, and the edges between them, of all kinds or of these."""
        wanted = tables.checked_kinds(kinds)
        return tables.tables_of(*self.store.read(lambda v: tables.read(v, wanted, min_weight)))

    def setting(self, name: str, default: Any = None) -> Any:
        return self.state.settings.get(name, default)

    def configure(self, name: str, value: Any) -> None:
        """Save a JSON setting with the collection. None removes it."""
        self.store.write(lambda transaction: transaction.configure(name, value))

    def never_suggest(self, add: Iterable[str] = (), remove: Iterable[str] = ()) -> list[str]:
        """Change the list of tags that are never suggested, and return it."""
        return rules.change_never(self.store, [*add], [*remove])

    def use_method(self, method: str) -> None:
        """Make this the method that answers when none is named, and that `learn` keeps fitted."""
        self._scorers.choose(method)

    def use_text_settings(self, **changes: Any) -> TextSettings:
        """Change how text becomes words, and count every post anew."""
        settings = replace(self.state.analyser.settings, **changes)
        if "language" in changes:
            self.configure("language_is_set", True)
        refit.use_text_settings(self.store, settings)
        self.store.settle()
        return settings

    def notes(self, post_id: str) -> Mapping[str, Any]:
        record = self.store.read(lambda view: view.records([post_id])).get(post_id)
        return record.notes if record else {}

    def annotate(self, notes: Mapping[str, Mapping[str, Any]]) -> None:
        """Keep JSON with posts, by id and topic, in one transaction. None removes a topic."""

        def work(transaction: Transaction) -> None:
            if unknown := annotate(transaction, notes):
                raise NotFoundError(f"There is no post {unknown[0]!r}. Learn it first.")

        self.store.write(work)

    def annotated(self, topic: str) -> dict[str, Any]:
        """Each post's note on this topic, by id."""
        noted = scan(self.store, Selection(noted=True))
        return {record.post.id: record.notes[topic] for record in noted if topic in record.notes}

    def fit(self, method: str | None = None) -> None:
        """Fit a method to the collection now. This happens by itself as the collection grows."""
        scorer = self._scorers.named(method) if method else self._scorers.own(self.state)
        if scorer.fits:
            refit.fit(self.store, scorer)

    def warm_up(self) -> None:
        """Load the graph and the collection's method, so that no later question waits for them."""
        self.store.warm_up()
        if subjects := stored_subjects(self.store, self.state.settings):
            subjects.warm_up()
        if self.state.tagged:
            self.suggest("Any title", k=1)

    def close(self) -> None:
        if self._background and self._owns_background:
            self._background.finish(self.store.collection)
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _let_go(self) -> None:
        self._scorers.let_go()
        self.store.settle()
