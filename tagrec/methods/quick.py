"""The default method's first pass, from single words alone."""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from tagrec import limits
from tagrec.columns import Terms
from tagrec.graph.kinds import EVERY_POST_KEY, Kind, node_id
from tagrec.graph.store import View
from tagrec.keys import url_text
from tagrec.methods.base import USUAL_NUMBER_OF_TAGS, Method, Request
from tagrec.methods.ranker.candidates import candidates_of
from tagrec.methods.ranker.choice import grouped
from tagrec.methods.ranker.probes import Probes, expand
from tagrec.post import Post, fold
from tagrec.suggestion import Suggestion
from tagrec.terms import Analyser
from tagrec.text import Memo, runs_of

_EDGES_PER_SOURCE = 12
_REASONS = 5
_RUN_TERMS: WeakKeyDictionary[Analyser, list[Callable[[str], bytes]]] = WeakKeyDictionary()


def _packed(kind: Kind, keys: Sequence[str]) -> bytes:
    return b"".join([node_id(kind, key).to_bytes(8, "little") for key in keys])


_EVERY_POST = _packed(Kind.ALL, [EVERY_POST_KEY])


class Quick(Method):
    def suggest(
        self, view: View, posts: Sequence[Post], request: Request
    ) -> list[list[Suggestion]]:
        analyser, k = view.state.analyser, request.k or USUAL_NUMBER_OF_TAGS
        wanted = k + max([len(post.tags) for post in posts])
        probes = _probes(analyser, posts)
        edges = view.traverse(probes.sources, max(_EDGES_PER_SOURCE, wanted))
        never = np.array([*map(analyser.tag_id, request.never)], np.int64)
        slots, scores = candidates_of(probes, edges, wanted, never)
        found = slots >= 0
        tags = view.names(edges.ids[slots[found]].tolist())
        answers = grouped(found.sum(1), tags, scores[found].tolist(), [False] * len(tags))
        if wanted > k:
            answers = [
                [each for each in answer if fold(each.tag) not in request.banned(post)][:k]
                for post, answer in zip(posts, answers, strict=True)
            ]
        if request.explain:
            return [_explained(view, *each, wanted) for each in zip(posts, answers, strict=True)]
        return answers


def _probes(analyser: Analyser, posts: Sequence[Post]) -> Probes:
    if analyser not in _RUN_TERMS:
        kinds = (Kind.WORD, Kind.TEXT_WORD, Kind.URL_WORD)
        _RUN_TERMS[analyser] = [_run_terms(analyser, kind) for kind in kinds]
    title, text, url = _RUN_TERMS[analyser]
    packed = []
    for post in posts:
        terms = [_EVERY_POST, *map(title, runs_of(post.title, limits.TITLE_WORDS))]
        if post.text:
            terms += map(text, runs_of(post.text, limits.TEXT_WORDS))
        if post.url:
            terms += map(url, runs_of(url_text(post.url), limits.URL_WORDS))
        if post.tags:
            terms.append(_packed(Kind.TAG_TAGS, [*map(fold, post.tags)]))
        packed.append(b"".join(terms))
    found = Terms.unpack(packed)
    return expand(found, np.zeros_like(found.ids))


def _run_terms(analyser: Analyser, kind: Kind) -> Callable[[str], bytes]:
    """From a run of characters straight to its words' ids, which is what makes this quick."""
    words = analyser.splitter.run_words
    return Memo(lambda run: _packed(kind, [word.stem for word in words[run]])).__getitem__


def _explained(view: View, post: Post, answer: list[Suggestion], wanted: int) -> list[Suggestion]:
    from tagrec.methods.ranker.paths import paths_to, worded

    analyser = view.state.analyser
    question, probes = analyser.question(post, None), _probes(analyser, [post])
    edges = view.traverse(probes.sources, max(_EDGES_PER_SOURCE, wanted))
    paths = paths_to([each.tag for each in answer], analyser, question, probes, edges)

    def explain(suggestion: Suggestion) -> Suggestion:
        leading = [each for (_, tag), each in paths.items() if tag == suggestion.tag]
        total = sum(each[0].pull for each in leading)
        leading.sort(key=lambda each: -each[0].pull)
        shares = ((each, suggestion.score * each[0].pull / total) for each in leading[:_REASONS])
        return suggestion._replace(reasons=tuple(worded(*share, question) for share in shares))

    return [*map(explain, answer)]
