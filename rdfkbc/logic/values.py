"""What terms stand for, as far as comparisons need it: each is an interval on some scale."""

import math
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.constraints import TermComparators, constraints_in, restriction_test
from rdfkbc.logic.literals import amount_of, interval_of, is_valid
from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_BOUNDS, TEXT_TYPES, TIME_TYPES, datatype_meant
from rdfkbc.rdf.facets import datatype_restrictions
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, datatype_of, value_of
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, RDFS, XSD
from rdfkbc.tables import Tables, one_of, quote


class Scale(IntEnum):
    """Only terms on one scale can be the same, or in order."""

    THING = 0
    TEXT = 1
    NUMBER = 2
    TIME = 3


class Kind(IntEnum):
    """The distinctions that ranges make, as bits."""

    THING = 1
    TEXT = 2
    BOOLEAN = 4
    TIME = 8
    FRACTION = 16
    OTHER = 32
    INTEGER = 64
    """The first of several bits: one for each stretch between the bounds of the integer datatypes."""


_EDGES = sorted({edge for low, high in INTEGER_BOUNDS.values() for edge in (low, high + 1) if math.isfinite(edge)})


def _integers(low: float | Decimal, high: float | Decimal) -> int:
    return sum(Kind.INTEGER << bit for bit in range(bisect_right(_EDGES, low), bisect_right(_EDGES, high) + 1))


_KINDS_OF_RANGE: dict[Term, int] = {
    **dict.fromkeys(TEXT_TYPES, Kind.TEXT),
    **dict.fromkeys(TIME_TYPES, Kind.TIME),
    **dict.fromkeys(FRACTION_TYPES, _integers(-math.inf, math.inf) | Kind.FRACTION),
    **{name: _integers(*bounds) for name, bounds in INTEGER_BOUNDS.items()},
    XSD.boolean: Kind.BOOLEAN,
    RDFS.Literal: ~Kind.THING,
}
KNOWN_DATATYPES = frozenset(_KINDS_OF_RANGE)
_KINDS_OF_PROPERTY: dict[Term, int] = {OWL.ObjectProperty: Kind.THING, OWL.DatatypeProperty: ~Kind.THING}


@dataclass(frozen=True)
class Values:
    """By term number."""

    scales: NDArray[np.int8]
    lows: NDArray[np.int64]
    highs: NDArray[np.int64]
    numbers: NDArray[np.float64]
    """NaN where the term is not a number."""
    kinds: NDArray[np.int32]
    takes: NDArray[np.int32]
    """The kinds that a property or a datatype allows."""
    restricted: NDArray[np.bool_]
    """The datatypes that have facets."""
    by_text: TermComparators

    def told_apart(self, comparator: Term, terms: NDArray[np.int32]) -> list[NDArray[Any]]:
        """The terms' scales, lows and highs. For `kbc:distinct`, no two literals overlap."""
        scales, lows, highs = self.scales[terms], self.lows[terms], self.highs[terms]
        if comparator != KBC.distinct:
            return [scales, lows, highs]
        points = np.where(scales == Scale.THING, lows, terms)
        return [np.zeros_like(scales), points, points]

    def compare(self, comparator: Term, one: NDArray[np.int32], other: NDArray[np.int32]) -> NDArray[np.bool_]:
        if comparator in self.by_text.by_name:
            return self.by_text.compare(comparator, one, other)
        if comparator == KBC.distinct:
            return np.asarray(self.told_apart(comparator, one)[1] != self.told_apart(comparator, other)[1])
        if comparator in (KBC.outsideRangeOf, KBC.ofDatatype):
            fits = (self.kinds[one] & self.takes[other]).astype(bool)
            if len(tested := np.flatnonzero(fits & self.restricted[other])):
                fits[tested] = ~self.by_text.compare(KBC.fails, one[tested], other[tested])
            return ~fits if comparator == KBC.outsideRangeOf else fits & (self.takes[other] & int(Kind.THING) == 0)
        comparable = self.scales[one] == self.scales[other]
        less = comparable & (self.highs[one] < self.lows[other])
        greater = comparable & (self.lows[one] > self.highs[other])
        same = comparable & ~less & ~greater
        answers: dict[Term, NDArray[np.bool_]] = {KBC.less: less, KBC.greater: greater, KBC.same: same}
        return (answers | {KBC.different: ~same, KBC.atMost: less | same, KBC.atLeast: greater | same})[comparator]


def testable_restrictions(graph: Graph) -> dict[Term, Term]:
    """The datatypes whose facets are enforced, each with its base."""
    found = datatype_restrictions(graph).items()
    return {name: each.base for name, each in found if each.base in KNOWN_DATATYPES and restriction_test(graph, each)}


