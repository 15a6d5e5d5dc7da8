"""The rules that were mined, read back from their records."""

from rdfkbc.rdf.prefixes import COMMON_PREFIXES
from rdfkbc.rdf.terms import value_of
from rdfkbc.rdf.vocabulary import KBC, RDF
from rdfkbc.results.lookup import Lookup
from rdfkbc.store.layout import ResultGraph
from rdfkbc.store.snapshot import Snapshot

_HEADER = "\n".join(f"@prefix {name}: <{COMMON_PREFIXES[name]}> ." for name in ("kbc", "rdfs", "var"))


def mined_rules(snapshot: Snapshot, property_: str | None) -> str:
    """As Turtle, those about one property or all: by property, and the best supported first."""
    graph = snapshot.names.graph(ResultGraph.LEARNED)
    wanted = None if property_ is None else Lookup(snapshot).things(property_)
    found = []
    for node, _, _ in snapshot.match(None, RDF.type, KBC.MinedRule, graph):
        record = snapshot.describe(node, graph)
        [head], [support], [turtle] = (record[link] for link in (KBC.forProperty, KBC.support, RDF.value))
        if wanted is None or head in wanted:
            found.append((head, -int(value_of(support)), value_of(turtle)))
    return "\n\n".join([_HEADER, *(turtle for _, _, turtle in sorted(found))]) + "\n" if found else ""
