"""Tests of single values: SHACL's value constraints and OWL's facets, and the comparators that apply them.

SHACL is read as a validator reads it, so values that cannot be compared fail. OWL is read as loosely as ranges are:
a year fails a bound only if all of it does.
"""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from rdfkbc.bits import packed
from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.literals import amount_of, interval_of, is_valid
from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_BOUNDS, TIME_TYPES
from rdfkbc.rdf.facets import FACET_LINKS, Restriction, datatype_restrictions
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.shapes import is_set, path_of
from rdfkbc.rdf.terms import Term, datatype_of, is_literal, language_of, short_name, value_of
from rdfkbc.rdf.vocabulary import BLANK, DESCRIPTION_PROPERTIES, KBC, NAME_PROPERTIES, OWL, RDF, RDFS, SH, XSD
from rdfkbc.tables import Tables, one_of, within

Test = Callable[[Term], bool]

ANNOTATIONS = frozenset({SH.name, SH.description, SH.message, SH.order, SH.group, SH.defaultValue, SH.flags})
_BOUNDS = {
    "minInclusive": operator.ge,
    "minExclusive": operator.gt,
    "maxInclusive": operator.le,
    "maxExclusive": operator.lt,
}
_LENGTHS = {"minLength": operator.ge, "maxLength": operator.le, "length": operator.eq}
_ANY_DAY = "1972-12-31"
"""On which XML Schema compares times of day."""
_NODE_KINDS = ("IRI", "BlankNode", "Literal", "BlankNodeOrIRI", "BlankNodeOrLiteral", "IRIOrLiteral")
_LOGICAL: dict[Term, Callable[[list[bool]], bool]] = {
    SH["or"]: any,
    SH["and"]: all,
    SH.xone: lambda passed: sum(passed) == 1,
    SH["not"]: lambda passed: not any(passed),
}


def is_certain_property(term: Term) -> bool:
    """Whether its triples are names, types, axioms or the reasoner's own, which a shape cannot reject."""
    return term in NAME_PROPERTIES + DESCRIPTION_PROPERTIES or any(term in s for s in (RDF, RDFS, OWL, SH, KBC, BLANK))


def allowed_properties(graph: Graph, shape: Term) -> set[Term]:
    """Those that a closed shape lists."""
    paths = (path_of(graph, each) for each in graph.objects(shape, SH.property))
    ignored = (item for head in graph.objects(shape, SH.ignoredProperties) for item in graph.items(head) or [])
    return {path.property for path in paths if path and not path.is_inverse}.union(ignored)


def constraint_test(
    graph: Graph, shape: Term, parameter: Term, argument: Term, above: tuple[Term, ...] = ()
) -> Test | None:
    """`None` if the constraint is malformed, or depends on more than the value itself."""
    name, items = short_name(parameter), graph.items(argument)
    if parameter in _LOGICAL:
        operands = [argument] if parameter == SH["not"] else items or []
        tests = [test for each in operands if (test := shape_test(graph, each, (*above, shape)))]
        if operands and len(tests) == len(operands):
            return lambda value: _LOGICAL[parameter]([test(value) for test in tests])
    elif parameter == SH.datatype and not is_literal(argument):
        return lambda value: _has_datatype(value, argument)
    elif parameter == SH.nodeKind and argument in SH and short_name(argument) in _NODE_KINDS:
        return lambda value: ("Literal" if is_literal(value) else "Blank" if value in BLANK else "IRI") in argument
    elif name in _BOUNDS and _in_order(argument, operator.le, argument):  # a duration, say, has no order here
        return lambda value: _in_order(value, _BOUNDS[name], argument)
    elif parameter in (SH.minLength, SH.maxLength) and (length := _length_test(name, argument)):
        return lambda value: value not in BLANK and length(value)
    elif parameter == SH.pattern and (pattern := _compiled(argument, graph.objects(shape, SH.flags))):
        return lambda value: value not in BLANK and bool(pattern.search(value_of(value)))
    elif parameter == SH["in"] and items is not None:
        return items.__contains__
    elif parameter == SH.languageIn and items is not None:
        return lambda value: any(_in_language(value, each) for each in items)
    return None


def constraints_of(graph: Graph, shape: Term) -> list[tuple[Term, Term]]:
    return [pair for pair in graph.about(shape, SH) if pair[0] not in ANNOTATIONS]


def shape_test(graph: Graph, shape: Term, above: tuple[Term, ...] = ()) -> Test | None:
    """`None` unless all its constraints have one."""
    if shape in above:
        return None
    constraints = constraints_of(graph, shape)
    tests = [test for pair in constraints if (test := constraint_test(graph, shape, *pair, above))]
    if is_set(graph, shape, SH.deactivated):
        return lambda _: True
    return (lambda value: all(test(value) for test in tests)) if len(tests) == len(constraints) else None


def restriction_test(graph: Graph, restriction: Restriction) -> Test | None:
    """Of the facets alone. `None` if one is malformed or unknown."""
    tests = []
    for node in restriction.facets:
        facets = [_facet_test(*pair) for pair in graph.about(node, XSD)]
        if not facets or None in facets:
            return None
        tests += [test for test in facets if test]
    return lambda value: all(test(value) for test in tests)


