"""PubMed's own format, saved as .nbib or .txt. Authors' keywords and MeSH headings are tags."""

import re
from collections.abc import Iterator

from tagrec.formats._coded_records import CodedRecord, records
from tagrec.formats._reading import Row, doi_url, tidy_row
from tagrec.formats._source import Source

_FIELD = re.compile(r"([A-Z][A-Z0-9]{1,3})\s{0,3}[-–—] ?(.*)")
_READ = {"PMID", "TI", "BTI", "AB", "LID", "AID", "EDAT", "CRDT", "FAU", "AU", "JT", "TA"}


def recognises(source: Source) -> bool:
    return bool(re.search(r"^PMID\s?[-–—]\s?\d", source.head[:2_000], re.M)) and not re.search(
        r"^TY  -", source.head[:2_000], re.M
    )


def read(source: Source) -> Iterator[Row]:
    chosen = source.options.columns.get("tags")
    tag_codes = [chosen.upper()] if chosen else ["OT", "MH"]
    for record in records(source, _FIELD, "PMID", {*_READ, *tag_codes}):
        yield _row(record, tag_codes)


def _row(record: CodedRecord, tag_codes: list[str]) -> Row:
    values = record.values
    number = values("PMID")[0]
    dois = [value.removesuffix("[doi]") for value in values("LID", "AID") if "[doi]" in value]
    return tidy_row(
        record.line,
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
