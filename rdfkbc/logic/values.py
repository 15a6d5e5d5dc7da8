"""What terms stand for, as far as comparisons need it: each is an interval on some scale."""

import math
import re
from calendar import monthrange
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation
from enum import IntEnum, IntFlag, auto

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.atoms import Origin
from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_TYPES, TEXT_TYPES, TIME_TYPES, datatype_meant
from rdfkbc.rdf.terms import Term, datatype_of, value_of
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, RDFS, XSD
from rdfkbc.tables import Tables, one_of, quote


class Scale(IntEnum):
    """Only terms on one scale can be the same, or in order."""

    THING = 0
    TEXT = 1
    NUMBER = 2
    TIME = 3


class Kind(IntFlag):
    """The distinctions that ranges make."""

    THING = auto()
    TEXT = auto()
    BOOLEAN = auto()
    TIME = auto()
    NEGATIVE = auto()
    ZERO = auto()
    POSITIVE = auto()
    FRACTION = auto()
    OTHER = auto()


_INTEGER = Kind.NEGATIVE | Kind.ZERO | Kind.POSITIVE
_KINDS_OF_RANGE = {
    **dict.fromkeys(TEXT_TYPES, Kind.TEXT),
    **dict.fromkeys(TIME_TYPES, Kind.TIME),
    **dict.fromkeys(FRACTION_TYPES, _INTEGER | Kind.FRACTION),
    **{name: Kind.ZERO | Kind.POSITIVE if "unsigned" in name else _INTEGER for name in INTEGER_TYPES},
    XSD.nonNegativeInteger: Kind.ZERO | Kind.POSITIVE,
    XSD.positiveInteger: Kind.POSITIVE,
    XSD.nonPositiveInteger: Kind.NEGATIVE | Kind.ZERO,
    XSD.negativeInteger: Kind.NEGATIVE,
    XSD.boolean: Kind.BOOLEAN,
    RDFS.Literal: ~Kind.THING,
}
KNOWN_DATATYPES = frozenset(_KINDS_OF_RANGE)
_KINDS_OF_PROPERTY = {OWL.ObjectProperty: Kind.THING, OWL.DatatypeProperty: ~Kind.THING}

_TIME = re.compile(
    r"(-?\d{4,7})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d):(\d\d):(\d\d(?:\.\d+)?))?)?)?(?:Z|([-+]\d\d):(\d\d))?", re.ASCII
)
_DAY = 86_400_000
_DAYS_IN_400_YEARS = 146_097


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

    def compare(self, comparator: Term, one: NDArray[np.int32], other: NDArray[np.int32]) -> NDArray[np.bool_]:
        if comparator in (KBC.outsideRangeOf, KBC.ofDatatype):
            fits = (self.kinds[one] & self.takes[other]).astype(bool)
            return ~fits if comparator == KBC.outsideRangeOf else fits & (self.takes[other] & int(Kind.THING) == 0)
        comparable = self.scales[one] == self.scales[other]
        less = comparable & (self.highs[one] < self.lows[other])
        greater = comparable & (self.lows[one] > self.highs[other])
        same = comparable & ~less & ~greater
        answers: dict[Term, NDArray[np.bool_]] = {KBC.less: less, KBC.greater: greater, KBC.same: same}
        return (answers | {KBC.different: ~same, KBC.atMost: less | same, KBC.atLeast: greater | same})[comparator]


