"""Facts a page at a time. The table finds them, and only those that are shown are read from the store."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from http import HTTPStatus
from itertools import chain, compress, count, islice

from starlette.requests import Request

from rdfkbc.rdf.terms import iri, is_literal, value_of
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.results.facts import Fact, defeated, label_of
from rdfkbc.results.implied import with_implied
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.results.selection import read_facts
from rdfkbc.server.browser.fact_table import Criteria, FactTable, Rows
from rdfkbc.server.browser.things import is_term
from rdfkbc.server.refusal import Refusal
from rdfkbc.store.layout import Part, ResultGraph
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import quote, scratch_tables

PAGE_SIZE = 25

_SHOWN_RIVALS = 5


@dataclass(frozen=True)
class Listing:
    facts: list[Fact]
    number: int
    total: int

    @property
    def first(self) -> int:
        return (self.number - 1) * PAGE_SIZE + 1

    @property
    def pages(self) -> int:
        return _pages(self.total)


@dataclass(frozen=True)
class Defeat:
    constraint: str
    rivals: list[Fact]


class Listings:
    def __init__(self, snapshot: Snapshot, table: Future[FactTable], detail: Detail) -> None:
        self._snapshot, self._table, self.lookup = snapshot, table, Lookup(snapshot, detail)
        self._provenance = snapshot.names.graph(ResultGraph.PROVENANCE)

    @property
    def table(self) -> FactTable:
        """A page that lists nothing need not wait for it."""
        return self._table.result()

    def page(self, criteria: Criteria, number: int = 1) -> Listing:
        """A list may have shrunk since its link was made, so any later page is the last."""
        rows = self.table.rows(criteria)
        number = min(number, _pages(len(rows)))
        return Listing(self.read(rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]), number, len(rows))

    def read(self, rows: Rows) -> list[Fact]:
        return list(filter(None, map(self.lookup.fact, self.table.triples(rows))))

    def whole(self, criteria: Criteria) -> Iterator[Fact]:
        """With all their evidence, read in bulk. What was only loaded has no description to read."""
        rows, names = self.table.rows(criteria), self._snapshot.names
        triples, is_loaded = self.table.triples(rows), self.table.is_loaded(rows)
        judged = (names.statement(triple) for triple in compress(triples, ~is_loaded))
        results = f"FROM ({with_implied(read_part(self._snapshot.generation, Part.RESULTS), names)})"
        with scratch_tables() as tables:
            size = tables.create_from_rows(
                "chosen", "name VARCHAR, place INTEGER", zip(judged, map(str, count()), strict=False)
            )
            described = read_facts(
                tables, f"SELECT s, p, o {results} WHERE g = {quote(self._provenance)}", "chosen", size
            )
            for triple, loaded in zip(triples, is_loaded, strict=True):
                if fact := self.lookup.fact(triple) if loaded else next(described):
                    yield fact

    def fact(self, s: str, p: str, o: str) -> Fact:
        """Takes the terms as a request gave them, and follows former IRIs."""
        is_triple = all(map(is_term, (s, p, o))) and not is_literal(s) and not is_literal(p)
        current = self.lookup.current
        if is_triple and (fact := self.lookup.fact((current(s), p, o if is_literal(o) else current(o)))):
            return fact
        raise Refusal(HTTPStatus.NOT_FOUND, "This fact is not among the results. It may be from an earlier run.")

    def defeat(self, fact: Fact) -> Defeat | None:
        """What `Fact.reason` says of a broken rule, with the rivals to link to."""
        describe = self.lookup.describe
        if not (loser := defeated(describe(iri(fact.iri)), describe)):
            return None
        rivals = map(value_of, loser.get(KBC.rival, ())[:_SHOWN_RIVALS])
        return Defeat(label_of(loser[KBC.violates][0], describe), self._statements(rivals))

    def rivals(self, fact: Fact) -> list[Fact]:
        """Some of the facts that beat it, or that it beat."""
        beaten = (
            value_of(loser) for loser, _, _ in self._snapshot.match(None, KBC.rival, iri(fact.iri), self._provenance)
        )
        return self._statements(islice(chain(fact.rivals, beaten), _SHOWN_RIVALS))

    def _statements(self, names: Iterable[str]) -> list[Fact]:
        return sorted((self.lookup.read(iri(name)) for name in names), key=str)


def whole_number(request: Request, name: str, least: int = 1) -> int:
    text = request.query_params.get(name, str(least))
    if not re.fullmatch(r"[0-9]{1,10}", text) or int(text) < least:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"The parameter `{name}` must be a whole number, {least} or more.")
    return int(text)


def _pages(total: int) -> int:
    return max(-(-total // PAGE_SIZE), 1)
