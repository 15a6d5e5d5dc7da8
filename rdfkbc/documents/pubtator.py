"""PubTator files: a title and an abstract on two lines, then mentions, and relations that name no property."""

import re
from collections.abc import Iterator

from rdfkbc.documents.articles import Article, Entry
from rdfkbc.documents.document import tag_term
from rdfkbc.documents.records import Record, checked_document
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import LINE_END
from rdfkbc.rdf.prefixes import mesh_term
from rdfkbc.rdf.terms import value_of

PUBTATOR_START = re.compile(r"\s*\w+\|t\|")

_TEXT = re.compile(r"(\w+)\|([ta])\|(.*)")


def read_pubtator(name: str, text: str, skip: Skip) -> Iterator[Entry]:
    records: dict[str, tuple[int, Record]] = {}
    for number, line in enumerate(LINE_END.split(text), start=1):
        cells = line.split("\t")
        if match := _TEXT.fullmatch(line):
            _, record = records.setdefault(match[1], (number, {"id": match[1], "text": "", "mentions": []}))
            record |= (
                {"title": match[3].strip(), "text": match[3]}
                if match[2] == "t"
                else {"text": f"{record['text']}\n{match[3]}"}
            )
        elif cells[0] in records:
            if len(cells) > 4 and (cells[1] + cells[2]).isdecimal():
                span = [int(cell[:18] or -1) for cell in cells[1:3]]
                records[cells[0]][1]["mentions"].append(mention_label(span, cells[4], "".join(cells[5:6])))
        elif line.strip():
            skip(KbcError(f"{name}, line {number}: is not PubTator. Begin each document with a line ID|t|TITLE."))
    mark_complete([record for _, record in records.values()])
    for number, record in records.values():
        for document in checked_document(record, f"{name}, line {number}", skip):
            yield Article(document) if document.id.isdecimal() else document


def mention_label(span: list[int], tag: str, identifier: str) -> Record:
    """A mention's type is its tag, and a MeSH id its entity."""
    mesh = mesh_term(identifier.strip())
    class_ = value_of(tag_term(tag.strip())) if tag.strip() else None
    return {"span": span, "class": class_, "entity": value_of(mesh) if mesh else None}


def mark_complete(records: list[Record]) -> None:
    """A document with mentions is complete for all the types that its file uses."""
    classes = sorted({each["class"] for record in records for each in record["mentions"]} - {None})
    for record in records:
        if classes and record["mentions"]:
            record["complete"] = [{"span": [0, len(record["text"])], "for": classes}]
