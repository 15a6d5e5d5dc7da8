"""What a vocabulary says about itself: its sources, its authors and its advice. None of that is seed to learn from."""

import re
from collections.abc import Iterator
from collections.abc import Set as AbstractSet

from rdfkbc.knowledge.classes import Classes
from rdfkbc.knowledge.index import TripleIndex, reachable
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import FOAF, OBO, OWL, RDF, RDFS, SCHEMA, SCHEMA_HTTP

ENUMERATIONS = frozenset({SCHEMA.Enumeration, SCHEMA_HTTP.Enumeration, SCHEMA.Boolean, SCHEMA_HTTP.Boolean})
_CURATOR_NOTE = OBO.IAO_0000232
_NOT_DIRECTLY = re.compile(r"\bnot (?:to be )?use[^.]* directly")


def enumerated_values(graph: TripleIndex, classes: Classes) -> set[Term]:
    """The members of schema.org's enumerations, such as `StudioAlbum` and `Monday`."""
    enumerations = {class_ for class_, above in classes.superclasses.items() if not ENUMERATIONS.isdisjoint(above)}
    return {term for term, class_ in graph.pairs(RDF.type) if class_ in enumerations} if enumerations else set()


class Documentation:
    """Tells the triples that document a vocabulary, even in its own properties, as schema.org's `isPartOf` does."""

    def __init__(
        self, graph: TripleIndex, classes: Classes, properties: AbstractSet[Term], values: AbstractSet[Term]
    ) -> None:
        self._values, self._described = values, properties | graph.declared(OWL.Ontology)
        homes = {home for term, home in graph.pairs(RDFS.isDefinedBy) if term in properties}
        self._terms = {term for term, home in graph.pairs(RDFS.isDefinedBy) if home in homes}.union(
            classes.superclasses
        )
        annotations = list(self._annotations(graph))
        self._predicates = {predicate for _, predicate, _ in annotations}
        self._authors = {object_ for _, _, object_ in annotations}

    def _annotations(self, graph: TripleIndex) -> Iterator[Triple]:
        for predicate, pairs in graph.by_predicate.items():
            yield from ((subject, predicate, object_) for subject, object_ in pairs if subject in self._described)

    def has(self, subject: Term, predicate: Term) -> bool:
        """A predicate that annotates properties or the ontology itself annotates its other terms too."""
        return (
            subject in self._values
            or (subject in self._terms and predicate in self._predicates)
            or (subject in self._authors and predicate in FOAF)
        )


def auxiliary_properties(graph: TripleIndex) -> set[Term]:
    """Those that an OBO ontology has only for grouping or for defining others, as their curators' notes say."""
    notes = {term: note for term, note in graph.pairs(_CURATOR_NOTE) if _NOT_DIRECTLY.search(note)}
    children: dict[Term, set[Term]] = {}
    for child, parent in graph.pairs(RDFS.subPropertyOf):
        children.setdefault(parent, set()).add(child)
    return set(notes).union(*(reachable(term, children) for term, note in notes.items() if "subproperties" in note))
