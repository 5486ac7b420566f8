"""What each preprocessing step does (Harenslak 2014, section 7.2), and whether it helps tagrec."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from timeit import timeit
from typing import Any

from tagrec import limits
from tagrec.analysis.fields import Splitter
from tagrec.analysis.settings import (
    PARTS_OF_SPEECH,
    STEMMERS,
    TextSettings,
    has_tagger,
    part_of_speech,
)
from tagrec.collection.ledger import Progress
from tagrec.errors import InputError
from tagrec.evaluation.checkup import K
from tagrec.evaluation.report import Column, Plot, Table
from tagrec.evaluation.splits import Split
from tagrec.evaluation.trial import Settings, run
from tagrec.evaluation.words_as_tags import COLUMNS, true_tags, words_as_tags
from tagrec.post import Post

Steps = dict[str, dict[str, Any]]
"""Changes to the text settings, by the options of `tagrec settings` that make them."""

_MINIMUM_LENGTHS = range(2, 6)
_MAXIMUM_LENGTHS = range(6, 21)
_CLASSES = 20


class TitleStudy:
    """Offers the title words that survive a step as tags, as the thesis does."""

    def __init__(self, posts: Sequence[Post], language: str) -> None:
        self._raw = TextSettings(language, stem=False)
        self._titles = [post.title for post in posts]
        self._truths = true_tags(posts)
        self._words = _words(self._titles, self._raw)
        self._vocabulary = {*chain(*self._words)}
        if not self._vocabulary:
            raise InputError("This study needs posts that have titles.")
        self.steps: Steps = {
            "--characters alphabetic": {"characters": "alphabetic"},
            "--characters alphanumeric": {"characters": "alphanumeric"},
            "--drop-stop-words": {"drop_stop_words": True},
        }
        if language == "english":
            self.steps |= {f"--stemmer {name}": {"stemmer": name} for name in STEMMERS[1:]}
        details = [self._lengths()]
        if language == "english" and has_tagger():
            details += self._parts_of_speech()
        self.tables = [self._each_step(), *details]

    def _each_step(self) -> Table:
        rows = []
        for name, changes in {"none": {}, **self.steps, "--stem": {"stem": True}}.items():
            start = replace(self._raw, stem="stemmer" in changes)
            split = partial(_words, self._titles, replace(start, **changes))
            scores = self._score(split())  # This also loads any list or lexicon, before timing.
            microseconds = 1e6 * timeit(split, number=1) / len(self._titles)
            rows.append({"step": name, **scores, "time": microseconds})
        return Table(
            "steps",
            "Title words as tags, after each step alone",
            [Column("step", "Step"), *COLUMNS, Column("time", "µs a title", ",.1f")],
            rows,
            f"Means over {len(self._titles):,} training posts. The lengths and parts of speech are"
            " the best of those tried. Stems are compared with tags as they were written.",
            Plot("bars", "F1", ("f1",)),
        )

    def _lengths(self) -> Table:
        f1 = {
            (low, high): self._f1_keeping(lambda word: low <= len(word) <= high)  # noqa: B023
            for low in _MINIMUM_LENGTHS
            for high in _MAXIMUM_LENGTHS
        }
        shortest, longest = max(f1, key=f1.__getitem__)
        least = {f"--min-length {shortest}": {"min_length": shortest}}
        most = {f"--max-length {longest}": {"max_length": longest}}
        both = {" ".join([*least, *most]): {"min_length": shortest, "max_length": longest}}
        self.steps |= least | most | both
        return Table(
            "lengths",
            "F1 by word length",
            [
                Column("min_length", "Minimum length", "d"),
                *(Column(str(high), str(high), ".4f") for high in _MAXIMUM_LENGTHS),
            ],
            [
                {"min_length": low, **{str(high): f1[low, high] for high in _MAXIMUM_LENGTHS}}
                for low in _MINIMUM_LENGTHS
            ],
            plot=Plot("heat", "Maximum length"),
            detail=True,
        )

    def _parts_of_speech(self) -> list[Table]:
        classify = cache(part_of_speech)
        in_titles = Counter(map(classify, chain(*self._words)))
        in_tags = Counter(map(classify, chain(*_words([*chain(*self._truths)], self._raw))))
        ranked = sorted(in_tags.keys() & PARTS_OF_SPEECH, key=lambda part: (-in_tags[part], part))
        if not (ranked := ranked[:_CLASSES]):
            return []
        rows: list[dict[str, Any]] = [
            {
                "class": part,
                "tags": in_tags[part] / in_tags.total(),
                "titles": in_titles[part] / in_titles.total(),
                "f1": self._f1_keeping(lambda word: classify(word) in ranked[:top]),  # noqa: B023
            }
            for top, part in enumerate(ranked, 1)
        ]
        best = ranked[: rows.index(max(rows, key=lambda row: row["f1"])) + 1]
        self.steps[f"--parts-of-speech {','.join(best)}"] = {"parts_of_speech": best}
        columns = [
            Column("class", "Class"),
            Column("tags", "Tag words", ".1%"),
            Column("titles", "Title words", ".1%"),
            Column("f1", "F1 keeping this and those above", ".4f"),
        ]
        plot = Plot("bars", "Share of words", ("tags", "titles"))
        note = "Penn Treebank classes, the commonest among tags first."
        return [Table("parts_of_speech", "Parts of speech", columns, rows, note, plot, detail=True)]

    def _f1_keeping(self, keeps: Callable[[str], bool]) -> float:
        kept = {*filter(keeps, self._vocabulary)}
        return self._score(map(kept.intersection, self._words))["f1"]

    def _score(self, words: Iterable[Collection[str]]) -> dict[str, float]:
        return words_as_tags(words, self._truths)


def effect_on_method(
    split: Split, method: str, steps: Steps, settings: Settings, language: str, progress: Progress
) -> Table:
    """The method's accuracy with the default text settings, and then with each change alone."""
    rows = []
    for name, changes in {"none": {}, **steps, "--no-stem": {"stem": False}}.items():
        text = {"text": TextSettings(language, **changes).dumps(), "language_is_set": True}
        (trial,) = run([split], [method], {**settings, **text}, k=K)
        figures = trial.scores().intervals(K)
        rows.append({"step": name, "f1": figures["f1"], "p1": figures["p1"]})
        progress(1)
    return Table(
        "effect",
        f"The effect of each setting on {method}",
        [Column("step", "Change"), Column("f1", f"F1@{K}"), Column("p1", "P@1")],
        rows,
        f"Each is an option of `tagrec settings`. {len(split.test):,} posts were tested after"
        f" learning {len(split.train):,}. Ranges are 95% intervals.",
        Plot("bars", f"F1@{K}", ("f1",)),
    )


def _words(texts: Sequence[str], settings: TextSettings) -> list[list[str]]:
    field = Splitter(settings).field(texts, limits.TITLE_WORDS)
    return [[word.stem for word in words] for words in field.by_post()]
