"""Makes any method's answers those of the vocabulary: its subjects, with their URIs and labels."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tagrec import limits
from tagrec.analysis.language import code_of
from tagrec.collection.rules import Rules
from tagrec.errors import InputError
from tagrec.graph.store import State
from tagrec.graph.subjects import Subjects
from tagrec.graph.subjects.layout import Header
from tagrec.methods.base import Request
from tagrec.post import Post, fold
from tagrec.subject import Subject, base_language
from tagrec.suggestion import Suggestion

Answers = list[list[Suggestion]]
Ask = Callable[[Sequence[Post], Request], Answers]

_FIRST_WIDENING = 32


def label_languages(state: State) -> list[str]:
    """Those of the vocabulary's labels. Tags that name none are in the collection's language."""
    header = Header.of(state.settings)
    return (header and header.languages) or [code_of(state.analyser.settings.language)]


def check_language(state: State, language: str | None) -> None:
    if not language:
        return
    known = label_languages(state)
    if base_language(language.lower()) not in map(base_language, known):
        raise InputError(f"There are no labels in {language[:20]!r}, only in {', '.join(known)}.")


def answers_of(
    subjects: Subjects,
    state: State,
    ask: Ask,
    posts: Sequence[Post],
    request: Request,
    language: str | None,
) -> Answers:
    """A post whose answer loses tags that the vocabulary rules out is asked again for more."""
    request = replace(
        request,
        never=_never(subjects, Rules(state)),
        only=request.only and request.only | _tags(subjects, request.only),
        new_tags=request.new_tags and not subjects.header.closed,
    )
    posts, k = subjects.retagged(posts), request.k
    language = (language or subjects.header.language).lower()
    answers: Answers = [[] for _ in posts]
    waiting: Sequence[int] = range(len(posts))
    while waiting:
        found = ask([posts[number] for number in waiting], request)
        meanings = _meanings(subjects, state, found)
        short = []
        for number, answer in zip(waiting, found, strict=True):
            described = _described(answer, meanings, language, subjects.header.closed)
            answers[number] = _allowed(described, request, posts[number])[:k]
            if k and len(answers[number]) < k and len(answer) == request.k != limits.SUGGESTIONS:
                short.append(number)
        wider = min(max(4 * (request.k or 0), _FIRST_WIDENING), limits.SUGGESTIONS)
        waiting, request = short, replace(request, k=wider)
    return answers


def _never(subjects: Subjects, rules: Rules) -> frozenset[str]:
    """Rules may name a subject in any way. One that a merge leads to has not been merged away."""
    banned = rules.outcomes(rules.banned)
    in_use = _tags(subjects, rules.outcomes(rule.into for rule in rules.all))
    return rules.never() - in_use | banned | _tags(subjects, banned)


def _tags(subjects: Subjects, names: Iterable[str]) -> set[str]:
    return {fold(subject.tag) for subject in subjects.named(names).values()}


def _meanings(subjects: Subjects, state: State, answers: Answers) -> dict[str, list[Subject]]:
    tags = [*dict.fromkeys(each.tag for answer in answers for each in answer)]
    found = subjects.at([*map(state.analyser.tag_id, tags)])
    meanings = {tag: [subject] for tag, subject in zip(tags, found, strict=True) if subject}
    if others := [tag for tag in tags if tag not in meanings]:
        meanings.update(zip(others, subjects.meanings(others), strict=True))
    return meanings


def _described(
    answer: Sequence[Suggestion],
    meanings: dict[str, list[Subject]],
    language: str,
    closed: bool,
) -> list[Suggestion]:
    described: dict[str, Suggestion] = {}
    for suggestion in answer:
        named = meanings[suggestion.tag]
        if all(subject.deprecated for subject in named) and (named or closed):
            continue
        if len(named) == 1:
            (subject,) = named
            suggestion = suggestion._replace(
                tag=subject.tag,
                new=False,
                uri=subject.uri,
                label=subject.label(language),
                notation=subject.notation,
            )
        # A label that several subjects share stands only where posts have it.
        if not (suggestion.new and named):
            described.setdefault(suggestion.tag, suggestion)
    return [*described.values()]


def _allowed(answer: list[Suggestion], request: Request, post: Post) -> list[Suggestion]:
    """A new tag may have turned out to be a subject that is ruled out."""
    if not (request.never or post.tags or request.only is not None):
        return answer
    return [each for each in answer if request.allows(post, each.tag)]
