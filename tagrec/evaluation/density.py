"""Where the tags are: by field of a post, and by HTML element (Harenslak 2014, section 7.1)."""

from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import unquote

from tagrec.analysis.clues import split_url
from tagrec.analysis.fields import Splitter
from tagrec.analysis.settings import TextSettings
from tagrec.documents import Document
from tagrec.evaluation.report import Column, Plot, Table
from tagrec.evaluation.words_as_tags import COLUMNS, WORDS, true_tags, words_as_tags
from tagrec.post import Post


def by_field(posts: Sequence[Post], language: str) -> Table:
    fields = [
        {"title": post.title, "text": post.text, "url": unquote(" ".join(split_url(post.url)))}
        for post in posts
    ]
    return _density("field", "Tag density by field", posts, fields, language)


def by_element(pages: Iterable[tuple[Post, Document]], language: str) -> Table:
    posts, elements = [], []
    for post, page in pages:
        posts.append(post)
        elements.append(
            {"title": page.title}
            | {f"h{level}": " ".join(page.headings.get(level, ())) for level in range(1, 7)}
            | {"a": " ".join(page.anchors), "body": page.body}
            | {"meta keywords": " ".join(page.keywords), "meta description": page.description}
        )
    return _density("element", "Tag density by HTML element", posts, elements, language)


def _density(
    kind: str, title: str, posts: Sequence[Post], parts: Sequence[Mapping[str, str]], language: str
) -> Table:
    split = Splitter(TextSettings(language, stem=False, drop_stop_words=True, min_length=2)).words
    truths, rows = true_tags(posts), []
    for name in parts[0]:
        texts = ([word.spelling for word in split(each[name], WORDS)] for each in parts)
        present = sum(bool(each[name].strip()) for each in parts) / len(parts)
        rows.append({kind: name, **words_as_tags(texts, truths), "present": present})
    return Table(
        f"density_by_{kind}",
        title,
        [Column(kind, kind.title()), *COLUMNS, Column("present", "Present", ".0%")],
        rows,
        "Every word is offered as a tag, except stop words and single characters. Means over"
        f" {len(posts):,} posts.",
        Plot("bars", "Mean over posts", ("f1", "precision", "recall")),
    )
