"""Puts posts to a method, a batch at a time, and completes its answers."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from tagrec import limits, methods
from tagrec.batching import batches
from tagrec.collection import refit, vocabulary_answers
from tagrec.collection.ledger import Progress
from tagrec.collection.rules import Rules
from tagrec.collection.scorers import Scorers
from tagrec.collection.vocabulary_answers import Answers
from tagrec.errors import EmptyStoreError, InputError
from tagrec.graph import named
from tagrec.graph.store import Selection, State, Store, View
from tagrec.graph.subjects import Subjects, subjects_of, with_subjects
from tagrec.methods.base import Method, Request
from tagrec.post import Post
from tagrec.suggestion import Suggestion
from tagrec.threads import in_threads, one_at_a_time, shares

_QUESTIONS_AT_ONCE = 256
_EXAMPLES = 3


class Options(NamedTuple):
    """Those of `Recommender.suggest`."""

    k: int | None
    method: str | None
    explain: bool
    new_tags: bool | None
    language: str | None
    only: tuple[str, ...] | None

    @classmethod
    def checked(
        cls,
        k: int | None,
        method: str | None,
        explain: bool,
        new_tags: bool | None,
        language: str | None,
        only: Iterable[str] | None,
    ) -> "Options":
        if k is not None and not 1 <= k <= limits.SUGGESTIONS:
            raise InputError(f"k must be from 1 to {limits.SUGGESTIONS}.")
        tags = None if only is None else (*only,)
        if isinstance(only, str) or not all(isinstance(tag, str) for tag in tags or ()):
            raise InputError('`only` must be a list of tags, like ["bread", "baking"].')
        return cls(k, method, explain, new_tags, language, tags)


class _UnreadyError(Exception):
    """The method must be fitted first, or the collection has chosen another."""

    def __init__(self, state: State) -> None:
        self.state = state


def answers(
    store: Store,
    scorers: Scorers,
    posts: Sequence[Post],
    options: Options,
    progress: Progress = lambda done: None,
) -> Answers:
    def scorer_in(state: State | None) -> Method:
        return scorers.named(options.method) if options.method else scorers.own(state)

    def answer(view: View, batch: Sequence[Post], may_wait: bool) -> Answers:
        state = view.state
        if not state.exists:
            raise named.unknown(store, store.collection)
        # `learn` fits the collection's own method. The others are fitted if someone uses them.
        is_own = scorer.name == methods.own_in(state.settings)
        if may_wait and not is_own and (not options.method or refit.is_due(scorer, state)):
            raise _UnreadyError(state)
        return _answers_in(view, scorer, batch, options)

    (scorer := scorer_in(None)).prepare(store)
    found: Answers = []
    for batch in batches(posts, max(_QUESTIONS_AT_ONCE, 8 * scorer.posts_per_thread)):
        try:
            found += store.read(partial(answer, batch=batch, may_wait=True))
        except _UnreadyError as unready:
            if options.method:
                scorers.fit_soon(scorer)
            else:
                (scorer := scorer_in(unready.state)).prepare(store)
            found += store.read(partial(answer, batch=batch, may_wait=False))
        progress(len(batch))
    return found


def _answers_in(view: View, method: Method, posts: Sequence[Post], options: Options) -> Answers:
    state, subjects = view.state, subjects_of(view)
    vocabulary_answers.check_language(state, options.language)
    if not (state.tagged or subjects):
        raise EmptyStoreError(
            "There are no tagged posts to learn from yet."
            " Run `tagrec learn FILE`, or try `tagrec suggest --demo sourdough`."
        )
    rules, new_tags = Rules(state), options.new_tags
    if new_tags and subjects and subjects.header.closed:
        raise InputError("The vocabulary is closed, so it gets no new tags. Load it with --open.")
    request = Request(
        options.k,
        options.explain,
        state.settings.get("new_tags", True) if new_tags is None else new_tags,
        rules.never(),
        None if options.only is None else _tags_named(options.only, rules, subjects),
    )
    ask = partial(_in_threads, method, view)
    if subjects:
        found = vocabulary_answers.answers_of(
            subjects, state, ask, posts, request, options.language
        )
    else:
        found = ask(posts, request)
    return [*map(partial(_with_examples, view), posts, found)] if options.explain else found


def _tags_named(names: Sequence[str], rules: Rules, subjects: Subjects | None) -> frozenset[str]:
    """A name may have been merged away, or be a subject's URI or any of its labels."""
    names = [*names, *rules.outcomes(names)]
    meant = [subject.tag for subject in subjects.named(names).values()] if subjects else []
    return frozenset(rules.outcomes([*names, *meant]))


def _in_threads(method: Method, view: View, posts: Sequence[Post], request: Request) -> Answers:
    pieces = shares(posts, method.posts_per_thread) if method.posts_per_thread else [posts]
    if len(pieces) == 1:
        return method.suggest(with_subjects(view, subjects_of(view)), posts, request)
    shared = one_at_a_time(view)
    answer = partial(method.suggest, with_subjects(shared, subjects_of(shared)), request=request)
    return [*chain.from_iterable(in_threads(answer, pieces))]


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
