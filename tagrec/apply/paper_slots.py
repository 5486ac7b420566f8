"""The place for tags in a BibTeX entry or a RIS record."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from tagrec.apply.slots import Editor, Slot, line_end
from tagrec.formats import ReadOptions, Skipped
from tagrec.formats.bibtex import KEYWORD_FIELDS, entries, split_keywords

_EMPTY_KEYWORDS = re.compile(r'(?i),\s*keywords?\s*=\s*[{"]([\s,;]*)[}"]')
_FIRST_FIELD = re.compile(r",(\s*)[\w-]+(\s*=[ \t]*)")
_LATEX_SPECIAL = re.compile(r"[#$%&_]")
_RIS_LINE = re.compile(r"(?i)(?:^|(?<=[\r\n]))\ufeff?[ \t]*(TY|ER) {1,2}-")


def _bibtex_slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    parsed = [found[1:] for found in entries(text, "") if not isinstance(found, Skipped)]
    lists = [values.get("keywords", "") for _, values in parsed]
    usual = "; " if sum(";" in k for k in lists) > sum("," in k for k in lists) else ", "
    end = 0
    for entry, values in parsed:
        start = text.index(entry.raw or "", end)
        end = start + len(entry.raw or "")
        first = _FIRST_FIELD.search(text, start, end)
        if not first or any(values.get(name, "").strip(" ,;\t\r\n") for name in KEYWORD_FIELDS):
            yield Slot(start, end)
        elif empty := _EMPTY_KEYWORDS.search(text, start, end):
            yield Slot(start, end, empty.span(1), partial(_keywords, "", "", usual))
        else:
            # Before the first field, the commas of the others stay as they are.
            space, equals = first[1], re.sub(r"^\s+", " ", first[2])
            fill = partial(_keywords, f"{space}keywords{equals}{{", "},", usual)
            yield Slot(start, end, (first.start(1), first.start(1)), fill)


def _keywords(before: str, after: str, usual: str, tags: Sequence[str], separator: str) -> str:
    return before + (separator or usual).join(map(_latex, tags)) + after


def _latex(tag: str) -> str:
    escaped = _LATEX_SPECIAL.sub(r"\\\g<0>", tag)
    return f"{{{escaped}}}" if "," in tag or ";" in tag else escaped


def _ris_slots(text: str, options: ReadOptions) -> Iterator[Slot]:
    newline, start = line_end(text), 0

    def fill(tags: Sequence[str], _: str) -> str:
        return "".join(f"KW  - {tag}{newline}" for tag in tags)

    for line in _RIS_LINE.finditer(text):
        if line[1].upper() == "TY":
            start = line.start()
        else:
            yield Slot(start, line.end(), (line.start(), line.start()), fill)


BIBTEX = Editor(_bibtex_slots, holds=lambda tag: split_keywords(_latex(tag)) == [tag])
RIS = Editor(_ris_slots, holds=lambda tag: ";" not in tag)
