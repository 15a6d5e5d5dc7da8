"""What SHACL shapes and datatype restrictions tell extraction, in the words of RDFS. The reasoner never sees it."""

from collections import defaultdict
from collections.abc import Iterator

from rdfkbc.knowledge.classes import union_of
from rdfkbc.knowledge.index import TripleIndex, is_built_in
from rdfkbc.rdf.facets import FACET_LINKS, datatype_restrictions
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.shapes import alternatives, described_classes, is_active, path_of, target_classes
from rdfkbc.rdf.terms import Term, Triple, value_of
from rdfkbc.rdf.vocabulary import DESCRIPTION_PROPERTIES, NAME_PROPERTIES, OWL, RDF, RDFS, SH


def implied_schema(index: TripleIndex) -> list[Triple]:
    """Only what the ontology leaves open: a shape speaks of a property for some classes, not for all."""
    read = [predicate for predicate in index.by_predicate if predicate in SH]
    if not read and not index.pairs(OWL.onDatatype):
        return []
    kinds = (SH.NodeShape, SH.PropertyShape, RDFS.Class, OWL.Class)
    triples = [(s, predicate, o) for predicate in (*read, *FACET_LINKS) for s, o in index.pairs(predicate)]
    graph = Graph(triples + [(each, RDF.type, kind) for kind in kinds for each in index.declared(kind)])
    stated = {(s, p) for p in (RDFS.domain, RDFS.range) for s, _ in index.pairs(p)}
    stated |= {(s, RDFS.label) for p in NAME_PROPERTIES for s, _ in index.pairs(p)}
    stated |= {(s, RDFS.comment) for p in DESCRIPTION_PROPERTIES for s, _ in index.pairs(p)}
    restrictions = datatype_restrictions(graph)
    bases = [(p, RDFS.range, restrictions[each].base) for p, each in index.pairs(RDFS.range) if each in restrictions]
    return bases + [triple for triple in shape_schema(graph) if triple[:2] not in stated]


def shape_schema(graph: Graph) -> Iterator[Triple]:
    """The declaration, domain, range, label and comment of each property that is the path of a shape."""
    sides: dict[tuple[Term, Term], set[Term]] = defaultdict(set)
    for (property_, is_inverse), classes in described_classes(graph).items():
        sides[property_, RDFS.range if is_inverse else RDFS.domain] |= classes
    targets = dict(sorted(target_classes(graph)))
    for shape, _ in graph.pairs(SH.path):
        if not (path := path_of(graph, shape)) or not is_active(graph, shape):
            continue
        yield path.property, RDF.type, RDF.Property
        values = alternatives(graph, shape, SH["class"]) or alternatives(graph, shape, SH.datatype)
        values = values or [targets[node] for node in graph.objects(shape, SH.node) if node in targets]
        sides[path.property, RDFS.domain if path.is_inverse else RDFS.range].update(values)
        if not path.is_inverse:
            for own, plain in ((SH.name, RDFS.label), (SH.description, RDFS.comment)):
                yield from ((path.property, plain, text) for text in graph.objects(shape, own))
            if any("Literal" not in value_of(kind) for kind in graph.objects(shape, SH.nodeKind)):
                yield path.property, RDF.type, OWL.ObjectProperty
    for (property_, side), choices in sides.items():
        if len(choices) > 1 and not any(map(is_built_in, choices)):
            union, definition = union_of(choices)
            yield property_, side, union
            yield from definition
        else:
            yield from ((property_, side, each) for each in choices)
