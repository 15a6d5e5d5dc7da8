"""Files that hold many documents: JSON, JSON Lines and tables."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from rdfkbc.documents.articles import Entry
from rdfkbc.documents.bioc import bioc_documents, read_bioc
from rdfkbc.documents.document import Document
from rdfkbc.documents.records import LABEL_FIELDS, Record, checked_document
from rdfkbc.errors import KbcError, Skip
from rdfkbc.files import FENCE, LINE_END, possible_headers, split_table, unfenced
from rdfkbc.frames import Frame

_TEXTS = ("text", "body", "content", "full_text", "fulltext", "article", "story", "abstract")
_DETAILS = {"headline": "title", "link": "url"}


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


def read_json_lines(name: str, text: str, columns: Columns, skip: Skip) -> Iterator[Entry]:
    in_bioc: list[Record] = []
    for number, line in enumerate(LINE_END.split(text), start=1):
        if not line.strip() or FENCE.fullmatch(line):
            continue
        try:
            row = columns.renamed(content := json.loads(line, strict=False))
            if not columns.has_text(content) and (found := bioc_documents(content)):
                in_bioc += found
            else:
                yield from checked_document(row, f"{name}, line {number}", skip)
        except json.JSONDecodeError as error:
            skip(KbcError(f"{name}, line {number}, column {error.colno}: {error.msg}. Write one JSON object a line."))
        except (ValueError, RecursionError) as error:
            skip(KbcError(f"{name}, line {number}: {error}."))
    yield from read_bioc(name, in_bioc, skip)


def read_frame(frame: Frame, columns: Columns) -> Iterator[tuple[str, Document | KbcError]]:
    """Each document or problem, with the frame's name."""
    problems: list[KbcError] = []
    for count, row in enumerate(frame.rows, start=1):
        record = columns.renamed(row, f"{frame}#{count}")
        yield from ((frame.name, each) for each in checked_document(record, f"{frame}, row {count}", problems.append))
    yield from ((frame.name, problem) for problem in problems)


def read_json(name: str, text: str, columns: Columns, skip: Skip) -> Iterator[Entry]:
    """One document, a list of them, or an object that holds such a list, as the answers of web services do."""
    try:
        content = json.loads(unfenced(text), strict=False)
    except (ValueError, RecursionError) as error:
        if "Extra data" not in str(error):
            raise KbcError(f"{name}: is not JSON: {error}. Save it again, whole.") from error
        yield from read_json_lines(name, text, columns, skip)
        return
    if in_bioc := bioc_documents(content):
        yield from read_bioc(name, in_bioc, skip)
        return
    for count, row in enumerate(_items(content, columns), start=1):
        yield from checked_document(columns.renamed(row, f"{name}#{count}"), f"{name}, item {count}", skip)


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
        yield from checked_document(columns.renamed(unlabelled, f"{name}#{count}"), f"{name}, line {line}", skip)
