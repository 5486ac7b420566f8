"""The library's front door: one collection, with the same verbs as the command line and HTTP."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache, partial
from itertools import chain
from threading import Thread
from typing import TYPE_CHECKING, Any, Self

from tagrec import forks, limits, methods
from tagrec.analysis.settings import TextSettings
from tagrec.batching import batches
from tagrec.collection import forgetting, refit, saving, vocabulary_answers
from tagrec.collection.ledger import Learnt, Progress
from tagrec.collection.merges import Merges
from tagrec.collection.rules import NEVER, Rules
from tagrec.errors import EmptyStoreError, InputError, NotFoundError, StoreError, TagrecError
from tagrec.graph.store import Selection, State, Store, Transaction, View, annotate, scan
from tagrec.graph.subjects import stored_subjects, subjects_of, with_subjects
from tagrec.methods.base import Method, Request
from tagrec.post import Post, as_post, fold
from tagrec.suggestion import Suggestion
from tagrec.threads import in_threads, one_at_a_time, shares

if TYPE_CHECKING:
    from tagrec.collection.imports.library import Imports
    from tagrec.collection.imports.run import ImportRun
    from tagrec.collection.vocabulary import Vocabulary

PostLike = Post | Mapping[str, Any]

_QUESTIONS_AT_ONCE = 256
_EXAMPLES = 3


class _UnfittedError(Exception):
    """The method must be fitted before it answers."""


class Recommender:
    """Safe to share between threads. With `background`, no call waits for a method to be fitted."""

    def __init__(self, store: Store, *, background: bool = False) -> None:
        self.store = store
        self._background = background
        self._other_method = lru_cache(maxsize=64)(methods.create)
        self._fitting = forks.Lock()

    def learn(
        self,
        posts: Iterable[PostLike],
        *,
        imported: bool = False,
        fit: bool = True,
        cluster: str | None = None,
        progress: Progress = lambda done: None,
    ) -> Learnt:
        """Add posts, or replace those with the same id. If one is not valid, nothing changes.

        A post without an id updates the one that has its URL or content, and wipes nothing in it.
        `imported` marks them as copies from elsewhere, which are merged as a file's posts are.
        `cluster` is the address of a Dask scheduler, whose workers then do the counting.
        """
        if isinstance(posts, Mapping | str):
            raise InputError("learn takes a list of posts. Put a single post in [brackets].")
        checked = [*map(as_post, posts)]
        if imported:
            from tagrec.collection.imports.delivery import Delivery

            with self.importing(fit=fit, cluster=cluster, progress=progress) as run:
                run.add(Delivery.of_posts(checked))
                return run.finish()
        with _workers_of(cluster) as workers:
            # One post is written first, which tells the state and so saves two reads of it.
            if is_bulk := len(checked) != 1:
                refit.follow_language(self.store, self.state, checked)
            find_terms = workers.terms if workers else None
            learnt, state = saving.save_all(self.store, checked, progress, find_terms)
            if not is_bulk:
                refit.follow_language(self.store, state, checked)
            del checked  # Counting the graph needs the memory.
            if workers:
                workers.count(self.store)
        self._settle(fit, None if is_bulk else state)
        return learnt

    def change(
        self, post: PostLike, decide: Callable[[Post | None], Post]
    ) -> tuple[Post | None, Post]:
        """Learn what `decide` makes of the post that `find` would give, with no write in between.

        `decide` may be called more than once. Gives the post as it was, and as it is now.
        """
        old, new, state = saving.change(self.store, as_post(post), decide)
        refit.follow_language(self.store, state, [new])
        self._settle(state=state)
        return old, new

    def find(self, post: PostLike) -> Post | None:
        """The stored post that has this one's id, or else its DOI, URL or content."""
        checked = as_post(post)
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

        return Vocabulary(self.store, self._settle)

    @contextmanager
    def importing(
        self, *, fit: bool = True, cluster: str | None = None, **choices: Any
    ) -> Iterator["ImportRun"]:
        """An import, for a kind of source that `imports` does not read by itself."""
        from tagrec.collection.imports.run import ImportRun

        with _workers_of(cluster) as workers:
            yield ImportRun(self.store, find_terms=workers.terms if workers else None, **choices)
            if workers:
                workers.count(self.store)
        self._other_method.cache_clear()
        self._settle(fit)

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
    ) -> list[Suggestion]:
        """The best `k` tags, or as many as are worth showing. `tags` are those already chosen."""
        texts = {"title": title, "text": text, "url": url, "user": user, "resource": resource}
        post = {**texts, "time": time, "clues": clues, "tags": tags}
        return self.suggest_many(
            [post],
            k=k,
            method=method,
            explain=explain,
            new_tags=new_tags,
            language=language,
            chosen=True,
        )[0]

    def suggest_many(
        self,
        posts: Iterable[PostLike],
        *,
        k: int | None = None,
        method: str | None = None,
        explain: bool = False,
        new_tags: bool | None = None,
        language: str | None = None,
        chosen: bool = False,
        cluster: str | None = None,
        progress: Progress = lambda done: None,
    ) -> list[list[Suggestion]]:
        """An answer for each post, in order. Its tags are not read, unless they are `chosen`.

        `language` is that of the subjects' labels, if there is a vocabulary.
        """
        if k is not None and not 1 <= k <= limits.SUGGESTIONS:
            raise InputError(f"k must be from 1 to {limits.SUGGESTIONS}.")
        scorer = self._method(method)
        questions = [as_post(post) if chosen else _without_tags(post) for post in posts]

        def answer(view: View, batch: Sequence[Post], may_fit: bool) -> list[list[Suggestion]]:
            state, subjects = view.state, subjects_of(view)
            vocabulary_answers.check_language(state, language)
            if not (state.tagged or subjects):
                raise EmptyStoreError(
                    "There are no tagged posts to learn from yet."
                    " Run `tagrec learn FILE`, or try `tagrec suggest --demo sourdough`."
                )
            # The default is fitted by `learn`; the others only if someone uses them.
            if may_fit and scorer.name != methods.DEFAULT and refit.is_due(scorer, state):
                raise _UnfittedError
            allows_new = state.settings.get("new_tags", True) if new_tags is None else new_tags
            request = Request(k, explain, allows_new, Rules(state).never())
            ask = partial(_in_threads, scorer, view)
            if subjects:
                found = vocabulary_answers.answers_of(
                    subjects, state, ask, batch, request, language
                )
            else:
                found = ask(batch, request)
            return [*map(partial(_with_examples, view), batch, found)] if explain else found

        if cluster:
            options: dict[str, Any] = {"k": k, "method": method, "explain": explain}
            options |= {"new_tags": new_tags, "language": language, "chosen": True}
            self.suggest_many(questions[:1], **options)  # Fits the method once, for all workers.
            with _workers_of(cluster) as workers:
                return [*workers.answers(self.store, Recommender, questions, options, progress)]

        scorer.prepare(self.store)
        answers = []
        for batch in batches(questions, max(_QUESTIONS_AT_ONCE, 8 * scorer.posts_per_thread)):
            try:
                answers += self.store.read(partial(answer, batch=batch, may_fit=True))
            except _UnfittedError:
                self._fit(scorer)
                answers += self.store.read(partial(answer, batch=batch, may_fit=False))
            progress(len(batch))
        return answers

    def get(self, post_id: str) -> Post | None:
        record = self.store.read(lambda view: view.records([post_id])).get(post_id)
        return record.post if record else None

    def posts(self, *, tagged: bool | None = None) -> Iterator[Post]:
        """Every post, in the order of learning."""
        return (record.post for record in scan(self.store, Selection(tagged=tagged)))

    def ids(self, prefix: str = "") -> list[str]:
        return [record.post.id for record in scan(self.store, Selection(id_prefix=prefix))]

    @property
    def state(self) -> State:
        return self.store.read(lambda view: view.state)

    def status(self) -> dict[str, Any]:
        state, sizes = self.store.read(lambda view: (view.state, view.sizes()))
        return {
            "store": self.store.address.encode(errors="replace").decode(),
            "posts": state.posts,
            "tagged": state.tagged,
            **sizes,
            "language": state.analyser.settings.language,
            "fitted": {
                name.removeprefix(methods.FITTED): {"posts": fitted["posts"]}
                for name, fitted in sorted(state.settings.items())
                if name.startswith(methods.FITTED) and fitted["model"] is not None
            },
        }

    def setting(self, name: str, default: Any = None) -> Any:
        return self.state.settings.get(name, default)

    def configure(self, name: str, value: Any) -> None:
        """Save a JSON setting with the collection. None removes it."""
        self.store.write(lambda transaction: transaction.configure(name, value))

    def never_suggest(self, add: Iterable[str] = (), remove: Iterable[str] = ()) -> list[str]:
        """Change the list of tags that are never suggested, and return it."""
        added, removed = [*add], [*remove]

        def change(transaction: Transaction) -> list[str]:
            rules = Rules(transaction.state)
            lifted = rules.outcomes(removed)
            never = {
                t for t in (*rules.banned, *map(fold, added)) if rules.outcome(t) not in lifted
            }
            transaction.configure(NEVER, sorted(never) or None)
            return sorted(rules.outcomes(never))

        if added or removed:
            return self.store.write(change)
        return sorted((rules := Rules(self.state)).outcomes(rules.banned))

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
        if (scorer := self._method(method)).fits:
            refit.fit(self.store, scorer)

    def warm_up(self) -> None:
        """Load the graph and the default method, so that no later question waits for them."""
        self.store.warm_up()
        if subjects := stored_subjects(self.store, self.state.settings):
            subjects.warm_up()
        if self.state.tagged:
            self.suggest("Any title", k=1)

    def close(self) -> None:
        with self._fitting:
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @cached_property
    def _default(self) -> Method:
        return methods.create(methods.DEFAULT)

    def _method(self, name: str | None) -> Method:
        return self._other_method(name) if name and name != methods.DEFAULT else self._default

    def _settle(self, fit: bool = True, state: State | None = None) -> None:
        if fit and refit.is_due(self._default, state or self.state):
            self._fit(self._default)
        self.store.settle()

    def _let_go(self) -> None:
        self._other_method.cache_clear()  # Some keep the words of forgotten posts in memory.
        self.store.settle()

    def _fit(self, method: Method) -> None:
        if not self._background:
            self._try_to_fit(method)
        elif self._fitting.acquire(blocking=False):
            Thread(target=self._fit_and_release, args=[method], daemon=True).start()

    def _fit_and_release(self, method: Method) -> None:
        try:
            self._try_to_fit(method, TagrecError)
        finally:
            self._fitting.release()

    def _try_to_fit(self, method: Method, harmless: type[TagrecError] = StoreError) -> None:
        """Every method answers unfitted too, so a store that cannot save the fit fails no call."""
        try:
            refit.fit(self.store, method)
        except harmless as error:
            logging.getLogger(__name__).warning("Could not fit %s: %s", method.name, error)


