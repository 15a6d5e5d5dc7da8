"""Documents in pieces that one request can hold, and whose facts one answer can list."""

from collections.abc import Iterator
from typing import NamedTuple

from rdfkbc.documents.document import Document
from rdfkbc.documents.pipe_tables import find_tables, row_at, without_captions
from rdfkbc.extract.text import blank_out, segments, unwrap

_CHARACTERS = 2000
_CONTEXT_CHARACTERS = 300


class Passage(NamedTuple):
    document: Document
    start: int
    sentences: list[str]
    """A table's row counts as one."""
    context: list[str]
    """What tells whom it is about: the title, the document's first sentence, and the one before the passage.

    Where it begins within a table, the headers stand before that last one.
    """


def passages_of(document: Document) -> Iterator[Passage]:
    text = blank_out(document.text)
    title = [unwrap(blank_out(document.title))] if document.title else []
    spans = list(dict.fromkeys(row_at(text, span[0]) or span for span in segments(text)))
    sentences, first = [unwrap(text[slice(*span)]) for span in spans], 0
    bodies = filter(None, map(without_captions, find_tables(text)))
    tables = [(top, rows[-1][-1][1]) for rows in bodies if (top := row_at(text, rows[0][0][0]))]
    for stop in range(1, len(spans) + 1):
        if stop == len(spans) or spans[stop][1] - spans[first][0] > _CHARACTERS:
            headers = [unwrap(text[slice(*row)]) for row, end in tables if row[1] <= spans[first][0] < end]
            earlier = [sentences[0], *headers, sentences[first - 1]] if first else []
            context = [each[:_CONTEXT_CHARACTERS] for each in dict.fromkeys(title + earlier)]
            yield Passage(document, spans[first][0], sentences[first:stop], context)
            first = stop
