"""Find a post's fields among a table's columns or a JSON object's keys."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain
from types import MappingProxyType

# The names that each field goes by, in groups from best to worst. The first group with a filled
# column gives its fullest, so a half-filled `tags` beats `keywords`, and an empty one does not.
_NAMES = {
    "id": ["id", "documentid"],
    "title": [
        "title",
        "articletitle documenttitle titleprimary primarytitle itemtitle booktitle headline",
        "name",
        "question",
    ],
    "tags": [
        "tags tagnames taglist manualtags documenttags",
        "keywords authorkeywords labels subjects subjecturis topics",
        "tag keyword label",
        "indexkeywords keywordsplus meshterms ieeeterms subjectterms "
        "emtreemedicalindextermsmajorfocus",
        "emtreemedicalindexterms",
        "categories category bookshelves",
    ],
    # Every column of text is used.
    "text": [
        "text description extended note notes excerpt abstract abstractnote summary body content "
        "highlight selection articleexcerpt"
    ],
    "url": [
        "url",
        "href link uri",
        "permalink plink articleurl doi doilink",
        "links externalurl fulltextlink embaselink pdflink",
    ],
    "user": ["user", "username", "userid"],
    "resource": ["resource"],
    "time": [
        "time timeadded dateadded adddate added addedat savedat saveddate datesaved highlightedat",
        "created createdat datecreated creationdate createdate timestamp",
        "date",
        "published publishedat datepublished pubdate publicationdate",
    ],
    "folders": ["folder"],
    "clues": ["clues"],
}
_GROUPS = {field: [group.split() for group in groups] for field, groups in _NAMES.items()}
# These only stand in for a URL or a time that is missing, and have no bearing on a post's id.
STAND_INS = {*chain(*_GROUPS["url"][2:]), *_GROUPS["time"][-1]}
# The two-letter codes that head Web of Science's tab-separated export.
_WEB_OF_SCIENCE = {
    "ti": "title",
    "de": "authorkeywords",
    "id": "keywordsplus",
    "ab": "abstract",
    "di": "doi",
}
# These hold no field, but show which program wrote the table.
SIGNS = {"pt", "so", "ti"}

Columns = dict[str, list[str]]


@lru_cache(4_096)
def plain(name: str) -> str:
    """A column's name without letter case, spaces or punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def is_web_of_science(names: Iterable[str]) -> bool:
    return set(map(plain, names)) >= SIGNS


def candidates(names: Iterable[str], chosen: Mapping[str, str]) -> dict[str, list[list[str]]]:
    """For each field that has any, the groups of columns that may hold it, best first."""
    present = {plain(name): name for name in reversed(list(names))}
    chosen = {field: name for field, name in chosen.items() if field != "clues"}
    found = {field: [[present[plain(n)]]] for field, n in chosen.items() if plain(n) in present}
    codes = _WEB_OF_SCIENCE if is_web_of_science(present) else {}
    for name in chosen.values():
        present.pop(plain(name), None)
    present = {codes.get(key, key): name for key, name in present.items()}
    # Pinboard and Delicious call the title "description", and the note "extended".
    if "extended" in present and "description" in present and "title" not in present:
        present["title"] = present.pop("description")
    for field, groups in _GROUPS.items():
        named = [[present[n] for n in group if n in present] for group in groups]
        if field not in chosen and any(named):
            found[field] = [group for group in named if group]
    return found


def find_columns(
    names: Iterable[str],
    chosen: Mapping[str, str],
    filled: Mapping[str, int] = MappingProxyType({}),
) -> Columns:
    """For each field that has any, its columns. `filled` counts the fitting values of each."""
    columns = {}
    for field, groups in candidates(names, chosen).items():
        best = next((group for group in groups if any(map(filled.get, group))), groups[0])
        columns[field] = best if field == "text" else [max(best, key=lambda n: filled.get(n, 0))]
    return columns


def has_content(columns: Mapping[str, object]) -> bool:
    return any(columns.get(field) for field in ("title", "text", "url"))
