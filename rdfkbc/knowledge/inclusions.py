"""schema.org's `domainIncludes` and `rangeIncludes`. They guide extraction, and the reasoner never sees them."""

from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from rdfkbc.knowledge.classes import union_of
from rdfkbc.knowledge.index import TripleIndex, reachable
from rdfkbc.rdf.datatypes import datatype_meant
from rdfkbc.rdf.terms import Term, Triple, is_literal
from rdfkbc.rdf.vocabulary import DOMAIN_INCLUDES, OWL, RANGE_INCLUDES, RDFS, SCHEMA, SCHEMA_HTTP, XSD

_THINGS = {OWL.Thing, SCHEMA.Thing, SCHEMA_HTTP.Thing}
_TEXTS = {XSD.string: XSD.string} | {
    space[name]: datatype
    for name, datatype in {"Text": XSD.string, "URL": XSD.anyURI, "Time": XSD.time, "Boolean": XSD.boolean}.items()
    for space in (SCHEMA, SCHEMA_HTTP)
}


class Inclusions(NamedTuple):
    """By property, one class or datatype that stands for all that a side includes."""

    domains: dict[Term, Term]
    ranges: dict[Term, Term]
    definitions: list[Triple]
    """Of the classes among them."""

    @classmethod
    def build(cls, graph: TripleIndex) -> "Inclusions":
        parents, definitions = graph.edges([RDFS.subClassOf]), list[Triple]()

        def one_for(included: AbstractSet[Term]) -> Term:
            """Text is allowed nearly everywhere, and a number is the plain form of a `QuantitativeValue`."""
            if datatypes := sorted(_datatypes(included)):
                return datatypes[0]
            classes = {
                each for each in included if not is_literal(each) and reachable(each, parents).isdisjoint(_TEXTS)
            }
            if classes & _THINGS:
                return OWL.Thing
            if not classes:  # what is left of the texts, such as a CSS selector, is no words either
                texts = {_TEXTS.get(each, XSD.token) for each in included}
                return XSD.string if XSD.string in texts else min(texts)
            union, triples = union_of(classes)
            definitions.extend(triples)
            return union

        domains, ranges = (
            {property_: one_for(included) for property_, included in graph.edges(links).items()}
            for links in (DOMAIN_INCLUDES, RANGE_INCLUDES)
        )
        return cls(domains, ranges, definitions)


def _datatypes(included: AbstractSet[Term]) -> Iterator[Term]:
    for each in included:
        if datatype := each if each in XSD and each != XSD.string else datatype_meant(each):
            yield datatype
