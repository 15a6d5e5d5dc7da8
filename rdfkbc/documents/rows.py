"""Files that hold many documents: JSON Lines, tables and PubTator."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rdfkbc.documents.document import Document, tag_term
from rdfkbc.documents.records import Record, from_record
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import LINE_END, read_table, read_text
from rdfkbc.rdf.terms import value_of

PUBTATOR_START = re.compile(r"\s*\w+\|t\|")

_PUBTATOR_TEXT = re.compile(r"(\w+)\|([ta])\|(.*)")
_MESH_ID = re.compile(r"(?:MESH:)?([CD]\d{6,9})")
_MESH = "http://id.nlm.nih.gov/mesh/"


@dataclass(frozen=True)
class Columns:
    """Where a table or a JSON object keeps a document's id and its text. Several texts become paragraphs."""

    id: str = "id"
    texts: tuple[str, ...] = ("text",)

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id.strip().lower())
        object.__setattr__(self, "texts", tuple(name.strip().lower() for name in self.texts))

    def renamed(self, row: object) -> object:
        if not isinstance(row, dict) or self == Columns():
            return row
        fields = {key.strip().lower(): value for key, value in row.items()}
        texts = [fields[name] for name in self.texts if isinstance(fields.get(name), str)]
        return fields | {"id": fields.get(self.id), "text": "\n\n".join(filter(None, texts)) if texts else None}


def read_json_lines(name: str, columns: Columns, skip: Skip) -> Iterator[Document]:
    for number, line in enumerate(LINE_END.split(read_text(Path(name))), start=1):
        if not line.strip():
            continue
        try:
            yield from _document(columns.renamed(json.loads(line, strict=False)), name, number, skip)
        except json.JSONDecodeError as error:
            skip(KbcError(f"{name}, line {number}, column {error.colno}: {error.msg}. Write one JSON object a line."))
        except (ValueError, RecursionError) as error:
            skip(KbcError(f"{name}, line {number}: {error}."))


def read_rows(name: str, columns: Columns, skip: Skip) -> Iterator[Document]:
    """Without an id column, rows are known by the file's name and their count."""
    required = columns.texts if columns.id == Columns.id else (columns.id, *columns.texts)
    for count, (line, row) in enumerate(read_table(Path(name), required, skip), start=1):
        wanted = {key: row[key] for key in (columns.id, *columns.texts, "title", "url", "date") if key in row}
        yield from _document(columns.renamed({columns.id: f"{name}#{count}"} | wanted), name, line, skip)


def read_pubtator(name: str, text: str, skip: Skip) -> Iterator[Document]:
    """A title and an abstract on two lines. Relations name no property.

    A mention's type is its tag, and a MeSH id its entity. A document with mentions is complete for the file's types.
    """
    records: dict[str, tuple[int, Record]] = {}
    for number, line in enumerate(LINE_END.split(text), start=1):
        cells = line.split("\t")
        if match := _PUBTATOR_TEXT.fullmatch(line):
            _, record = records.setdefault(match[1], (number, {"id": match[1], "text": "", "mentions": []}))
            record |= (
                {"title": match[3], "text": match[3]} if match[2] == "t" else {"text": f"{record['text']}\n{match[3]}"}
            )
        elif cells[0] in records:
            if len(cells) > 4 and (cells[1] + cells[2]).isdecimal():
                span, tag = [int(cells[1] or -1), int(cells[2] or -1)], cells[4].strip()
                mesh = len(cells) > 5 and _MESH_ID.fullmatch(cells[5].strip())
                class_, entity = value_of(tag_term(tag)) if tag else None, _MESH + mesh[1] if mesh else None
                records[cells[0]][1]["mentions"].append({"span": span, "class": class_, "entity": entity})
        elif line.strip():
            skip(KbcError(f"{name}, line {number}: is not PubTator. Begin each document with a line ID|t|TITLE."))
    classes = sorted({each["class"] for _, record in records.values() for each in record["mentions"]} - {None})
    for number, record in records.values():
        if classes and record["mentions"]:
            record["complete"] = [{"span": [0, len(record["text"])], "for": classes}]
        yield from _document(record, name, number, skip)


def _document(record: object, name: str, line: int, skip: Skip) -> Iterator[Document]:
    try:
        yield from_record(record)
    except ValueError as error:
        skip(KbcError(f"{name}, line {line}: {error}."))
