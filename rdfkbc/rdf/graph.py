"""A few triples, indexed for walking."""

from collections import defaultdict
from collections.abc import Iterable

from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import RDF, Namespace


class Graph:
    def __init__(self, triples: Iterable[Triple]) -> None:
        self._objects: dict[Term, dict[Term, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for subject, predicate, value in sorted(set(triples)):
            self._objects[predicate][subject].append(value)

    def objects(self, subject: Term, predicate: Term) -> list[Term]:
        return self._objects[predicate].get(subject, [])

    def pairs(self, predicate: Term) -> list[tuple[Term, Term]]:
        return [(subject, value) for subject, values in self._objects[predicate].items() for value in values]

    def about(self, subject: Term, space: Namespace) -> list[tuple[Term, Term]]:
        """The subject's predicates in the namespace, each with an object."""
        found = ((p, by_subject) for p, by_subject in self._objects.items() if p in space)
        return sorted((predicate, value) for predicate, by_subject in found for value in by_subject.get(subject, []))

    def cells(self, head: Term) -> dict[Term, Term] | None:
        """The cells of an RDF list in order, with their items, or `None` if it is not a well-formed list."""
        cells: dict[Term, Term] = {}
        while head != RDF.nil:
            first, rest = self.objects(head, RDF.first), self.objects(head, RDF.rest)
            if len(first) != 1 or len(rest) != 1 or head in cells:
                return None
            cells[head] = first[0]
            head = rest[0]
        return cells

    def items(self, head: Term) -> list[Term] | None:
        cells = self.cells(head)
        return None if cells is None else list(cells.values())
