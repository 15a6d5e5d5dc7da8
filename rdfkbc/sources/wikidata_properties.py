"""What `ontologies/wikidata.ttl` knows of Wikidata's common properties."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from rdfkbc.rdf.bundled import bundled_triples
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, value_of
from rdfkbc.rdf.vocabulary import OWL, RDF, RDFS, SKOS, XSD, Namespace

ENTITY = Namespace("http://www.wikidata.org/entity/")
WIKIBASE = Namespace("http://wikiba.se/ontology#")
DIRECT = Namespace("http://www.wikidata.org/prop/direct/")
BUNDLED = Namespace("https://w3id.org/rdfkbc/wikidata#")

ANYTHING = frozenset({BUNDLED.Person, BUNDLED.Organisation, BUNDLED.Place, BUNDLED.Work})
_OVERLAPPING = frozenset({BUNDLED.Organisation, BUNDLED.Place})


@dataclass(frozen=True)
class CommonProperty:
    iri: Term
    label: str
    subjects: frozenset[Term]
    """The classes that it may be said of."""
    values: frozenset[Term]
    """Its range, if it has one."""
    is_functional: bool

    @property
    def is_date(self) -> bool:
        return XSD.date in self.values


@cache
def bundled_graph() -> Graph:
    return Graph(bundled_triples("ontologies", "wikidata.ttl"))


@cache
def common_properties() -> dict[Term, CommonProperty]:
    graph = bundled_graph()

    def describe(term: Term, label: Term) -> CommonProperty:
        subjects = frozenset(graph.objects(term, RDFS.domain) + graph.objects(term, BUNDLED.saidOf)) or ANYTHING
        subjects |= _OVERLAPPING if subjects & _OVERLAPPING else subjects
        is_functional = OWL.FunctionalProperty in graph.objects(term, RDF.type)
        return CommonProperty(
            term, value_of(label), subjects, frozenset(graph.objects(term, RDFS.range)), is_functional
        )

    return {term: describe(term, label) for term, label in graph.pairs(RDFS.label) if term in DIRECT}


def is_exclusive(property_: Term) -> bool:
    return property_ in common_properties() and common_properties()[property_].is_functional


def properties_called(name: str) -> list[CommonProperty]:
    return _by_letters().get(_letters(name), [])


@cache
def _by_letters() -> dict[str, list[CommonProperty]]:
    found = defaultdict(list)
    for term, name in bundled_graph().pairs(RDFS.label) + bundled_graph().pairs(SKOS.hiddenLabel):
        if term in DIRECT:
            found[_letters(value_of(name))].append(common_properties()[term])
    return found


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