def _in_threads(
    method: Method, view: View, posts: Sequence[Post], request: Request
) -> list[list[Suggestion]]:
    pieces = shares(posts, method.posts_per_thread) if method.posts_per_thread else [posts]
    if len(pieces) == 1:
        return method.suggest(with_subjects(view, subjects_of(view)), posts, request)
    shared = one_at_a_time(view)
    answer = partial(method.suggest, with_subjects(shared, subjects_of(shared)), request=request)
    return [*chain.from_iterable(in_threads(answer, pieces))]


def _workers_of(cluster: str | None) -> AbstractContextManager[Any]:
    if not cluster:
        return nullcontext()
    from tagrec.collection.cluster import connect

    return connect(cluster)


def _without_tags(post: PostLike) -> Post:
    if isinstance(post, Post):
        return as_post(post).with_tags(()) if post.tags else as_post(post)
    return Post.from_json({**post, "tags": None} if isinstance(post, (dict, Mapping)) else post)


def _with_examples(view: View, post: Post, answer: list[Suggestion]) -> list[Suggestion]:
    return [each._replace(examples=_examples(view, post, each)) for each in answer]


def _examples(view: View, post: Post, suggestion: Suggestion) -> tuple[Post, ...]:
    """The latest other posts that have the tag and share its strongest clue."""
    if suggestion.new:
        return ()
    term = next((reason.term for reason in suggestion.reasons if reason.term is not None), None)
    tag = view.state.analyser.tag_id(suggestion.tag)
    terms = () if term is None else (term,)
    records = view.select(Selection(tag=tag, terms=terms, newest_first=True, limit=_EXAMPLES + 1))
    return tuple(record.post for record in records if record.post.id != post.id)[:_EXAMPLES]
