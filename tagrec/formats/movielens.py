"""MovieLens tags. A post is the tags that one user gave one movie at one moment."""

import re
from collections.abc import Iterator

from tagrec.errors import InputError
from tagrec.formats._reading import Row, Skipped, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._table import unquoted

_TAGGING = re.compile(r"\s*(\d{1,20})(::|[;,\t]) ?(\d{1,20})\2(.*)\2 ?(\d{9,13})\s*")
_MOVIE = re.compile(r"\s*(\d{1,20})(::|[;,\t])(.*)\2.*\s*")
_HEADER = re.compile(r"\s*(userid\W+movieid\W+tag\W+timestamp|movieid\W+title)", re.I)


def recognises(source: Source) -> bool:
    lines = source.head.strip().split("\n", 5)[:5]
    if _HEADER.match(lines[0]):
        return lines[0].lower().startswith("user")
    taggings = [match for line in lines if (match := _TAGGING.fullmatch(line))]
    # Under another header, these are some other table's numbers.
    if re.match(r"\w+[;,\t]", lines[0]) and not _TAGGING.fullmatch(lines[0]):
        return False
    return 2 * len(taggings) >= len(lines)


def read(source: Source) -> Iterator[Row | Skipped]:
    titles = _titles(source)
    posts: dict[tuple[str, str, str], tuple[int, list[str]]] = {}
    for number, line in enumerate(source.lines(), 1):
        if match := _TAGGING.fullmatch(line):
            user, separator, movie, tag, time = match.groups()
            posts.setdefault((user, movie, time), (number, []))[1].append(_cell(tag, separator))
            if number == 1_000:
                _refuse_ratings(posts)
        elif line.strip() and not _HEADER.match(line):
            yield Skipped(number, "The line is not user::movie::tag::timestamp.")
    _refuse_ratings(posts)
    for (user, movie, time), (number, tags) in posts.items():
        yield tidy_row(
            number,
            id=f"movielens:{user}:{movie}:{time}",
            title=titles.get(movie),
            tags=tags,
            user=user,
            resource=movie,
            time=int(time),
        )


def _refuse_ratings(posts: dict[tuple[str, str, str], tuple[int, list[str]]]) -> None:
    if posts and all(re.fullmatch(r"[0-5](\.[05])?", tags[0]) for _, tags in posts.values()):
        raise InputError("These are MovieLens ratings. Read tags.dat, which lies beside them.")


def _titles(source: Source) -> dict[str, str]:
    for name in ("movies.dat", "movies.csv"):
        with source.beside(name) as movies:
            if movies:
                matches = filter(None, map(_MOVIE.fullmatch, movies.lines()))
                return {match[1]: _cell(match[3], match[2]) for match in matches}
    source.warnings.append("The posts have no titles, as movies.dat is not beside the file.")
    return {}


def _cell(text: str, separator: str) -> str:
    """Only the CSV releases quote their cells; elsewhere a quote is part of the tag."""
    return unquoted(text) if separator == "," else text
