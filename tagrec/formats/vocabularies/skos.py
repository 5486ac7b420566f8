"""SKOS in Turtle, RDF/XML or N-Triples."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from tagrec.errors import InputError
from tagrec.formats._source import Source
from tagrec.subject import ANY_LANGUAGE, Subject

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_FIELDS = {
    _TYPE: "type",
    f"{_SKOS}prefLabel": "labels",
    "http://www.w3.org/2000/01/rdf-schema#label": "plain labels",
    f"{_SKOS}altLabel": "alternative",
    f"{_SKOS}hiddenLabel": "hidden",
    f"{_SKOS}notation": "notation",
    f"{_SKOS}broader": "broader",
    f"{_SKOS}narrower": "narrower",
    f"{_SKOS}related": "related",
    "http://www.w3.org/2002/07/owl#deprecated": "deprecated",
}
_LINKS = ("broader", "narrower", "related")
_ENDINGS = (".ttl", ".nt", ".n3", ".rdf", ".owl")
_XML = re.compile(r"\s*<(?:[?!]|(?:[\w.-]+:)?RDF\s)")
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")
_TURTLE = re.compile(
    r"^\s*(?:@?(?:prefix|base)\b[^<\n]*<|<[^<>\s]+>\s+(?:<[^<>\s]+>|a)\s)", re.I | re.M
)
_BASE = "urn:tagrec:vocabulary/"  # for a file whose URIs are relative

_Statement = tuple[str, str, str]  # a field, a value and its language


def recognises(source: Source) -> bool:
    if _XML.match(source.head):
        return "22-rdf-syntax-ns" in source.head
    ending = PurePosixPath(source.name.lower().removesuffix(".gz")).suffix
    return ending in _ENDINGS or bool(_TURTLE.search(source.head))


def read(source: Source) -> Iterator[Subject]:
    concepts, statements = _statements(source)
    if not concepts:
        raise InputError("It has no skos:Concept. Convert the vocabulary to SKOS.")
    for uri in concepts:
        yield _subject(uri, statements.pop(uri, []))


def _statements(source: Source) -> tuple[dict[str, None], dict[str, list[_Statement]]]:
    from pyoxigraph import NamedNode, RdfFormat, parse

    syntax = RdfFormat.RDF_XML if _XML.match(source.head) else RdfFormat.TURTLE
    concepts, statements = dict[str, None](), defaultdict[str, list[_Statement]](list)
    text = _xml_text(source) if syntax == RdfFormat.RDF_XML else source.text()
    try:
        # Real vocabularies have URIs and language tags that a strict parser refuses.
        for node, predicate, value, _ in parse(text, syntax, base_iri=_BASE, lenient=True):
            if not (field := _FIELDS.get(predicate.value)):
                continue
            if field != "type":
                language = getattr(value, "language", None) or ANY_LANGUAGE
                statements[node.value].append((field, getattr(value, "value", ""), language))
            elif value.value == f"{_SKOS}Concept" and isinstance(node, NamedNode):
                concepts[node.value] = None
    except SyntaxError as error:
        raise InputError(f"This is not valid {syntax.name}: {error.msg}") from None
    return concepts, statements


def _xml_text(source: Source) -> str:
    """Without its declaration, and with entities put in by a parser that limits their growth."""
    text = _DECLARATION.sub("", source.text(), 1)
    if "<!DOCTYPE" not in text:
        return text
    from lxml import etree

    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    try:
        return str(etree.tostring(etree.fromstring(text, parser), encoding=str))
    except etree.XMLSyntaxError as error:
        raise InputError(f"This is not valid XML: {error.msg}") from None


def _subject(uri: str, statements: list[_Statement]) -> Subject:
    fields: dict[str, Any] = {}
    for field, value, language in statements:
        if field in _LINKS:
            fields.setdefault(field, []).append(value)
        elif field == "deprecated":
            fields[field] = value in ("true", "1")
        elif not (text := " ".join(value.split())):
            continue
        elif field == "notation":
            fields.setdefault(field, text)
        elif field in ("alternative", "hidden"):
            fields.setdefault(field, {}).setdefault(language.lower(), []).append(text)
        else:
            fields.setdefault(field, {}).setdefault(language.lower(), text)
    if "plain labels" in fields:
        fields["labels"] = fields.pop("plain labels") | fields.get("labels", {})
    return Subject(uri, **fields)
