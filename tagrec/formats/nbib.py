"""PubMed's own format, saved as .nbib or .txt. Authors' keywords and MeSH headings are tags."""

import re
from collections.abc import Iterator

from tagrec.errors import InputError
from tagrec.formats._reading import Row, doi_url, tidy_row
from tagrec.formats._source import Source

_FIELD = re.compile(r"([A-Z][A-Z0-9]{1,3})\s{0,3}[-–—] ?(.*)")
_READ = {"PMID", "TI", "BTI", "AB", "LID", "AID", "EDAT", "CRDT", "FAU", "AU", "JT", "TA"}

# For each code, the lines of each of its values.
_Record = dict[str, list[list[str]]]


def recognises(source: Source) -> bool:
    return bool(re.search(r"^PMID\s?[-–—]\s?\d", source.head[:2_000], re.M)) and not re.search(
        r"^TY  -", source.head[:2_000], re.M
    )


def read(source: Source) -> Iterator[Row]:
    chosen = source.options.columns.get("tags")
    tag_codes = [chosen.upper()] if chosen else ["OT", "MH"]
    start = 0
    record: _Record = {}
    value: list[str] = []
    for number, line in enumerate(source.lines(), 1):
        if not (field := _FIELD.match(line)):
            value.append(line)
            continue
        if field[1] == "PMID":
            if start:
                yield _row(start, record, tag_codes)
            start, record = number, {}
        value = [field[2]]
        if field[1] in _READ or field[1] in tag_codes:
            record.setdefault(field[1], []).append(value)
    if not start:
        raise InputError("No record starts with a PMID line. Check --format.")
    yield _row(start, record, tag_codes)


def _row(line: int, record: _Record, tag_codes: list[str]) -> Row:
    def values(*codes: str) -> list[str]:
        return [" ".join(" ".join(v).split()) for code in codes for v in record.get(code, ())]

    number = values("PMID")[0]
    dois = [value.removesuffix("[doi]") for value in values("LID", "AID") if "[doi]" in value]
    return tidy_row(
        line,
        id=number and f"pubmed:{number}",
        title=next(iter(values("TI", "BTI")), None),
        text="\n".join(values("AB")),
        url=doi_url(dois[0]) if dois else f"https://pubmed.ncbi.nlm.nih.gov/{number}/",
        # A star marks a main topic, and a heading's qualifiers follow it after slashes.
        tags=[
            (value.partition("/")[0] if code == "MH" else value).lstrip("*")
            for code in tag_codes
            for value in values(code)
        ],
        time=next(iter(values("CRDT", "EDAT")), None),
        evidence=[
            (clue, values(full) or values(short))
            for clue, full, short in (("author", "FAU", "AU"), ("journal", "JT", "TA"))
            if {full, short}.isdisjoint(tag_codes)
        ],
    )
