"""The measure of the thesis's chapter 7: offer every word as a tag, and see how many are."""

from collections.abc import Collection, Iterable, Sequence, Set
from statistics import fmean

from tagrec.evaluation.report import Column
from tagrec.post import Post, fold

WORDS = 100_000  # of one text; far more than tagrec counts, since whole pages are studied
COLUMNS = (
    Column("f1", "F1", ".4f"),
    Column("precision", "Precision", ".4f"),
    Column("recall", "Recall", ".4f"),
    Column("words", "Words", ",.2f"),
    Column("distinct", "Distinct", ",.2f"),
)


def true_tags(posts: Iterable[Post]) -> list[set[str]]:
    return [{*map(fold, post.tags)} for post in posts]


def words_as_tags(texts: Iterable[Collection[str]], truths: Sequence[Set[str]]) -> dict[str, float]:
    """Each figure is a mean over posts, F1 too. A post with no words scores 0."""
    rows = []
    for words, true in zip(texts, truths, strict=True):
        offered = {*words}
        right = len(offered & true)
        f1 = 2 * right / (len(offered) + len(true))
        rows.append((f1, right / (len(offered) or 1), right / len(true), len(words), len(offered)))
    means = map(fmean, zip(*rows, strict=True))
    return {column.key: mean for column, mean in zip(COLUMNS, means, strict=True)}
