"""What is done about the reading options once all is read, so that none is ignored in silence."""

from pathlib import Path

from tagrec.formats._reading import Reading, ReadOptions
from tagrec.post import Post, distinct

_LANGUAGE_SAMPLE = 500

_TABLES = {"csv", "json", "jsonl", "pocket", "raindrop", "spreadsheet", "zotero"}
# The formats that each option has a bearing on.
_SPLIT_TAGS = {
    *_TABLES,
    "bibtex",
    "endnote",
    "markdown",
    "netscape",
    "pinboard-json",
    "pocket-html",
    "ris",
}
_HAVE_COLUMNS = {*_TABLES, "bibtex", "markdown", "nbib"}
_HAVE_FOLDERS = {
    "bibtex",
    "chrome",
    "feed",
    "firefox",
    "karakeep",
    "linkwarden",
    "markdown",
    "netscape",
}


def heeded(reading: Reading, options: ReadOptions) -> Reading:
    """With labels from the vocabulary, and a warning for each option that had nothing to act on."""
    if not reading.posts:
        return reading
    formats = {*reading.format.split(", ")}
    idle = {
        "--tag-separator": options.tag_separator and not formats & _SPLIT_TAGS,
        "--column": options.columns and not formats & _HAVE_COLUMNS,
        "--folders-as-tags": options.folders_as_tags
        and not (formats & _HAVE_FOLDERS or "folders" in reading.columns),
        "--date-order": options.date_order and not any(post.time for post in reading.posts),
        "--encoding": options.encoding and formats == {"spreadsheet"},
    }
    for option in filter(idle.get, idle):
        reading.warnings.append(f"{option} has nothing to act on in this {reading.format} input.")
    if path := options.vocabulary:
        labelled = _labelled(reading.posts, path, options)
        if labelled == reading.posts:
            reading.warnings.append(
                f"--vocabulary changed nothing: no tag is a URI in {path.name}."
                " To suggest from a vocabulary, run `tagrec vocabulary load`."
            )
        reading.posts = labelled
    return reading


def _labelled(posts: list[Post], path: Path, options: ReadOptions) -> list[Post]:
    """With each URI replaced by the tag that loading the vocabulary would give its subject."""
    from tagrec.analysis.language import detect_language
    from tagrec.formats import vocabularies
    from tagrec.graph.subjects import naming

    subjects = vocabularies.read(path, options)
    spoken = detect_language(posts[:: len(posts) // _LANGUAGE_SAMPLE + 1])
    tags = naming.tags_for(subjects, naming.language_for(naming.languages_of(subjects), spoken))
    by_uri = {subject.uri: tag for subject, tag in zip(subjects, tags, strict=True) if subject.uri}
    return [
        post.with_tags(distinct([by_uri.get(tag.strip("<>"), tag) for tag in post.tags]))
        for post in posts
    ]
