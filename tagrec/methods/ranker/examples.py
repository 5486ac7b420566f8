"""Examples to fit the ranker on: posts answered by a graph of only the posts before them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tagrec.analysis.terms import Question, few_enough
from tagrec.graph.memory import MemoryGraph
from tagrec.graph.store import Graph, Record
from tagrec.graph.subjects import Subjects, with_subjects
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.evidence import Gather
from tagrec.methods.ranker.scope import Scope
from tagrec.post import Post
from tagrec.threads import in_threads

# One post in so many is asked with some or all of its tags already chosen.
_CHOSEN_EVERY, _CHOSEN_EVERY_IF_BRIEF = 6, 2
_BLOCKS = 4
_UNTYPED_EVERY = 6
_POSTS_PER_THREAD = 128

Block = tuple[int, Sequence[int]]
"""How many records the graph knows, and which ones it is asked about."""


class Examples(NamedTuple):
    """A row for each candidate. Easy wrong ones are thinned out, and the rest count for more."""

    rows: Floats
    truth: Floats
    importance: Floats

    @classmethod
    def join(cls, parts: Iterable["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def hold_out(records: Sequence[Record], number: int) -> tuple[list[Record], list[Block]]:
    """An order in which to replay the records, and the blocks that ask about the last `number`."""
    cuts = np.linspace(len(records) - number, len(records), _BLOCKS + 1).astype(int).tolist()
    ordered = [*records[: cuts[0]]]
    parts = [records[start:end] for start, end in pairwise(cuts)]
    if ordered[-1].post.time:
        # Some older posts are kept back too, to be asked among the posts of their own time, as a
        # backlog is. Those come second to last: the ranker is calibrated on the last.
        step = max(2 * len(ordered) // number, 4)
        parts.insert(-1, ordered[step - 1 :: step])
        del ordered[step - 1 :: step]
    # A few posts that the graph already knows are asked too. Without them, a collection with no
    # repeats would teach the ranker to distrust a post that was learnt a moment ago.
    repeats, blocks = 5 + number // 400, list[Block]()
    for part in parts:
        blocks.append((len(ordered), range(len(ordered) - repeats, len(ordered) + len(part))))
        ordered += part
    # Others are asked again as if no word were typed yet, or chosen tags would count for little.
    (known, asked), end = blocks[0], len(ordered)
    for record in ordered[known::_UNTYPED_EVERY]:
        post = record.post
        ordered.append(record._replace(post=Post(tags=post.tags, user=post.user, time=post.time)))
    blocks[0] = known, [*asked, *range(end, len(ordered))]
    return ordered, blocks


def replay(
    records: Sequence[Record],
    settings: Mapping[str, Any],
    blocks: Iterable[Block],
    gather: Gather,
    subjects: Subjects | None = None,
) -> Examples:
    graph = with_subjects(MemoryGraph(settings, links_words=False), subjects)
    parts: list[Examples] = []

    def examples_of(batch: tuple[int, Sequence[Post]]) -> Examples:
        return _examples(graph, batch[1], [graph.state.posts, batch[0]], gather)

    for known, asked in blocks:
        graph.add(records[graph.state.posts : known])
        posts = [records[i].post if i >= known else _recalled(records[i].post) for i in asked]
        parts += in_threads(examples_of, [*enumerate(few_enough(posts, _POSTS_PER_THREAD))])
    return Examples.join(parts)


def _recalled(post: Post) -> Post:
    """A post that the graph knows, as someone would ask about it again: by its first words."""
    return Post(title=" ".join((post.title or post.text).split()[:8]), tags=post.tags)


def _chosen_every(post: Post) -> int:
    """Chosen tags matter most where there is little else to go by."""
    is_brief = post.title.count(" ") < 2 and not (post.text or post.url or post.resource)
    return _CHOSEN_EVERY_IF_BRIEF if is_brief else _CHOSEN_EVERY


def _some_of(tags: tuple[str, ...], first: int, number: int) -> tuple[str, ...]:
    return (tags * 2)[first % len(tags) :][: 1 + number % len(tags)]


def _examples(graph: Graph, posts: Sequence[Post], seed: Sequence[int], gather: Gather) -> Examples:
    state, random = graph.state, np.random.default_rng(seed)
    draws = random.integers(0, 1 << 30, (len(posts), 3)).tolist()
    chosen = [
        () if draw % _chosen_every(post) else _some_of(post.tags, *which)
        for post, (draw, *which) in zip(posts, draws, strict=True)
    ]
    questions = [
        Question.about(post.with_tags(tags), state.latest)
        for post, tags in zip(posts, chosen, strict=True)
    ]
    evidence = gather(graph, questions, Scope())
    truth = evidence.columns_of([post.tags for post in posts])
    columns = np.arange(truth.shape[1])
    kept_share = np.where(
        truth, 1, np.where(columns < evidence.tags.shape[1], 6 / (columns + 6), 0.4)
    )
    is_open = evidence.is_filled & ~evidence.columns_of(chosen)
    kept = is_open & (random.random(truth.shape) < kept_share)
    rows = evidence.table.transpose(0, 2, 1)[kept]
    return Examples(rows, truth[kept].astype(np.float32), 1 / kept_share[kept].astype(np.float32))
