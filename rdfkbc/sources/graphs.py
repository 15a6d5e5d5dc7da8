"""Graphs from Python, loaded like files."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeGuard

import pyoxigraph as ox

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Triple, digest
from rdfkbc.sources.rdf_files import usable_prefixes

if TYPE_CHECKING:
    import rdflib


def is_graph(thing: object) -> TypeGuard["rdflib.Graph"]:
    """rdflib is slow to import, and whoever holds a graph has imported it."""
    return "rdflib" in sys.modules and isinstance(thing, sys.modules["rdflib"].Graph)


@dataclass(frozen=True)
class NamedGraph:
    name: str
    graph: "rdflib.Graph"

    @classmethod
    def of(cls, graph: "rdflib.Graph") -> "NamedGraph":
        """Named by its IRI if it was given one, else by its content."""
        import rdflib

        if isinstance(graph.identifier, rdflib.URIRef) and not isinstance(graph, rdflib.ConjunctiveGraph):
            return cls(str(graph.identifier), graph)
        return cls(f"graph-{digest(*sorted(map(' '.join, cls('graph', graph).triples({}))))[:8]}", graph)

    def __str__(self) -> str:
        return self.name

    @property
    def place(self) -> str:
        """What stands for a file's path."""
        return f"graph:{self.name}"

    def triples(self, prefixes: dict[str, str]) -> Iterator[Triple]:
        """Those of all graphs, if it is a dataset. `prefixes` gains the ones that its user bound."""
        import rdflib

        def node(term: rdflib.term.Node) -> ox.NamedNode | ox.BlankNode | ox.Literal:
            if isinstance(term, rdflib.Literal):
                datatype = ox.NamedNode(term.datatype) if term.datatype and not term.language else None
                return ox.Literal(str(term), datatype=datatype, language=term.language)
            if isinstance(term, rdflib.BNode):
                return ox.BlankNode(f"b{term.encode().hex()}")
            return ox.NamedNode(str(term))

        bound = set(self.graph.namespaces()) - set(rdflib.Graph().namespaces())
        prefixes.update(usable_prefixes({name: str(address) for name, address in sorted(bound)}))
        for terms in self.graph.quads() if isinstance(self.graph, rdflib.ConjunctiveGraph) else self.graph:
            try:
                triple = ox.Triple(*map(node, terms[:3]))  # type: ignore[arg-type]
            except (ValueError, TypeError) as error:
                shown = " ".join(map(str, terms[:3]))
                raise KbcError(f"{self}: the triple ({shown:.300}) is not valid RDF: {error}. Correct it.") from error
            yield str(triple.subject), str(triple.predicate), str(triple.object)
