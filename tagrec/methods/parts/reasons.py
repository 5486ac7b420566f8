"""Trails of node ids, put into words."""

from collections import defaultdict
from dataclasses import replace

from tagrec.analysis.clues import PERIOD_HOURS, resource_of
from tagrec.analysis.kinds import EVERY_POST, Kind, as_kind, edge_type, kind_of, node_id
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.scores import Hop, Scores, Trail
from tagrec.post import Post
from tagrec.suggestion import Reason, Step

_REASONS = 6
_TAGGED = " are tagged “{target}”"
# A source's role in a Step, and how its edge is told.
_WORDING = {
    Kind.WORD: ("word", "{weight} of {count} posts with “{source}” in the title" + _TAGGED),
    Kind.WORD_WORDS: ("word", "{weight} of {count} titles with “{source}” also have “{target}”"),
    Kind.NAME: ("name", "“{source}” names the tag “{target}”"),
    Kind.TAG_TAGS: ("tag", "{weight} of {count} posts tagged “{source}” also have “{target}”"),
    Kind.URL_WORD: ("url", "{weight} of {count} posts with “{source}” in the URL" + _TAGGED),
    Kind.USER: ("user", "{weight} of {count} posts by {source}" + _TAGGED),
    Kind.RESOURCE: ("resource", "{weight} of {count} posts about {source}" + _TAGGED),
    Kind.ALL: ("user", "{weight} of all {count} posts" + _TAGGED),
    **dict.fromkeys(PERIOD_HOURS, ("time", "{weight} of {count} recent posts" + _TAGGED)),
}
# The kind of node that holds the name for another kind.
_NAMED_BY = {Kind.TAG_TAGS: Kind.TAG, Kind.WORD_WORDS: Kind.WORD, Kind.NAME: Kind.WORD}


def explain(questions: Questions, scores: Scores) -> list[tuple[Reason, ...]]:
    """Each row's strongest reasons."""
    trails = [_strongest(scores.why(row)) for row in range(len(scores.nodes))]
    hops = {hop for each in trails for trail in each for hop in trail.hops}
    nodes = [*{_named(node) for hop in hops for node in (hop.source, hop.target)}]
    stored = dict(zip(nodes, questions.view.names(nodes), strict=True))
    own = [_own_names(questions, post) for post in questions.posts]

    def reason(trail: Trail, post: int, score: float) -> Reason:
        def name(node: int) -> str:
            return own[post].get(_named(node)) or stored[_named(node)]

        return _reason(trail, score, [(name(hop.source), name(hop.target)) for hop in trail.hops])

    return [
        tuple(reason(trail, post, score) for trail in each)
        for each, post, score in zip(trails, scores.posts, scores.values.tolist(), strict=True)
    ]


def _strongest(trails: list[Trail]) -> list[Trail]:
    shares: dict[tuple[tuple[Hop, ...], Reason | None], float] = defaultdict(float)
    for share, hops, given in trails:
        shares[hops, given] += float(share)
    ways = sorted(shares, key=lambda way: -shares[way])[:_REASONS]
    return [Trail(shares[way], *way) for way in ways]


def _reason(trail: Trail, score: float, names: list[tuple[str, str]]) -> Reason:
    steps, clauses, term = [], [], None
    for hop, (source, target) in zip(trail.hops, names, strict=True):
        kind = kind_of(hop.source)
        role, wording = _WORDING[kind]
        steps.append(Step(edge_type(kind), role, source, target, hop.weight, hop.posts))
        clauses.append(wording.format_map(vars(steps[-1])))
        term = None if kind in (Kind.NAME, Kind.ALL) else hop.source
    reason = trail.given or Reason(", and ".join(clauses), 0)
    if steps:
        reason = replace(reason, path=tuple(steps), term=term)
    return replace(reason, strength=trail.share * score)


def _named(node: int) -> int:
    return as_kind(node, _NAMED_BY.get(kind_of(node), kind_of(node)))


def _own_names(questions: Questions, post: Post) -> dict[int, str]:
    """The nodes that the post starts from, as the post itself writes them."""
    analyser = questions.analyser
    names = {EVERY_POST: "all posts", **questions.periods(post)}
    for kind, key in ((Kind.USER, post.user), (Kind.RESOURCE, resource_of(post))):
        names[node_id(kind, key)] = key
    url_words = analyser.url_words(post)
    words = [*analyser.title_words(post), *url_words, *analyser.text_words(post)]
    for kind, group in ((Kind.WORD, words), (Kind.URL_WORD, url_words)):
        names |= {node_id(kind, word.stem): word.spelling for word in reversed(group)}
    return names
