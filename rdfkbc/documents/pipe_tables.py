"""Tables as a document's text holds them: a line for each row, with its cells between pipes, as in Markdown.

The text is all that is kept of a file, so whatever reads tables reads these.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile

from rdfkbc.documents.document import Span

Row = list[Span]
"""Its cells, without the space around them."""

_ROW = re.compile(r"^[ \t]*+\|.*\|(?=[ \t\r]*$)", re.MULTILINE)
_CELL = re.compile(r"\|((?:\\\||[^|])*+)(?=\|)")
_RULE = re.compile(r"[\s|:]*+---[-\s|:]*")
"""The line under the headers."""


def table_text(rows: Sequence[Sequence[str]]) -> str:
    """The first row is taken for the headers."""
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([*lines[:1], "|" + "---|" * len(rows[0]), *lines[1:]])


def cell_text(lines: Iterable[str]) -> str:
    """On one line. Semicolons keep the items of a list apart."""
    *items, last = [" ".join(line.split()) for line in lines if line.strip()] or [""]
    return " ".join([*(item if item[-1] in ".,;:!?" else f"{item};" for item in items), last])


def find_tables(text: str) -> list[list[Row]]:
    """Where no text parts two tables, the rule under the second one's headers does."""
    tables: list[list[Row]] = []
    end = 0
    for line in _ROW.finditer(text) if "|" in text else ():
        if not tables or text[end : line.start()].strip():
            tables.append([])
        if not _RULE.fullmatch(line[0]):
            tables[-1].append(list(_cells(line)) or [(line.end(), line.end())])
        elif len(tables[-1]) > 2:  # more than a caption and headers
            tables.append([tables[-1].pop()])
        end = line.end()
    return list(filter(None, tables))


def without_captions(table: list[Row]) -> list[Row]:
    """A caption is an opening row that has only its first cell."""
    return list(dropwhile(lambda row: all(start == end for start, end in row[1:]), table))


class Headings:
    """What the tables of a text call the values in their cells."""

    def __init__(self, text: str) -> None:
        tables = map(without_captions, find_tables(text))
        self._text, self._rows = text, [(row, table[0]) for table in tables for row in table]

    def of(self, value: Span, subject: Span) -> str:
        """Its column's header if its row names the subject. Else the row's first cell, as in an infobox."""
        number = bisect_right(self._rows, value[0], key=lambda each: each[0][0][0]) - 1
        row, headers = self._rows[number] if number >= 0 else ([], [])
        column = next((index for index, cell in enumerate(row) if cell[0] <= value[0] < cell[1]), None)
        if column is None or row[column][0] <= subject[0] < row[column][1]:
            return ""
        cells = headers[column : column + 1] if row[0][0] <= subject[0] < row[-1][1] else row[:1]
        return "".join(self._text[slice(*cell)] for cell in cells)


def passages(text: str) -> Iterator[Span]:
    """Each cell, and the running text around the rows."""
    end = 0
    for line in _ROW.finditer(text) if "|" in text else ():
        yield end, line.start()
        yield from () if _RULE.fullmatch(line[0]) else _cells(line)
        end = line.end()
    yield end, len(text)


def row_at(text: str, place: int) -> Span | None:
    row = _ROW.match(text, text.rfind("\n", 0, place) + 1)
    return row.span() if row else None


def _cells(line: re.Match[str]) -> Iterator[Span]:
    for cell in _CELL.finditer(line.string, *line.span()):
        start = cell.end(1) - len(cell[1].lstrip())
        yield start, start + len(cell[1].strip())
