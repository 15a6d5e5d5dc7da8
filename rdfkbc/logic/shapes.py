"""The `kbc:` atoms that `rules/shacl.ttl` starts from, and which constraints it leaves undone."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from rdfkbc.logic.constraints import (
    ANNOTATIONS,
    allowed_properties,
    constraint_test,
    constraints_of,
    is_certain_property,
    shape_test,
)
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.shapes import described_classes, is_active, is_set, nested_shapes, path_of, target_classes
from rdfkbc.rdf.terms import Term, Triple, digest, is_literal, literal, value_of
from rdfkbc.rdf.vocabulary import CONSTRAINT, KBC, RDF, RDFS, SH, XSD

_TARGETS = {SH.targetNode: KBC.focusNode, SH.targetSubjectsOf: KBC.onSubjectsOf, SH.targetObjectsOf: KBC.onObjectsOf}
_STRUCTURE = {*ANNOTATIONS, *_TARGETS, SH.targetClass, SH.property, SH.node, SH.ignoredProperties, SH.deactivated}
_STRUCTURE |= {SH.inversePath, SH.declare, SH.prefix, SH.namespace, SH.prefixes}
# What these belong to is reported instead.
_PARTS = {SH.alternativePath, SH.zeroOrMorePath, SH.oneOrMorePath, SH.zeroOrOnePath, SH.select, SH.ask, SH.construct}
_PARTS |= {SH.qualifiedMinCount, SH.qualifiedMaxCount, SH.qualifiedValueShapesDisjoint}
_PAIRS = (SH.lessThan, SH.lessThanOrEquals, SH.disjoint)


class Unenforced(StrEnum):
    CONSTRAINT = "A SHACL constraint that is malformed or not supported is ignored; a kbc:Rule may do its work"
    PATH = "A shape whose path is neither a property nor its inverse is ignored"
    WARNING = "A shape that only warns or informs rejects nothing"
    CERTAIN = "Names, descriptions, types and target nodes are never rejected; a shape can only require them"
    CLOSED = "A closed shape lets types and names through, and a validator will not; add them to sh:ignoredProperties"


def is_constraint(parameter: Term) -> bool:
    return parameter in SH and parameter not in _STRUCTURE and parameter not in _PARTS


def left_undone(graph: Graph, shape: Term, parameter: Term, argument: Term) -> Unenforced | None:
    path, has_path = path_of(graph, shape), bool(graph.objects(shape, SH.path))
    if parameter == SH.severity:
        return None if argument == SH.Violation else Unenforced.WARNING
    if parameter == SH.path or (has_path and not path):
        return None if path else Unenforced.PATH
    if parameter in (SH.minCount, SH.maxCount) and not (path and value_of(argument).isdecimal()):
        return Unenforced.CONSTRAINT
    if parameter == SH.minCount or (parameter == SH.hasValue and path):
        return None
    if parameter == SH.closed and not path:
        is_whole = {RDF.type, RDFS.label} <= allowed_properties(graph, shape) or not is_set(graph, shape, SH.closed)
        return None if is_whole else Unenforced.CLOSED
    if parameter == SH["and"]:
        return None if graph.items(argument) else Unenforced.CONSTRAINT
    if is_certain_property(path.property) if path else graph.objects(shape, SH.targetNode):
        return Unenforced.CERTAIN
    is_enforced = (
        parameter == SH.maxCount
        or (parameter == SH["class"] and not is_literal(argument))
        or (parameter in _PAIRS and path and not path.is_inverse and not is_certain_property(argument))
        or (parameter == SH["or"] and _classes(graph, argument))
        or constraint_test(graph, shape, parameter, argument)
    )
    return None if is_enforced else Unenforced.CONSTRAINT


def spell_out_shapes(graph: Graph, new_entities: Iterable[Term]) -> Iterator[Triple]:
    targets = [(shape, KBC.onClass, class_) for shape, class_ in target_classes(graph)]
    targets += [(shape, link, target) for own, link in _TARGETS.items() for shape, target in graph.pairs(own)]
    targets = [target for target in targets if is_active(graph, target[0])]
    yield from targets
    shapes = list(seen := {shape for shape, _, _ in targets})
    for shape in shapes:
        nested = set(nested_shapes(graph, shape))
        shapes += nested - seen
        seen |= nested
        link = KBC.shapeOfValues if graph.objects(shape, SH.path) else KBC.includesShape
        yield from ((shape, link, each) for each in nested)
        yield from _constraints(graph, shape)
    for path, classes in described_classes(graph).items():
        if len(classes) == 1 and not path.is_inverse and not is_certain_property(path.property):
            yield path.property, KBC.expectedOf, min(classes)
    if shapes:
        yield from ((entity, KBC.isNew, literal("true", XSD.boolean)) for entity in new_entities)


def _constraints(graph: Graph, shape: Term) -> Iterator[Triple]:
    path = path_of(graph, shape)
    if path and not is_certain_property(path.property):
        yield shape, KBC.onInverseOf if path.is_inverse else KBC.onProperty, path.property
    if not graph.objects(shape, SH.path) and is_set(graph, shape, SH.closed):
        yield shape, RDF.type, KBC.ClosedShape
    for parameter, argument in graph.about(shape, SH):
        if not is_constraint(parameter) or left_undone(graph, shape, parameter, argument):
            continue
        if parameter in (SH.path, SH.severity, SH.closed, SH["and"], SH.minCount, SH.hasValue):
            continue
        if not path:
            yield shape, RDF.type, KBC.NodeTest
        # Each constraint gets a node of its own, so that an explanation can tell which one a fact breaks.
        node = CONSTRAINT[digest(shape, parameter, argument)]
        yield shape, KBC.requires, node
        if parameter == SH["or"] and (classes := _classes(graph, argument)):
            yield from ((node, KBC.someClass, class_) for class_ in classes)
            yield node, RDF.type, KBC.ClassChoice
        elif parameter == SH["in"]:
            yield from ((argument, KBC.member, item) for item in graph.items(argument) or [])
        elif constraint_test(graph, shape, parameter, argument):
            yield from ((node, SH.flags, flags) for flags in graph.objects(shape, SH.flags) if parameter == SH.pattern)
            yield node, RDF.type, KBC.ValueTest
        yield node, parameter, argument


def _classes(graph: Graph, choices: Term) -> list[Term]:
    """The classes of an `sh:or`, if each choice is just a class or else tests nothing but the value."""
    said = [constraints_of(graph, each) for each in graph.items(choices) or [] if not shape_test(graph, each)]
    is_plain = all(len(pairs) == 1 and pairs[0][0] == SH["class"] for pairs in said)
    return [pairs[0][1] for pairs in said if is_plain]
