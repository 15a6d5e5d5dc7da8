"""A query's answer for people, with names in the place of IRIs. These tasks run in the pool's workers."""

import csv
import io
from functools import cache
from itertools import islice
from typing import NamedTuple

import pyoxigraph as ox

from rdfkbc.rdf.terms import Term, is_iri, is_literal, value_of
from rdfkbc.results.export import as_text
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.server.answers import guarded
from rdfkbc.server.browser import links
from rdfkbc.server.browser.things import document_details, has_page
from rdfkbc.store.snapshot import Snapshot


class Cell(NamedTuple):
    text: str
    address: str | None = None
    """The IRI that the text names."""
    link: str | None = None


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[Cell]]


def first_rows(snapshot: Snapshot, query: str, count: int | None) -> Table:
    lookup = Lookup(snapshot, Detail.COUNT)
    shown = cache(lambda term: cell(snapshot, lookup, str(term)) if term is not None else Cell(""))
    with guarded(snapshot, query) as results:
        if isinstance(results, ox.QueryBoolean):
            return Table(["answer"], [[shown(ox.Literal(bool(results)))]])
        columns = ["subject", "predicate", "object"]
        if isinstance(results, ox.QuerySolutions):
            columns = [variable.value for variable in results.variables]
        return Table(columns, [list(map(shown, row)) for row in islice(results, count)])


def spreadsheet(snapshot: Snapshot, query: str) -> bytes:
    """All the rows. As in an export, names come first, and IRIs last."""
    columns, rows = first_rows(snapshot, query, None)
    named = [place for place in range(len(columns)) if any(row[place].address for row in rows)]
    text = io.StringIO(newline="")
    writer = csv.writer(text)
    writer.writerow([*columns, *(f"{columns[place]}_iri" for place in named)])
    for row in rows:
        writer.writerow(map(as_text, [*(each.text for each in row), *(row[place].address for place in named)]))
    return text.getvalue().encode("utf-8-sig")


def cell(snapshot: Snapshot, lookup: Lookup, term: Term) -> Cell:
    if is_literal(term):
        return Cell(value_of(term))
    if not is_iri(term) or " " in term:  # a blank node, or a triple
        return Cell(term)
    address = value_of(term)
    if fact := lookup.statement(address):
        return Cell(str(fact), address, links.reasons(fact))
    if details := document_details(snapshot, term):
        return Cell(details.get("title") or details["id"], address, links.document(details["id"]))
    entity = lookup.current(term)
    return Cell(lookup.label(entity), address, links.entity(value_of(entity)) if has_page(snapshot, entity) else None)