def _facet_test(facet: Term, argument: Term) -> Test | None:
    name = short_name(facet)
    if name in _BOUNDS and (limits := _extent(argument)):

        def is_within(value: Term) -> bool:
            if not (own := _extent(value)) or isinstance(own[0], Decimal) != isinstance(limits[0], Decimal):
                return True
            limit = limits[name in ("minExclusive", "maxInclusive")]
            return any(_BOUNDS[name](end, limit) for end in own)

        return is_within
    if name == "pattern" and (pattern := _compiled(argument, [])):
        return lambda value: bool(pattern.fullmatch(value_of(value)))
    return _length_test(name, argument)


def _length_test(name: str, argument: Term) -> Test | None:
    if name in _LENGTHS and value_of(argument).isdecimal():
        return lambda value: _LENGTHS[name](len(value_of(value)), int(value_of(argument)))
    return None


def _compiled(expression: Term, flags: list[Term]) -> re.Pattern[str] | None:
    letters = "".join(map(value_of, flags))
    try:
        return re.compile(f"(?{letters})" * bool(letters) + value_of(expression))
    except re.error:
        return None


def _in_language(value: Term, language: Term) -> bool:
    tag, wanted = language_of(value).lower() if is_literal(value) else "", value_of(language).lower()
    return bool(tag) and (wanted == "*" or f"{tag}-".startswith(f"{wanted}-"))


def _has_datatype(value: Term, datatype: Term) -> bool:
    """The store keeps numbers by value, and an export gives them the shape's datatype back."""
    if not is_literal(value) or not is_valid(value):
        return False
    own = datatype_of(value)
    if own == XSD.integer and datatype in INTEGER_BOUNDS:
        return INTEGER_BOUNDS[datatype][0] <= Decimal(value_of(value)) <= INTEGER_BOUNDS[datatype][1]
    return own == datatype or (own in (XSD.integer, XSD.decimal) and datatype in FRACTION_TYPES)


def _extent(term: Term) -> tuple[int, int] | tuple[Decimal, Decimal] | None:
    if not is_literal(term):
        return None
    if datatype_of(term) in TIME_TYPES:
        return interval_of(value_of(term))
    if datatype_of(term) == XSD.time:
        return interval_of(f"{_ANY_DAY}T{value_of(term)}")
    return None if (amount := amount_of(term)) is None else (amount, amount)


def _in_order(one: Term, order: Callable[[Decimal | int, Decimal | int], bool], other: Term) -> bool:
    """As in SPARQL: numbers compare with numbers, and times, strings and booleans within their datatype."""
    if not (is_literal(one) and is_literal(other)):
        return False
    is_alike = datatype_of(one) == datatype_of(other)
    if (first := _extent(one)) and (second := _extent(other)):
        are_numbers = isinstance(first[0], Decimal) and isinstance(second[0], Decimal)
        return (is_alike or are_numbers) and order(first[0], second[0])
    sign = (value_of(one) > value_of(other)) - (value_of(one) < value_of(other))
    return is_alike and datatype_of(one) in (XSD.string, XSD.boolean) and order(sign, 0)


def constraints_in(tables: Tables) -> Graph:
    """The shapes and datatype restrictions in `given`, with the lists and declarations that they may use."""
    certain = f"SELECT s, p, o FROM given WHERE origin = {Origin.CERTAIN}"
    triples = tables.rows(f"{certain} AND {within('p', SH, XSD)}")
    if triples:
        kinds = one_of([SH.NodeShape, SH.PropertyShape, RDFS.Class, OWL.Class])
        triples += tables.rows(f"{certain} AND (p IN {one_of(FACET_LINKS)} OR o IN {kinds})")
    return Graph(triples)


class TermComparators:
    """The comparators that need a term's text. Each distinct pair of terms is tested once."""

    def __init__(self, tables: Tables, graph: Graph) -> None:
        self._tables, restrictions = tables, datatype_restrictions(graph)

        @cache
        def test_of(node: Term) -> Test:
            test = restriction_test(graph, restrictions[node]) if node in restrictions else shape_test(graph, node)
            if not test and (heads := graph.objects(node, SH["or"])):  # the rules see to its other choices
                tests = [each for choice in graph.items(heads[0]) or [] if (each := shape_test(graph, choice))]
                return lambda value: any(each(value) for each in tests)
            return test or (lambda _: True)

        allowed = cache(lambda shape: allowed_properties(graph, shape))
        self.by_name: dict[Term, Callable[[Term, Term], bool]] = {
            KBC.fails: lambda value, node: not test_of(node)(value),
            KBC.notLess: lambda one, other: not _in_order(one, operator.lt, other),
            KBC.notAtMost: lambda one, other: not _in_order(one, operator.le, other),
            KBC.unlistedIn: lambda term, shape: not (term in allowed(shape) or is_certain_property(term)),
        }

    @cached_property
    def _texts(self) -> NDArray[np.object_]:
        return self._tables.columns("SELECT text FROM terms ORDER BY id")[0]

    def compare(self, comparator: Term, one: NDArray[np.int32], other: NDArray[np.int32]) -> NDArray[np.bool_]:
        pairs, places = np.unique(packed(one, other, 32), return_inverse=True)
        answers = map(self.by_name[comparator], self._texts[pairs >> 32], self._texts[pairs & 0xFFFFFFFF])
        return np.fromiter(answers, bool, len(pairs))[places]
