"""Makes many collections out of one corpus, for the shipped nets to practise on."""

import random
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from typing import Any, NamedTuple
from zlib import crc32

from tagrec.methods.ranker.examples import Block
from tagrec.post import Post, distinct, fold
from tagrec.subject import ANY_LANGUAGE, Subject

_MOST_ASKED, _MOST_CHARACTERS_ASKED = 1_600, 6_000_000
_LONG = 10_000  # characters; such posts are slow to ask about, and their corpora small
_NEXT, _SOON, _LONG_AFTER = 3, 7, 6  # how many posts of each sort a block asks about
_START = datetime(2015, 1, 1, tzinfo=UTC)
_ERAS = ["inbox", "draft", "later", "seed", "project x", "course 101", "todo", "q3", "misc"]


class Practice(NamedTuple):
    posts: Sequence[Post]
    blocks: Sequence[Block]
    subjects: Sequence[Subject]  # of its vocabulary, if it has one


def practices(
    posts: Sequence[Post], sizes: dict[int, int], vocabulary: Sequence[Subject], keep_words: bool
) -> Iterator[Practice]:
    """Stretches of the corpus: for each size of collection, so many."""
    draw = random.Random(0)
    for size, times in sizes.items():
        for time in range(times if _characters_in(posts) < _LONG else -(-times // 2)):
            length = min(len(posts), size + size // 2 + 20)
            start = draw.randrange(len(posts) - length + 1)
            later = posts[start + length :]
            far = draw.sample(later, min(len(later), 20 + size // 2, 600))
            stretch = [*posts[start : start + length], *far]
            subjects: Sequence[Subject] = ()
            if vocabulary and (not size or draw.random() < 0.6):
                subjects = vocabulary
            elif not size or draw.random() < 0.25:
                subjects = _list_of_tags(stretch, posts, draw)
            if time % 2:
                stretch = _varied(stretch, draw, keep_words)
            blocks = [*_blocks(stretch, min(size, length * 2 // 3), length, draw)]
            yield Practice(stretch, blocks, subjects)


def _characters_in(posts: Sequence[Post]) -> int:
    """In the text of each, on average."""
    return sum(len(post.text) for post in posts) // len(posts) + 1


def hard_practices(posts: Sequence[Post], sizes: Sequence[int]) -> Iterator[Practice]:
    """Stretches in which habits change and words say little, which real corpora seldom show."""
    draw = random.Random(len(posts))
    for size in sizes:
        length = min(len(posts), size + size // 2 + 20)
        start = draw.randrange(len(posts) - length + 1)
        stretch = [replace(post, text=post.text[:2_000]) for post in posts[start : start + length]]
        if draw.random() < 0.35:
            stretch = [Post(post.id, f"Scan {draw.randrange(99)}", post.tags) for post in stretch]
        if draw.random() < 0.7:
            stretch = _drifting(_dated(stretch, draw), draw)
        if draw.random() < 0.5:
            stretch = _with_clues(stretch, draw, most_loyal=1)
        blocks = []
        for known, asked in _blocks(stretch, min(size, length * 2 // 3), length, draw):
            begun = [_just_begun(stretch[at], draw) for at in asked if draw.random() < 0.6]
            blocks.append((known, [*asked, *range(len(stretch), len(stretch) + len(begun))]))
            stretch = [*stretch, *begun]
        yield Practice(stretch, blocks, ())


def _dated(posts: Sequence[Post], draw: random.Random) -> list[Post]:
    hours = 10 ** draw.uniform(2, 4.5) / len(posts)
    gaps = accumulate(hours * draw.expovariate(1) ** 2 / 2 for _ in posts)
    return [replace(p, time=_START + timedelta(hours=h)) for p, h in zip(posts, gaps, strict=True)]


def _drifting(posts: Sequence[Post], draw: random.Random) -> list[Post]:
    """Some tags once had other names, and tags of a project or a status come and go."""
    tags = sorted({tag for post in posts for tag in post.tags})
    share, renamed_at = draw.choice([0, 0.2, 0.5]), draw.uniform(0.2, 0.7) * len(posts)
    former = {tag: draw.choice([f"my {tag}", tag[::-1]]) for tag in tags if draw.random() < share}
    eras, how_often = draw.choice([2, 3, 6]), draw.choice([0, 0.6, 0.9, 1])
    changes = sorted(draw.uniform(0, len(posts)) for _ in range(eras - 1))
    names = draw.sample(_ERAS, eras)
    drifted = []
    for number, post in enumerate(posts):
        own = [former.get(tag, tag) if number < renamed_at else tag for tag in post.tags]
        if draw.random() < how_often:
            own = [*own[: len(own) - (how_often == 1)], names[bisect(changes, number)]]
        drifted.append(post.with_tags(distinct(own)))
    return drifted


def _just_begun(post: Post, draw: random.Random) -> Post:
    """As it is asked about while someone has typed a word or two of it, or none."""
    words = post.title.split()[: draw.randrange(3)]
    return replace(post, id=f"{post.id} begun", title=" ".join(words), text="", url="")


def _list_of_tags(
    stretch: Sequence[Post], corpus: Sequence[Post], draw: random.Random
) -> list[Subject]:
    """A list that someone might start from: shorter or longer, and not always complete."""
    others = draw.sample(corpus, min(len(corpus), draw.choice([30, 300, 2_000])))
    tags = [tag for post in (*stretch, *others) for tag in post.tags]
    uses, least = Counter(map(fold, tags)), draw.choice([1, 1, 2])
    spellings = {fold(tag): tag for tag in tags if uses[fold(tag)] >= least}
    return [Subject(labels={ANY_LANGUAGE: tag}) for tag in spellings.values()]


def _varied(posts: Sequence[Post], draw: random.Random, keep_words: bool) -> Sequence[Post]:
    posts = _thinned(posts, draw, keep_words)
    for field in ("user", "resource"):
        if draw.random() < 0.3:
            values = _invented(posts, draw)
            posts = [replace(post, **{field: v}) for post, v in zip(posts, values, strict=True)]
    return _with_clues(posts, draw) if draw.random() < 0.5 else posts


def _with_clues(posts: Sequence[Post], draw: random.Random, most_loyal: float = 0.7) -> list[Post]:
    each_name = [_invented(posts, draw, most_loyal) for _ in range(draw.choice([1, 2, 5]))]
    clues = (
        tuple((str(n), v) for n, v in enumerate(each)) for each in zip(*each_name, strict=True)
    )
    return [replace(post, clues=each) for post, each in zip(posts, clues, strict=True)]


def _thinned(posts: Sequence[Post], draw: random.Random, keep_words: bool) -> list[Post]:
    """The posts without some fields, or the net would tell corpora apart by which they have."""
    blanks: dict[str, Any] = {"text": "", "url": "", "user": "", "resource": "", "time": None}
    dropped = {name: blank for name, blank in blanks.items() if draw.random() < 0.5}
    if keep_words or not posts[0].title:
        dropped = {name: blank for name, blank in dropped.items() if name not in ("text", "url")}
    elif "text" not in dropped and draw.random() < 0.3:
        return [
            replace(post, title="", text=f"{post.title} {post.text}", **dropped) for post in posts
        ]
    share = draw.choice([1, 1, 0.5])  # Some collections mix posts with and without a field.
    return [replace(post, **dropped) if draw.random() < share else post for post in posts]


def _invented(posts: Sequence[Post], draw: random.Random, most_loyal: float = 0.7) -> list[str]:
    """Few corpora have users, shared resources or clues, so invent some that follow the tags."""
    loyalty, number = draw.uniform(0, most_loyal), max(len(posts) // draw.choice([2, 6, 30]), 2)

    def invent(post: Post) -> str:
        if draw.random() < loyalty:
            return str(crc32(draw.choice(post.tags).encode()) % number)
        return str(int(number ** draw.random()))

    return [*map(invent, posts)]


def _blocks(posts: Sequence[Post], first: int, far: int, draw: random.Random) -> Iterator[Block]:
    """Ask both about the very next posts, as in daily use, and about posts long after."""
    if not first:
        yield 0, range(len(posts))
        return
    asked = min(len(posts) - first, _MOST_ASKED, _MOST_CHARACTERS_ASKED // _characters_in(posts))
    last = min(far, 2 * first + 4)
    number = min(asked // (_NEXT + _SOON + _LONG_AFTER) + 1, last - first)
    for known in sorted(draw.sample(range(first, last), number)):
        later, distant = range(known, min(far, known + known // 3 + 12)), range(far, len(posts))
        soon = draw.sample(later[_NEXT:], min(len(later[_NEXT:]), _SOON))
        yield known, [*later[:_NEXT], *soon, *draw.sample(distant, min(len(distant), _LONG_AFTER))]
