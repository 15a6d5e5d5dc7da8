"""What `load` says about the axioms and shapes that it has just read."""

from collections.abc import Mapping
from functools import partial

from rdfkbc.check.enforcement import AMONG_SEED, Enforcement
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.prefixes import abbreviate
from rdfkbc.rdf.vocabulary import OWL, RDF, RDFS, SH, TRIPLE_ROLES, XSD
from rdfkbc.rdf.wording import Wording
from rdfkbc.tables import Tables, one_of, quote, within

_SPACES = (RDF, RDFS, OWL, XSD, SH)
# These come by the million, and leave nothing undone.
_PLAIN = (RDFS.label, RDFS.comment, RDFS.seeAlso, OWL.sameAs, *TRIPLE_ROLES)
_PLAIN_CLASSES = (OWL.NamedIndividual, OWL.Thing, RDF.Statement)


def unenforced_in(tables: Tables, table: str, prefixes: Mapping[str, str]) -> list[str]:
    """One line for each thing that the rules leave undone, with an example."""
    typing = f"{within('o', *_SPACES)} AND o NOT IN {one_of(_PLAIN_CLASSES)}"
    is_schema = f"if(p = {quote(RDF.type)}, {typing}, {within('p', *_SPACES)} AND p NOT IN {one_of(_PLAIN)})"
    schema = tables.rows(f"SELECT DISTINCT s, p, o FROM {table} WHERE {is_schema} OR {AMONG_SEED}")
    graph = Graph(schema)
    found = Enforcement(schema, graph, Wording(graph, partial(abbreviate, prefixes=prefixes))).unenforced
    return [
        f"Not enforced in full: {first}{f' and {len(more):,} more, which `rdfkbc check` lists' if more else ''}."
        f" {undone}."
        for undone, (first, *more) in found.items()
    ]
