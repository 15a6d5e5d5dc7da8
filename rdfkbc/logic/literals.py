"""The values of numbers and times, and whether a literal is one of its datatype."""

import re
from calendar import monthrange
from datetime import date
from decimal import Decimal, InvalidOperation

from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_BOUNDS, INTEGER_TYPES, TIME_TYPES
from rdfkbc.rdf.terms import Term, datatype_of, value_of
from rdfkbc.rdf.vocabulary import XSD

_TIME = re.compile(
    r"(-?\d{4,7})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d):(\d\d):(\d\d(?:\.\d+)?))?)?)?(?:Z|([-+]\d\d):(\d\d))?", re.ASCII
)
_DAY = 86_400_000
_DAYS_IN_400_YEARS = 146_097

_ZONE = r"(Z|[-+]\d\d:\d\d)"
_SPELLINGS = {
    datatype: re.compile(spelling, re.ASCII)
    for datatype, spelling in {
        **dict.fromkeys(INTEGER_TYPES, r"[-+]?\d+"),
        **dict.fromkeys(FRACTION_TYPES, r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|INF)|NaN"),
        XSD.decimal: r"[-+]?(\d+\.?\d*|\.\d+)",
        XSD.boolean: "true|false|0|1",
        XSD.gYear: rf"-?\d+{_ZONE}?",
        XSD.gYearMonth: rf"-?\d+-\d\d{_ZONE}?",
        XSD.date: rf"-?\d+-\d\d-\d\d{_ZONE}?",
        XSD.dateTime: ".+T.+",
        XSD.dateTimeStamp: f".+T.+{_ZONE}",
    }.items()
}


def is_valid(literal: Term) -> bool:
    """Only numbers, dates and booleans are tested."""
    text, datatype = value_of(literal), datatype_of(literal)
    if datatype in _SPELLINGS and not _SPELLINGS[datatype].fullmatch(text):
        return False
    if datatype in INTEGER_BOUNDS:
        return INTEGER_BOUNDS[datatype][0] <= Decimal(text) <= INTEGER_BOUNDS[datatype][1]
    return datatype not in TIME_TYPES or interval_of(text) is not None


def amount_of(literal: Term) -> Decimal | None:
    if (datatype := datatype_of(literal)) not in INTEGER_TYPES and datatype not in FRACTION_TYPES:
        return None
    try:
        amount = Decimal(value_of(literal))
    except InvalidOperation:
        return None
    return None if amount.is_nan() else amount


def interval_of(text: str) -> tuple[int, int] | None:
    """The first and last millisecond of a year, month, day or instant. Only an instant has a time zone."""
    if text.count("/") == 1:  # a kbc:period
        begin, finish = map(interval_of, text.split("/"))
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
