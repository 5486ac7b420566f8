"""Web of Science's plain text, saved as savedrecs.txt or .ciw. The authors' keywords are tags."""

import re
from collections.abc import Iterator

from tagrec.formats._coded_records import records
from tagrec.formats._reading import Row, doi_url, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import split

# Two files that were joined have a byte order mark between them.
_FIELD = re.compile(r"\ufeff?([A-Z][A-Z0-9])(?!\S)(.*)")
_READ = {"UT", "TI", "AB", "DI", "AF", "AU", "SO", "ID"}


def recognises(source: Source) -> bool:
    return bool(re.match(r"\s*(FN\s(Clarivate|Thomson|ISI)|PT\s[JBSPC]\n[A-Z]{2}\s)", source.head))


def read(source: Source) -> Iterator[Row]:
    tags = source.options.columns.get("tags", "DE").upper()
    separator = source.options.tag_separator or ";"
    for record in records(source, _FIELD, "PT", {*_READ, tags}):
        text = {code: " ".join(record.values(code)) for code in (*_READ, tags)}
        clues = {
            "AF": ("author", record.lines("AF") or record.lines("AU")),
            "SO": ("journal", text["SO"]),
            "ID": ("keyword", split(text["ID"], ";")),  # Keywords Plus, which a program chooses
        }
        yield tidy_row(
            record.line,
            id=text["UT"] and f"wos:{text['UT'].removeprefix('WOS:')}",
            title=text["TI"],
            text=text["AB"],
            url=doi_url(text["DI"]),
            tags=split(text[tags], separator),
            evidence=[clue for code, clue in clues.items() if code != tags],
        )
