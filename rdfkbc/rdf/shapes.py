"""SHACL shapes, as far as both extraction and reasoning read them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, is_literal, value_of
from rdfkbc.rdf.vocabulary import BLANK, OWL, RDF, RDFS, SH


class Path(NamedTuple):
    property: Term
    is_inverse: bool


def path_of(graph: Graph, shape: Term) -> Path | None:
    """`None` for a node shape, and for a path of more than one step."""
    paths = graph.objects(shape, SH.path)
    inverses = [each for path in paths for each in graph.objects(path, SH.inversePath)]
    steps = inverses or paths
    if len(paths) != 1 or len(steps) != 1 or steps[0] in BLANK or is_literal(steps[0]):
        return None
    return Path(steps[0], bool(inverses))


def is_set(graph: Graph, shape: Term, flag: Term) -> bool:
    return "true" in map(value_of, graph.objects(shape, flag))


def is_active(graph: Graph, shape: Term) -> bool:
    """A warning is no reason to reject a fact."""
    return not is_set(graph, shape, SH.deactivated) and set(graph.objects(shape, SH.severity)) <= {SH.Violation}


def nested_shapes(graph: Graph, shape: Term) -> list[Term]:
    """The active shapes to which each of the shape's value nodes must conform."""
    nested = graph.objects(shape, SH.property) + graph.objects(shape, SH.node)
    nested += [part for head in graph.objects(shape, SH["and"]) for part in graph.items(head) or []]
    return [each for each in nested if is_active(graph, each)]


def target_classes(graph: Graph) -> Iterator[tuple[Term, Term]]:
    """Shapes with their classes. A shape that is a class targets itself."""
    yield from graph.pairs(SH.targetClass)
    for shape, kind in graph.pairs(RDF.type):
        if kind in (SH.NodeShape, SH.PropertyShape) and {RDFS.Class, OWL.Class} & set(graph.objects(shape, RDF.type)):
            yield shape, shape


def alternatives(graph: Graph, shape: Term, parameter: Term) -> list[Term]:
    """The shape's `sh:class` or `sh:datatype`, or those of its `sh:or` if every choice has one."""
    choices = [choice for head in graph.objects(shape, SH["or"]) for choice in graph.items(head) or []]
    found = [graph.objects(choice, parameter) for choice in choices]
    return graph.objects(shape, parameter)[:1] or [each[0] for each in found if all(found)]


def described_classes(graph: Graph) -> dict[Path, set[Term]]:
    """For each path, the classes whose shapes expect it."""
    found = defaultdict(set)
    waiting = [pair for pair in target_classes(graph) if is_active(graph, pair[0])]
    seen = set(waiting)
    for shape, class_ in waiting:
        if not graph.objects(shape, SH.path):
            nested = {(each, class_) for each in nested_shapes(graph, shape)} - seen
            seen |= nested
            waiting += nested
        elif (path := path_of(graph, shape)) and "0" not in map(value_of, graph.objects(shape, SH.maxCount)):
            found[path].add(class_)
    return found
