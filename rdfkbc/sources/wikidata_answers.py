"""The rows of an answer of Wikidata's query service as triples."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.rdf.literals import read_literal
from rdfkbc.rdf.terms import Term, Triple, literal, value_of
from rdfkbc.rdf.vocabulary import RDFS, SCHEMA_HTTP, SKOS
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.table_files import CELL, conventions_of, name_cell
from rdfkbc.sources.values import NONE, convention_for, is_bare_number, read_date, read_number
from rdfkbc.sources.wikidata_columns import ID, NO_NAME, Kind, Variable, variables_of
from rdfkbc.sources.wikidata_dates import date_of_rdf, is_midnight
from rdfkbc.sources.wikidata_properties import DIRECT, ENTITY, is_exclusive


class Answer:
    """A row is about its first variable, and each other one is a property."""

    def __init__(
        self, path: Path, columns: Iterable[str], rows: Iterable[tuple[int, Mapping[str, str]]], has_semicolons: bool
    ) -> None:
        self._path = path
        self._rows = [(line, {column: _plain(cell) for column, cell in row.items()}) for line, row in rows]
        self._subject, *self._others = variables_of(columns, [row for _, row in self._rows])
        values = (each for each in self._others if each.kind in (Kind.DATES, Kind.NUMBERS))
        self._conventions = conventions_of(
            ((each.name, cell) for each in values for cell in each.cells), has_semicolons
        )

    def triples(self, log: ReadLog) -> Iterator[Triple]:
        is_named = False
        for place, (log.line, row) in enumerate(self._rows):
            for triple in self._row_triples(place, row, log):
                is_named |= triple[1] == RDFS.label or triple[0] in CELL
                yield triple
        if not is_named:
            raise KbcError(
                f"{self._path}: no item has a name, so no text can be linked to it. Add ?itemLabel beside each ?item"
                ' of the query, with SERVICE wikibase:label { bd:serviceParam wikibase:language "en,mul". }'
            )
        self._describe(log)

    def _describe(self, log: ReadLog) -> None:
        lines = [
            f"    {each.name}: {'' if each.property else 'not used, as '}{each.remark}"
            for each in self._others
            if each.remark
        ]
        if lines:
            opening = (
                f"{self._path}: read as facts about {self._subject.name}. A column named like P27 is never guessed."
            )
            log.remarks.append("\n".join([opening, *lines]))
        texts = (each for each in self._others if each.kind == Kind.TEXT and any(each.cells) and not _is_name(each))
        log.unused_columns(self._path, (each.name for each in texts))

    def _row_triples(self, place: int, row: Mapping[str, str], log: ReadLog) -> Iterator[Triple]:
        if not (subject := _item(self._subject.cells[place], is_name="value" not in self._subject.columns)):
            if cell := self._subject.cells[place]:
                log.skip_row(
                    self._path, f"the {self._subject.name} {cell!r:.60} is none of Wikidata's. Correct the row"
                )
            return
        yield from _wording(subject, self._subject, row)
        for before, variable in zip([self._subject, *self._others], self._others, strict=False):
            if not (cell := variable.cells[place]):
                continue
            property_ = variable.property
            if variable.kind == Kind.MIXED and (named := ID.fullmatch(before.cells[place])):
                property_ = DIRECT[named[1]]
            try:
                value = self._value(cell, variable, row, property_)
            except ValueError as error:
                log.skip_row(self._path, f"the {variable.name} {error}")
                continue
            if value:
                yield from _wording(value, variable, row)
            if _is_name(variable):
                yield subject, RDFS.label, literal(cell)
            elif value and property_:
                if variable.kind == Kind.NAMES and cell == row.get(self._subject.columns.get("label", "")):
                    log.skip_row(self._path, f"the {variable.name} is a namesake. Add ?{variable.name} to the query")
                else:
                    yield subject, property_, value

    def _value(self, cell: str, variable: Variable, row: Mapping[str, str], property_: Term | None) -> Term | None:
        """`None` for what no text states: an identifier, an address or a point on the map."""
        if variable.kind in (Kind.ITEMS, Kind.NAMES, Kind.PROPERTIES) or ID.fullmatch(cell):
            return _item(cell, is_name=variable.kind == Kind.NAMES) if variable.kind != Kind.TEXT else None
        if not property_:
            return None
        convention = convention_for(cell, self._conventions.get(variable.name, NONE))
        if variable.kind == Kind.NUMBERS:
            return read_number(cell, convention)
        if variable.kind == Kind.DATES or is_midnight(cell):
            if not is_midnight(cell):
                date = read_date(cell, convention)
                if not is_midnight(cell := _in_utc(value_of(date))):
                    return date
            stated = row.get(variable.columns.get("precision", ""), "")
            precision = int(stated) if stated.isdecimal() else None
            return date_of_rdf(cell, precision, None, is_exclusive=is_exclusive(property_))
        with suppress(ValueError):
            return read_number(cell, convention) if is_bare_number(cell) else None
        return None


def _is_name(variable: Variable) -> bool:
    return variable.kind == Kind.TEXT and variable.name.lower() in ("name", "label")


def _in_utc(text: str) -> str:
    """A program may have moved Wikidata's midnight to its own time zone."""
    is_zoned = re.fullmatch(r"[1-8]\d{3}-.*T.*[-+]\d\d:\d\d", text)
    return datetime.fromisoformat(text).astimezone(UTC).isoformat() if is_zoned else text


def _plain(cell: str) -> str:
    """The verbose TSV spells literals as Turtle does."""
    spelled = re.fullmatch(r'(".*")(@[\w-]+|\^\^<.*>)', cell) and read_literal(cell[: cell.rindex('"') + 1], {})
    return value_of(spelled) if spelled else cell.strip()


def _item(cell: str, *, is_name: bool) -> Term | None:
    """Where an item has no name in the language, the label service repeats its id."""
    if match := ID.fullmatch(cell):
        return ENTITY[match[1]]
    return name_cell(cell) if is_name and cell and not NO_NAME.match(cell) else None


def _wording(item: Term, variable: Variable, row: Mapping[str, str]) -> Iterator[Triple]:
    if item not in ENTITY:
        return
    cells = {role: row.get(column, "") for role, column in variable.columns.items()}
    if (label := cells.get("label")) and not ID.fullmatch(label):
        yield item, RDFS.label, literal(label)
    if description := cells.get("description"):
        yield item, SCHEMA_HTTP.description, literal(description)
    yield from ((item, SKOS.altLabel, literal(name)) for name in cells.get("altlabel", "").split(", ") if name)
