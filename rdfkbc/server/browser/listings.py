"""Facts a page at a time, read through the store's indexes so that a page costs the same in any store."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from http import HTTPStatus
from itertools import chain, islice

from rdfkbc.rdf.terms import Term, Triple, iri, is_literal, node_of, value_of
from rdfkbc.rdf.vocabulary import DESCRIPTION_PROPERTIES, KBC, NAME_PROPERTIES, PROV, RDF
from rdfkbc.results.facts import Fact, label_of
from rdfkbc.results.lookup import Detail, Lookup
from rdfkbc.server.refusal import Refusal
from rdfkbc.store.layout import DEFAULT_GRAPH, ResultGraph
from rdfkbc.store.snapshot import Snapshot

PAGE_SIZE = 25

_SHOWN_RIVALS = 5
_WORDING = {*NAME_PROPERTIES, *DESCRIPTION_PROPERTIES}


@dataclass(frozen=True)
class Listing:
    facts: list[Fact]
    number: int
    has_more: bool


@dataclass(frozen=True)
class Defeat:
    constraint: str
    rivals: list[Fact]


class Listings:
    def __init__(self, snapshot: Snapshot, detail: Detail = Detail.COUNT) -> None:
        self._snapshot, self.lookup = snapshot, Lookup(snapshot, detail)
        self._provenance = snapshot.names.graph(ResultGraph.PROVENANCE)

    def with_status(self, status: str, number: int) -> Listing:
        return self._page(self.lookup.triples(KBC.status, KBC[status.title()]), number)

    def from_document(self, document: Term, number: int) -> Listing:
        return self._page(self.lookup.triples(PROV.wasDerivedFrom, document), number)

    def about(self, subject: Term, number: int) -> Listing:
        return self._page(self._around(RDF.subject, subject, (subject, None, None)), number)

    def pointing_at(self, value: Term, number: int) -> Listing:
        return self._page(self._around(RDF.object, value, (None, None, value)), number)

    def using(self, predicate: Term, number: int) -> Listing:
        return self._page(self._around(RDF.predicate, predicate, (None, predicate, None)), number)

    def fact(self, s: str, p: str, o: str) -> Fact:
        """Takes the terms as a request gave them."""
        is_triple = all(map(is_term, (s, p, o))) and not is_literal(s) and not is_literal(p)
        if is_triple and (fact := self.lookup.fact((s, p, o))):
            return fact
        raise Refusal(HTTPStatus.NOT_FOUND, "This fact is not among the results. It may be from an earlier run.")

    def defeat(self, fact: Fact) -> Defeat | None:
        """The constraint that keeps out a rejected fact, or else one of its premises, such as a name's meaning."""
        for loser in (fact, *self._statements(fact.premises)):
            if loser.violates:
                constraint = label_of(iri(loser.violates), self.lookup.describe)
                return Defeat(constraint, self.rivals(loser))
        return None

    def rivals(self, fact: Fact) -> list[Fact]:
        """Some of the facts that beat it, or that it beat."""
        beaten = (
            value_of(loser) for loser, _, _ in self._snapshot.match(None, KBC.rival, iri(fact.iri), self._provenance)
        )
        return self._statements(islice(chain(fact.rivals, beaten), _SHOWN_RIVALS))

    def _statements(self, names: Iterable[str]) -> list[Fact]:
        return sorted((self.lookup.read(iri(name)) for name in names), key=str)

    def _around(
        self, role: Term, thing: Term, pattern: tuple[Term | None, Term | None, Term | None]
    ) -> Iterator[Triple]:
        """Those that the reasoner described, then those that were only loaded."""
        described = set()
        for triple in self.lookup.triples(role, thing):
            described.add(triple)
            yield triple
        for triple in self._snapshot.match(*pattern, DEFAULT_GRAPH):
            if triple not in described and triple[1] not in KBC and (triple[1] not in _WORDING or pattern[1]):
                yield triple

    def _page(self, triples: Iterator[Triple], number: int) -> Listing:
        chosen = list(islice(triples, (number - 1) * PAGE_SIZE, number * PAGE_SIZE + 1))
        facts = filter(None, map(self.lookup.fact, chosen[:PAGE_SIZE]))
        return Listing(sorted(facts, key=_reading_order), number, len(chosen) > PAGE_SIZE)


def is_term(text: str) -> bool:
    try:
        return bool(text) and str(node_of(text)) == text
    except ValueError:
        return False


def _reading_order(fact: Fact) -> tuple[bool, str, float, str]:
    return fact.status == "entailed", fact.predicate_label, -(fact.confidence or fact.holds), str(fact)
