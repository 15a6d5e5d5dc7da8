"""Ontologies whose terms are classes, as OBO's are: what facts can be about, and what is out of use."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rdfkbc.knowledge.classes import Classes
from rdfkbc.knowledge.index import TripleIndex
from rdfkbc.knowledge.properties import Property
from rdfkbc.rdf.terms import Term, folded, iri, value_of
from rdfkbc.rdf.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, RDFS, SCHEMA, SCHEMA_HTTP, SKOS

_TERM_STATUS = iri("http://www.w3.org/2003/06/sw-vocab-status/ns#term_status")
_NEAR_SYNONYMS = (OBO_IN_OWL.hasNarrowSynonym, OBO_IN_OWL.hasRelatedSynonym, SKOS.hiddenLabel)
"""A broad synonym names more than the term, so what is said of it need not hold for the term."""


class Terminology(NamedTuple):
    """The classes that are linked. A domain or a range is none: "the disease" stands for one that was named before."""

    terms: frozenset[Term]
    """Those that their ontology presents as things to speak of."""

    kinds: frozenset[Term]
    """Those that only subdivide a domain or a range. "Aspirin" means the class, but "the novel" means one novel."""

    values: frozenset[Term]
    """Enumerations' members that no seed fact has. They fill a field: "the studio album" is not `StudioAlbum`."""

    @classmethod
    def build(
        cls, graph: TripleIndex, classes: Classes, properties: Iterable[Property], values: Iterable[Term]
    ) -> "Terminology":
        closures = {side for each in properties for side in (each.domains, each.ranges)}
        sides = {class_ for side in closures for class_ in classes.required(classes.named(side))}
        # Where properties are declared for subclasses too, the hierarchy is a schema.
        narrowest = sides.difference(*(classes.superclasses.get(each, set()) - {each} for each in sides))
        declared = {class_ for link in (RDFS.domain, RDFS.range) for _, class_ in graph.pairs(link)}
        roots = narrowest.intersection(classes.named(declared))

        marked = {term for link, pairs in graph.by_predicate.items() if link in OBO_IN_OWL for term, _ in pairs}
        marked.update(term for term, class_ in graph.pairs(RDF.type) if class_ in (SKOS.Concept, OWL.NamedIndividual))
        free = {class_: above for class_, above in classes.superclasses.items() if class_ not in sides}
        terms = {class_ for class_, above in free.items() if class_ in OBO or not marked.isdisjoint(above)}
        kinds = {class_ for class_, above in free.items() if not roots.isdisjoint(above)}
        kinds -= terms | {class_ for _, class_ in graph.pairs(RDF.type)}
        return cls(frozenset(terms), frozenset(kinds), frozenset(values))


def obsolete_terms(graph: TripleIndex) -> set[Term]:
    found = graph.declared(OWL.DeprecatedClass, OWL.DeprecatedProperty)
    found.update(term for term, flag in graph.pairs(OWL.deprecated) if value_of(flag) in ("true", "1"))
    found.update(term for term, status in graph.pairs(_TERM_STATUS) if value_of(status) in ("deprecated", "archaic"))
    found.update(term for space in (SCHEMA, SCHEMA_HTTP) for term, _ in graph.pairs(space.supersededBy))
    for link, parent in (RDFS.subClassOf, OBO_IN_OWL.ObsoleteClass), (RDFS.subPropertyOf, OBO_IN_OWL.ObsoleteProperty):
        found.update(term for term, above in graph.pairs(link) if above == parent)
    return found


def near_synonyms(graph: TripleIndex, names: Mapping[Term, Iterable[str]]) -> dict[Term, tuple[str, ...]]:
    """Those that are no exact name of anything. ChEBI gives even "aspirin" only as a related synonym."""
    synonyms = graph.texts(*_NEAR_SYNONYMS, of=names.keys())
    exact = {folded(name) for each in names.values() for name in each} if synonyms else set()
    return {term: tuple(text for text in texts if folded(text) not in exact) for term, texts in synonyms.items()}
