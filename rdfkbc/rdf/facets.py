"""OWL's datatype restrictions."""

from typing import NamedTuple

from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import OWL, RDF

FACET_LINKS = (OWL.onDatatype, OWL.withRestrictions, OWL.equivalentClass, RDF.first, RDF.rest)
"""With the facets themselves, the predicates that a restriction is written in."""


class Restriction(NamedTuple):
    base: Term
    facets: list[Term]
    """Nodes such as `[ xsd:minInclusive 0 ]`."""


def datatype_restrictions(graph: Graph) -> dict[Term, Restriction]:
    """By datatype, named or not, each followed down to a datatype that is no restriction."""
    steps = {}
    for datatype, base in graph.pairs(OWL.onDatatype):
        lists = [graph.items(head) for head in graph.objects(datatype, OWL.withRestrictions)]
        if None not in lists:
            steps[datatype] = Restriction(base, [facet for items in lists for facet in items or []])
    for pair in graph.pairs(OWL.equivalentClass):
        for name, definition in (pair, pair[::-1]):
            if graph.objects(definition, OWL.onDatatype):
                steps.setdefault(name, Restriction(definition, []))

    found = {}
    for datatype in steps:
        base, facets, seen = datatype, list[Term](), set()
        while base in steps and base not in seen:
            seen.add(base)
            base, facets = steps[base].base, facets + steps[base].facets
        found[datatype] = Restriction(base, facets)
    return found
