"""The patterns that were learned, read back from their records."""

from dataclasses import dataclass

from rdfkbc.rdf.terms import value_of
from rdfkbc.rdf.vocabulary import KBC, RDF
from rdfkbc.results.facts import label_of
from rdfkbc.results.lookup import Lookup
from rdfkbc.store.layout import ResultGraph
from rdfkbc.store.snapshot import Snapshot


@dataclass(frozen=True)
class LearnedPattern:
    property: str
    """Its IRI."""
    property_label: str
    pattern: str
    """The dependency path from the subject X to the object Y."""
    support: int
    """How many different facts it is believed to state."""
    precision: float
    """The estimated share of its occurrences that state the property."""


def learned_patterns(snapshot: Snapshot, property_: str | None) -> list[LearnedPattern]:
    """Of one property or of all, by label, and the best supported first."""
    lookup, graph = Lookup(snapshot), snapshot.names.graph(ResultGraph.LEARNED)
    wanted = None if property_ is None else lookup.things(property_)
    found = []
    for node, _, _ in snapshot.match(None, RDF.type, KBC.LearnedPattern, graph):
        record = {link: values[0] for link, values in snapshot.describe(node, graph).items()}
        if wanted is None or record[KBC.forProperty] in wanted:
            term = record[KBC.forProperty]
            path, support, precision = (value_of(record[link]) for link in (KBC.path, KBC.support, KBC.precision))
            found.append(
                LearnedPattern(value_of(term), label_of(term, lookup.describe), path, int(support), float(precision))
            )
    return sorted(found, key=lambda each: (each.property_label, each.property, -each.support, each.pattern))
