"""Files that hold many documents: JSON Lines, tables and PubTator."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from rdfkbc.documents.document import Document, tag_term
from rdfkbc.documents.records import LABEL_FIELDS, Record, from_record
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import LINE_END, possible_headers, split_table
from rdfkbc.rdf.prefixes import mesh_term
from rdfkbc.rdf.terms import value_of

PUBTATOR_START = re.compile(r"\s*\w+\|t\|")

_TEXTS = ("text", "body", "content", "full_text", "fulltext", "article", "story", "abstract")
_DETAILS = {"headline": "title", "link": "url"}
_PUBTATOR_TEXT = re.compile(r"(\w+)\|([ta])\|(.*)")


@dataclass(frozen=True)
class Columns:
    """Where a table or a JSON object keeps a document's id and its text. Several texts become paragraphs."""

    id: str = "id"
    texts: tuple[str, ...] = ("text",)

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id.strip().lower())
        object.__setattr__(self, "texts", tuple(name.strip().lower() for name in self.texts))

    def text_among(self, names: Collection[str]) -> tuple[str, ...]:
        """The columns that were asked for, or else one with a usual name."""
        if self.texts != Columns.texts:
            return self.texts
        return next(((name,) for name in _TEXTS if name in names), self.texts)

    def has_text(self, row: object) -> bool:
        return isinstance(fields := self.renamed(row), dict) and fields["text"] is not None

    def renamed(self, row: object, usual_id: str | None = None) -> object:
        """With the field names of a document. `usual_id` stands in if the row has no `id`."""
        if not isinstance(row, dict):
            return row
        fields = {key.strip().lower(): value for key, value in row.items()}
        texts = [fields[name] for name in self.text_among(fields) if isinstance(fields.get(name), str)]
        return (
            {ours: fields[theirs] for theirs, ours in _DETAILS.items() if theirs in fields}
            | fields
            | {
                "id": fields.get(self.id, usual_id if self.id == Columns.id else None),
                "text": "\n\n".join(filter(None, texts)) if texts else None,
            }
        )


def read_json_lines(name: str, text: str, columns: Columns, skip: Skip) -> Iterator[Document]:
    for number, line in enumerate(LINE_END.split(text), start=1):
        if not line.strip():
            continue
        try:
            yield from _document(columns.renamed(json.loads(line, strict=False)), f"{name}, line {number}", skip)
        except json.JSONDecodeError as error:
            skip(KbcError(f"{name}, line {number}, column {error.colno}: {error.msg}. Write one JSON object a line."))
        except (ValueError, RecursionError) as error:
            skip(KbcError(f"{name}, line {number}: {error}."))


def read_json(name: str, text: str, columns: Columns, skip: Skip) -> Iterator[Document]:
    """One document, a list of them, or an object that holds such a list, as the answers of web services do."""
    try:
        content = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if "Extra data" not in str(error):
            raise KbcError(f"{name}: is not JSON: {error}. Save it again, whole.") from error
        yield from read_json_lines(name, text, columns, skip)
        return
    for count, row in enumerate(_items(content, columns), start=1):
        yield from _document(columns.renamed(row, f"{name}#{count}"), f"{name}, item {count}", skip)


def _items(content: object, columns: Columns) -> list[object]:
    """An object without a text stands for all its lists of texts. With none, it is reported as lacking a text."""
    if not isinstance(content, dict) or columns.has_text(content):
        return content if isinstance(content, list) else [content]
    lists = [each for each in content.values() if isinstance(each, list) and any(map(columns.has_text, each))]
    return [row for each in lists for row in each] or [content]


def read_rows(name: str, text: str, columns: Columns, skip: Skip) -> Iterator[Document]:
    """Without an id column, rows are known by the file's name and their count."""

    def needed(cells: list[str]) -> list[str]:
        return [*(() if columns.id == Columns.id else (columns.id,)), *columns.text_among(cells)]

    top = possible_headers(text)
    rows = [[cell.lower() for cell in cells if cell] for cells in top]
    if not (headers := [cells for cells in rows if set(needed(cells)) <= set(cells)]):
        widest = max(top, key=len, default=[])
        names = [cell.lower() for cell in widest]
        missing = ", ".join(each for each in needed(names) if each not in names)
        found = ", ".join(cell[:30] for cell in widest[:20])
        remedy = "Name the right one with --text-column or --id-column, or add a header."
        raise KbcError(f"{name}: has no column {missing}. Its widest row near the top is: {found}. {remedy}")
    # A title above the header may be just such a word as "Text".
    header = next((cells for cells in headers if len(cells) > 1), headers[0])
    required = needed(header)
    for count, (line, row) in enumerate(split_table(Path(name), text, header, skip), start=1):
        unlabelled = {key: cell for key, cell in row.items() if key in required or key not in LABEL_FIELDS}
        yield from _document(columns.renamed(unlabelled, f"{name}#{count}"), f"{name}, line {line}", skip)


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
                span, tag = [int(cell[:18] or -1) for cell in cells[1:3]], cells[4].strip()
                mesh = mesh_term(cells[5].strip()) if len(cells) > 5 else None
                class_, entity = value_of(tag_term(tag)) if tag else None, value_of(mesh) if mesh else None
                records[cells[0]][1]["mentions"].append({"span": span, "class": class_, "entity": entity})
        elif line.strip():
            skip(KbcError(f"{name}, line {number}: is not PubTator. Begin each document with a line ID|t|TITLE."))
    classes = sorted({each["class"] for _, record in records.values() for each in record["mentions"]} - {None})
    for number, record in records.values():
        if classes and record["mentions"]:
            record["complete"] = [{"span": [0, len(record["text"])], "for": classes}]
        yield from _document(record, f"{name}, line {number}", skip)


def _document(record: object, place: str, skip: Skip) -> Iterator[Document]:
    try:
        yield from_record(record)
    except (ValueError, RecursionError) as error:
        skip(KbcError(f"{place}: {error}."))
