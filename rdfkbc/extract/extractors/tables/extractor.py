"""From a document's tables to claims: row by row, or for an infobox about what its heading names."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import chain, zip_longest
from typing import NamedTuple

from rdfkbc.documents.document import Document, FoundClaim, Span
from rdfkbc.documents.findings import TABLES
from rdfkbc.documents.pipe_tables import find_tables, without_captions
from rdfkbc.extract.extractors.tables.cells import Cells, Item, is_proper
from rdfkbc.extract.extractors.tables.matching import Column, Matcher
from rdfkbc.extract.language.lexicon import Lexicon, unqualified
from rdfkbc.extract.language.names import Phrases
from rdfkbc.extract.language.schema import Schema
from rdfkbc.extract.protocol import Context
from rdfkbc.extract.text import blank_out
from rdfkbc.knowledge import Knowledge
from rdfkbc.link.names import name_key
from rdfkbc.rdf.terms import value_of

_HEADING = re.compile(r"^[# ]*+([^|\s].{0,100}?)(?<![.:,;!?\s])[ \r]*$", re.MULTILINE)
_EMPTY = (0, 0)


class _Infobox(NamedTuple):
    """A table of two columns, with a header and a value in each row."""

    heading: Item | None
    fields: list[Column]


class TableExtractor:
    def __init__(self, knowledge: Knowledge, schema: Schema, lexicon: Lexicon) -> None:
        self._knowledge, self._schema, self._lexicon = knowledge, schema, lexicon

    def extract(self, document: Document, context: Context) -> Iterator[FoundClaim]:
        if not (tables := find_tables(document.text)):
            return
        text = blank_out(document.text)
        cells = Cells(text, context.parse(document), self._lexicon, self._knowledge.language)
        headings = [match.span(1) for match in _HEADING.finditer(text)]
        infoboxes = []
        for table in tables:
            if not (rows := without_captions(table)):
                continue
            captions = table[: -len(rows)]
            columns = _columns(text, cells, rows)
            if claims := list(self._claims(cells, columns, self._matcher.subject_columns(columns))):
                yield from claims
            elif max(map(len, rows)) == 2:
                fields = _columns(text, cells, list(zip_longest(*rows, fillvalue=_EMPTY)))
                above = headings[: bisect_left(headings, rows[0][0])][-1:]
                heading = next(iter([row[0] for row in captions] + above), None)
                infoboxes.append(_Infobox(heading and self._name(cells, heading), fields))
        if infoboxes:
            title = _title(document, text, headings)
            yield from self._infobox_claims(cells, infoboxes, title and self._name(cells, title))

    def _infobox_claims(self, cells: Cells, infoboxes: Sequence[_Infobox], title: Item | None) -> Iterator[FoundClaim]:
        """A box is about the title, unless its first field or its own heading names something else."""
        headers = self._matcher.headers
        relations = [{each for field in box.fields for each in headers.named(field.header)} for box in infoboxes]
        repeats = Counter(chain(*relations))
        for (heading, fields), own in zip(infoboxes, relations, strict=True):
            # Boxes with the same fields are about different things.
            if any(repeats[relation] > 1 for relation in own) or (heading and heading.terms):
                topic = heading
            else:  # two capitalised words may be a name, or "Personal Details"
                is_other = heading and title and " " in heading.text and not _is_same_name(heading, title)
                topic = None if is_other else title
            if headers.classes(fields[0].header) and not headers.labelled(fields[0].header):
                yield from self._claims(cells, fields, self._matcher.subject_columns(fields[:1]))
            elif topic:
                yield from self._claims(cells, [Column("", [[topic]]), *fields], [0])

    def _claims(self, cells: Cells, columns: Sequence[Column], possible: Sequence[int]) -> Iterator[FoundClaim]:
        subjects, matches = self._matcher.match(columns, possible)
        for match in matches:
            relation, column = match.relation, columns[match.column]
            sort = self._schema.sort_of(self._matcher.sides(relation)[1])
            is_text = self._matcher.is_textual(match)
            # Among names, what is in lower case is a remark, such as "self-released".
            of_names = not is_text and (sort or 2 * sum(map(is_proper, column.items)) >= len(column.items))
            for names, cell in zip(columns[subjects].cells, column.cells, strict=True):
                listed = (each for item in cell for each in self._listed(cells, item, sort, is_text))
                values = [each for each in listed if self._matcher.suits(each, relation)]
                values = [each for each in values if not of_names or each.kind != "entity" or is_proper(each)]
                if sort == "place" and not match.is_labelled:  # "Born" may also hold a maiden name
                    values = [each for each in values if each.terms or each.sorts != {"person"}]
                for value in values if names and names[0].kind == "entity" else ():
                    sides = (value, names[0]) if relation.is_inverse else (names[0], value)
                    yield FoundClaim(sides[0].span, relation.property, sides[1].span, match.confidence, None, TABLES)

    @staticmethod
    def _listed(cells: Cells, item: Item, sort: str, is_text: bool) -> list[Item]:
        return cells.members(item, sort) if item.kind == "entity" and not is_text else [item]

    def _name(self, cells: Cells, heading: Span) -> Item | None:
        items, headers = cells.items(heading), self._matcher.headers
        return next((item for item in items[:1] if is_proper(item) and not headers.classes(item.text)), None)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._knowledge, self._schema)


def _title(document: Document, text: str, headings: Sequence[Span]) -> Span | None:
    """Where the text has the document's title, or else the heading that it opens with."""
    opening = (span for span in headings[:1] if not text[: span[0]].strip("# \r\n"))
    return next(chain(Phrases(text).find(unqualified(document.title or "")), opening), None)


def _is_same_name(first: Item, second: Item) -> bool:
    shorter, longer = sorted((set(name_key(item.text).split()) for item in (first, second)), key=len)
    return shorter <= longer


def _columns(text: str, cells: Cells, rows: Sequence[Sequence[Span]]) -> list[Column]:
    """Under the first row's headers, without the rows that repeat them, and without a row of totals."""
    headers = [text[slice(*cell)] for cell in rows[0]]
    body = [[*row, *[_EMPTY] * len(headers)][: len(headers)] for row in rows[1:]]
    columns = [
        Column(header, [[] if text[slice(*row[index])] == header else cells.items(row[index]) for row in body])
        for index, header in enumerate(headers)
    ]
    words = [item for column in columns for cell in column.cells[-1:] for item in cell if item.kind != "number"]
    if len(words) == 1 and not words[0].terms and any(map(_ends_in_total, columns)):
        return [column._replace(cells=column.cells[:-1]) for column in columns]
    return columns


def _ends_in_total(column: Column) -> bool:
    numbers = [Decimal(value_of(min(item.terms))) for item in column.items if item.kind == "number"]
    return len(numbers) > 2 and numbers != [1, 2, 3] and all(numbers) and numbers[-1] == sum(numbers[:-1])