def build_values(tables: Tables) -> Values:
    [literals] = tables.columns("""SELECT text[1] = '"' FROM terms ORDER BY id""")
    scales = np.where(literals, Scale.TEXT, Scale.THING).astype(np.int8)
    kinds = np.where(literals, Kind.TEXT, Kind.THING).astype(np.int32)
    lows = _first_names(tables, len(literals))
    highs, numbers = lows.copy(), np.full(len(literals), np.nan)

    amounts: dict[Decimal, list[int]] = defaultdict(list)
    invalid = np.zeros(len(literals), bool)
    for term, text in tables.rows("""SELECT id, text FROM terms WHERE text[1] = '"' AND text[-1] = '>'"""):
        datatype, invalid[term] = datatype_of(text), not is_valid(text)
        if datatype in TIME_TYPES and (interval := interval_of(value_of(text))):
            scales[term], kinds[term], (lows[term], highs[term]) = Scale.TIME, Kind.TIME, interval
        elif (amount := amount_of(text)) is not None:
            scales[term], kinds[term], numbers[term] = Scale.NUMBER, _kind_of(amount), amount
            amounts[amount].append(term)
        elif datatype not in TEXT_TYPES:
            kinds[term] = Kind.BOOLEAN if datatype == XSD.boolean else Kind.OTHER
    # Ranks keep the order of numbers that no machine type would hold exactly.
    for rank, amount in enumerate(sorted(amounts)):
        lows[amounts[amount]] = highs[amounts[amount]] = rank

    constraints = constraints_in(tables)
    restricted = {name: _KINDS_OF_RANGE[base] for name, base in testable_restrictions(constraints).items()}
    takes = _kinds_taken(tables, len(kinds), _KINDS_OF_RANGE | restricted)
    # Whatever kind of value the seed uses with a property is allowed. Only the seed may hold an invalid literal.
    properties, objects = tables.columns(f"SELECT DISTINCT p, o FROM given_atoms WHERE origin >= {Origin.SEED}")
    np.bitwise_or.at(takes, properties, kinds[objects])
    invalid[objects] = False
    kinds[invalid] = 0
    is_restricted = np.zeros(len(kinds), bool)
    is_restricted[tables.columns(f"SELECT id FROM terms WHERE text IN {one_of(restricted)}")[0]] = True
    return Values(scales, lows, highs, numbers, kinds, takes, is_restricted, TermComparators(tables, constraints))


def _pairs(tables: Tables, predicate: Term, condition: str) -> list[tuple[int, int, Term]]:
    return tables.rows(
        f"""SELECT s, o, value.text FROM given_atoms JOIN terms ON p = terms.id JOIN terms value ON o = value.id
            WHERE terms.text = {quote(predicate)} AND origin = {Origin.CERTAIN} AND {condition}"""
    )


def _first_names(tables: Tables, size: int) -> NDArray[np.int64]:
    """For each term, the lowest-numbered one that is certainly `owl:sameAs` it."""
    first = np.arange(size)
    pairs = np.array([pair[:2] for pair in _pairs(tables, OWL.sameAs, "value.text[1] = '<'")], int).reshape(-1, 2)
    while ((ends := first[pairs])[:, 0] != ends[:, 1]).any():
        np.minimum.at(first, ends.max(axis=1), ends.min(axis=1))
        while ((further := first[first]) != first).any():
            first = further
    return first


def _kinds_taken(tables: Tables, size: int, datatypes: dict[Term, int]) -> NDArray[np.int32]:
    """What each datatype holds, and what each property's declaration allows."""
    takes = np.full(size, ~0, np.int32)
    for term, datatype in tables.rows(f"SELECT id, text FROM terms WHERE text IN {one_of(datatypes)}"):
        takes[term] = datatypes[datatype]
    for predicate, allowed in ((RDF.type, _KINDS_OF_PROPERTY), (RDFS.range, datatypes)):
        declared: dict[int, int] = defaultdict(int)
        for property_, _, value in _pairs(tables, predicate, f"value.text IN {one_of(allowed)}"):
            declared[property_] |= allowed[value]
        takes[list(declared)] &= np.array(list(declared.values()), np.int32)
    for property_, _, class_ in _pairs(tables, RDFS.range, "value.text[1] = '<'"):
        if meant := datatype_meant(class_):
            takes[property_] |= _KINDS_OF_RANGE[meant]
    return takes


def _kind_of(amount: Decimal) -> int:
    if not math.isfinite(amount) or amount != amount.to_integral_value():
        return Kind.FRACTION
    return Kind.INTEGER << bisect_right(_EDGES, amount)