def build_values(tables: Tables) -> Values:
    [literals] = tables.columns("""SELECT text[1] = '"' FROM terms ORDER BY id""")
    scales = np.where(literals, Scale.TEXT, Scale.THING).astype(np.int8)
    kinds = np.where(literals, Kind.TEXT, Kind.THING).astype(np.int32)
    lows = _first_names(tables, len(literals))
    highs, numbers = lows.copy(), np.full(len(literals), np.nan)

    amounts: dict[Decimal, list[int]] = defaultdict(list)
    for term, text in tables.rows("""SELECT id, text FROM terms WHERE text[1] = '"' AND text[-1] = '>'"""):
        datatype = datatype_of(text)
        if datatype in TIME_TYPES and (interval := _interval(value_of(text))):
            scales[term], kinds[term], (lows[term], highs[term]) = Scale.TIME, Kind.TIME, interval
        elif (amount := _amount(text, datatype)) is not None:
            scales[term], kinds[term], numbers[term] = Scale.NUMBER, _kind_of(amount), amount
            amounts[amount].append(term)
        elif datatype not in TEXT_TYPES:
            kinds[term] = Kind.BOOLEAN if datatype == XSD.boolean else Kind.OTHER
    # Ranks keep the order of numbers that no machine type would hold exactly.
    for rank, amount in enumerate(sorted(amounts)):
        lows[amounts[amount]] = highs[amounts[amount]] = rank
    return Values(scales, lows, highs, numbers, kinds, _kinds_taken(tables, kinds))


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


def _kinds_taken(tables: Tables, kinds: NDArray[np.int32]) -> NDArray[np.int32]:
    """What each datatype holds; what each property's declaration allows, and whatever else the seed uses it with."""
    takes = np.full(len(kinds), ~Kind(0), np.int32)
    for term, datatype in tables.rows(f"SELECT id, text FROM terms WHERE text IN {one_of(_KINDS_OF_RANGE)}"):
        takes[term] = _KINDS_OF_RANGE[datatype]
    for predicate, allowed in ((RDF.type, _KINDS_OF_PROPERTY), (RDFS.range, _KINDS_OF_RANGE)):
        declared: dict[int, int] = defaultdict(int)
        for property_, _, value in _pairs(tables, predicate, f"value.text IN {one_of(allowed)}"):
            declared[property_] |= allowed[value]
        takes[list(declared)] &= np.array(list(declared.values()), np.int32)
    for property_, _, class_ in _pairs(tables, RDFS.range, "value.text[1] = '<'"):
        if meant := datatype_meant(class_):
            takes[property_] |= _KINDS_OF_RANGE[meant]
    properties, objects = tables.columns(f"SELECT DISTINCT p, o FROM given_atoms WHERE origin >= {Origin.SEED}")
    np.bitwise_or.at(takes, properties, kinds[objects])
    return takes


def _amount(text: Term, datatype: Term) -> Decimal | None:
    if datatype not in INTEGER_TYPES and datatype not in FRACTION_TYPES:
        return None
    try:
        amount = Decimal(value_of(text))
    except InvalidOperation:
        return None
    return None if amount.is_nan() else amount


def _kind_of(amount: Decimal) -> Kind:
    if not math.isfinite(amount) or amount != amount.to_integral_value():
        return Kind.FRACTION
    return Kind.POSITIVE if amount > 0 else Kind.NEGATIVE if amount < 0 else Kind.ZERO


def _interval(text: str) -> tuple[int, int] | None:
    """The first and last millisecond of a year, month, day or instant. Only an instant has a time zone."""
    if text.count("/") == 1:  # a kbc:period
        begin, finish = map(_interval, text.split("/"))
        return begin and finish and (begin[0], finish[1])
    match = _TIME.fullmatch(text)
    if not match:
        return None
    year, month, day, hours, minutes, seconds, zone_hours, zone_minutes = match.groups()
    # The calendar repeats every 400 years, which brings any year within Python's range.
    cycles, year_in_range = divmod(int(year) - 1, 400)
    try:
        first = date(year_in_range + 1, int(month or 1), int(day or 1))
        last_month = int(month or 12)
        last = date(first.year, last_month, int(day or monthrange(first.year, last_month)[1]))
    except ValueError:
        return None
    start, end = ((moment.toordinal() + cycles * _DAYS_IN_400_YEARS) * _DAY for moment in (first, last))
    if hours is None:
        return start, end + _DAY - 1
    zone = int(zone_hours) * 60 + int(zone_hours[0] + zone_minutes) if zone_hours else 0
    instant = start + (int(hours) * 60 + int(minutes) - zone) * 60_000 + int(float(seconds) * 1000)
    return instant, instant
