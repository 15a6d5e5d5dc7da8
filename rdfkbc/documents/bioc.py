"""BioC, as XML or JSON. A document's passages are its text, and its annotations are labels as PubTator's are."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element

from rdfkbc.documents.articles import Article, Entry
from rdfkbc.documents.pubtator import mark_complete, mention_label
from rdfkbc.documents.records import Record, checked_document
from rdfkbc.errors import KbcError, Skip

_FROM_PUBMED = re.compile(r"pubmed|pubtator|pmc|medline", re.IGNORECASE)
_IDENTIFIERS = ("identifier", "Identifier", "MESH", "MeSH")
_WRAPPERS = 3
"""A service may answer with a list of collections, each of which has a list of documents."""


def bioc_documents(content: object, source: str = "", depth: int = _WRAPPERS) -> list[Record]:
    """The BioC documents in some JSON, each with its collection's `source`."""
    if isinstance(content, dict):
        match content.get("passages"):
            case [{"offset": _}, *_]:
                return [{"source": source} | content]
        source = str(content.get("source", source))
        inner = [(value, source or key) for key, value in content.items() if isinstance(value, list)]
    else:
        inner = [(each, source) for each in content] if isinstance(content, list) else []
    return [found for each, origin in inner for found in bioc_documents(each, origin, depth - 1)] if depth else []


def read_bioc(name: str, documents: Iterable[Record], skip: Skip) -> Iterator[Entry]:
    records = []
    for count, document in enumerate(documents, start=1):
        try:
            records.append((count, _is_article(document), _record(document, f"{name}#{count}")))
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            skip(KbcError(f"{name}, document {count}: is not valid BioC: {error!r:.200}. Export it again."))
    mark_complete([record for _, _, record in records])
    for count, is_article, record in records:
        for each in checked_document(record, f"{name}, document {count}", skip):
            yield Article(each) if is_article else each


def read_bioc_xml(name: str, elements: Iterable[Element], skip: Skip) -> Iterator[Entry]:
    def documents() -> Iterator[Record]:
        source = ""
        for element in elements:
            if element.tag == "source":
                source = element.text or ""
            elif element.tag == "document":
                yield {"source": source} | _as_json(element)

    return read_bioc(name, documents(), skip)


def _as_json(element: Element) -> Record:
    parts = ("passage", "sentence", "annotation", "location")
    return {
        **element.attrib,
        **{child.tag: child.text or "" for child in element if child.tag in ("id", "offset", "text")},
        **{f"{tag}s": list(map(_as_json, element.iterfind(tag))) for tag in parts},
        "infons": {infon.get("key"): infon.text or "" for infon in element.iterfind("infon")},
    }


def _is_article(document: Record) -> bool:
    return "pmid" in document or bool(_FROM_PUBMED.search(str(document["source"])))


def _record(document: Record, usual_id: str) -> Record:
    """The title stands on a line of its own, as in PubMed's and PubTator's files."""
    text, title, mentions = "", None, list[Record]()
    for passage in document["passages"]:
        infons = passage.get("infons") or {}
        if infons.get("section_type") == "REF":
            continue  # the titles of other articles
        gap = "\n" if text == title else "\n\n"
        for part in [passage] if passage.get("text") else passage.get("sentences") or ():
            text += gap * bool(text)
            holders = (passage, document) if part is passage else (part, passage, document)
            mentions += _mentions(part, [each for one in holders for each in one.get("annotations") or ()], len(text))
            text, gap = text + part["text"], " "
        if title is None and infons.get("type") in ("title", "front"):
            title = text
    return {"id": document.get("id") or usual_id, "title": title, "text": text, "mentions": mentions}


def _mentions(part: Record, annotations: list[Any], shift: int) -> Iterator[Record]:
    """Offsets count bytes in some files and characters in others, so the annotation's own text decides."""
    text = part["text"]
    for annotation in annotations:
        if len(locations := list(annotation.get("locations") or ())) != 1 or not (words := annotation.get("text")):
            continue  # a mention is one stretch of text
        offset, infons = int(locations[0]["offset"]) - int(part["offset"]), annotation.get("infons") or {}
        if offset >= 0 and not text.startswith(words, offset):
            offset = len(text.encode()[:offset].decode(errors="ignore"))
        if offset >= 0 and text.startswith(words, offset):
            identifier = next(filter(None, map(infons.get, _IDENTIFIERS)), "")
            span = [shift + offset, shift + offset + len(words)]
            yield mention_label(span, infons.get("type") or "", str(identifier))
