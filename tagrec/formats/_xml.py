"""Stream the elements of a large XML file."""

import re
from collections.abc import Iterator
from typing import Any

from tagrec.errors import InputError
from tagrec.formats._source import Source

_PROLOGUE = re.compile(r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*+>)*+", re.S)
_OPENING = re.compile(r"<([\w:-]+)[^<]*+(?:<!--.*?-->\s*)*+(?:<([\w:-]+))?", re.S)


def outline(source: Source) -> tuple[str, str]:
    """The names of the root element and of its first child; empty where there is none."""
    prologue = _PROLOGUE.match(source.head)
    opening = _OPENING.match(source.head, prologue.end() if prologue else 0)
    return (opening[1], opening[2] or "") if opening else ("", "")


def elements(source: Source, *names: str, has_attachments: bool = False) -> Iterator[Any]:
    """Each element with one of the names, which is freed once the next is asked for."""
    from lxml import etree

    # A blank line above the declaration is a common slip, and fatal to the parser.
    source.stream.read(len(source.head_bytes) - len(source.head_bytes.lstrip()))
    parsed = etree.iterparse(
        source.stream,
        tag=names,
        encoding=source.options.encoding,
        resolve_entities=False,
        no_network=True,
        # Otherwise no element may hold more than 10 MB.
        huge_tree=has_attachments,
    )
    try:
        for _, element in parsed:
            yield element
            element.clear()
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        problem = " ".join(error.msg.split())
        raise InputError(f"The XML is broken ({problem}). Mend it or export it again.") from None
