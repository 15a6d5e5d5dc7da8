"""Axioms as short lines, in words close to OWL's Manchester syntax."""

from collections.abc import Callable

from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, Triple, is_literal, short_name, value_of
from rdfkbc.rdf.vocabulary import BLANK, OWL, RDF, SH, XSD

_DEPTH = 4
_ITEMS = 6
_JOINED = {OWL.intersectionOf: " and ", OWL.unionOf: " or ", OWL.disjointUnionOf: " or "}
_RESTRICTIONS = {
    OWL.someValuesFrom: "some",
    OWL.allValuesFrom: "only",
    OWL.hasValue: "value",
    OWL.hasSelf: "self",
    OWL.minCardinality: "min",
    OWL.minQualifiedCardinality: "min",
    OWL.maxCardinality: "max",
    OWL.maxQualifiedCardinality: "max",
    OWL.cardinality: "exactly",
    OWL.qualifiedCardinality: "exactly",
    OWL.onClass: "of",
    OWL.onDataRange: "of",
}
_PREFIXED = {OWL.complementOf: "not", OWL.datatypeComplementOf: "not", OWL.inverseOf: "inverse", OWL.oneOf: "one of"}
_UNSAID = (SH.property, SH.name, SH.description, SH.message, SH.order, SH.group)
_FACETS = "minInclusive minExclusive maxInclusive maxExclusive length minLength maxLength pattern"


class Wording:
    def __init__(self, graph: Graph, name: Callable[[Term], str]) -> None:
        self._graph, self._name = graph, name

    def axiom(self, triple: Triple) -> str:
        return " ".join(map(self.term, triple))

    def term(self, term: Term, depth: int = _DEPTH) -> str:
        if is_literal(term):
            return value_of(term) if value_of(term).isdigit() else f'"{value_of(term)}"'
        if term not in BLANK:
            return "a" if term == RDF.type else self._name(term)
        words = " ".join(self._words(term, depth - 1)) if depth else "..."
        return f"({words})" if words else f"[{short_name(term)[:6]}]"

    def _words(self, node: Term, depth: int) -> list[str]:
        def values(predicate: Term) -> list[str]:
            return [self.term(value, depth) for value in self._graph.objects(node, predicate)]

        def items(head: Term) -> list[str]:
            found = self._graph.items(head) or []
            return [self.term(item, depth) for item in found[:_ITEMS]] + ["..."] * (len(found) > _ITEMS)

        words = items(node) + values(OWL.onProperty) + values(OWL.onDatatype) + values(OWL.withRestrictions)
        for predicate, joint in _JOINED.items():
            words += [joint.join(items(head)) for head in self._graph.objects(node, predicate)]
        for predicate, word in (_RESTRICTIONS | _PREFIXED | {XSD[facet]: facet for facet in _FACETS.split()}).items():
            words += [f"{word} {value}" for value in values(predicate)]
        for parameter, argument in sorted(self._graph.about(node, SH), key=lambda pair: pair[0] != SH.path):
            if parameter not in _UNSAID:
                words += [short_name(parameter)] * (parameter != SH.path) + [self.term(argument, depth)]
        return words
