"""Wikidata's dates, no more exact than they are known.

Its RDF and its query service write each as midnight of a Gregorian day: a month as its first day, a year, decade or
century as a 1 January, and a Julian day converted. Only full RDF and JSON say which it was.
"""

import re
from calendar import isleap

from rdfkbc.rdf.terms import Term, literal
from rdfkbc.rdf.vocabulary import KBC, XSD

JULIAN = "http://www.wikidata.org/entity/Q1985786"

_MILLENNIUM, _CENTURY, _DECADE, _YEAR, _MONTH, _DAY = range(6, 12)  # Wikidata's numbers for precisions
_REFORM = 1582, 10, 15  # the first Gregorian day
_MIDNIGHT = re.compile(r"\+?(-?\d{4,})-(\d\d)-(\d\d)(?:[T ]00:00(?::00(?:\.0+)?)?(?:Z|\+00:?00)?)?")

_Day = tuple[int, int, int]


def is_midnight(text: str) -> bool:
    return bool(_MIDNIGHT.fullmatch(text))


def date_of_rdf(text: str, precision: int | None, calendar: str | None, *, is_exclusive: bool) -> Term | None:
    """An exclusive date, such as that of a birth, defeats all others. So it becomes a period where it is vague."""
    year, month, day = _parts(text)
    if precision is None:
        precision = _YEAR if month == 0 or month == day == 1 else _MONTH if day <= 1 else _DAY
        if precision == _YEAR and is_exclusive and (years := _possible_years(year)):
            return _period(years[:1], years[1:])
    # Wikidata's editor takes a day before the reform as Julian, as historians do.
    is_julian = calendar == JULIAN if calendar else (year, month, day) < _REFORM
    if is_julian and precision >= _DAY:
        year, month, day = _converted((year, month, day), to_julian=True)
    return _date((year, month, day), precision, is_julian, is_exclusive)


def date_of_json(text: str, precision: int, calendar: str | None, *, is_exclusive: bool) -> Term | None:
    year, month, day = _parts(text)
    year += year < 0  # this format has no year 0, and XML Schema has
    return _date((year, month, day), precision, calendar == JULIAN, is_exclusive)


def _parts(text: str) -> _Day:
    year, month, day = map(int, re.split("[T ]", text)[0].rsplit("-", 2))
    return year, month, day


def _date(written: _Day, precision: int, is_julian: bool, is_exclusive: bool) -> Term | None:
    year, month, day = written
    if precision < _YEAR:
        first, last = _years(year, precision)
        return _period((first,), (last,)) if is_exclusive and precision >= _MILLENNIUM else None
    if precision == _YEAR or month == 0:
        return literal(_spelled(written[:1]), XSD.gYear)
    if precision == _MONTH or day == 0 or (month, day, isleap(year)) == (2, 29, False):  # a Julian leap day
        return literal(_spelled(written[:2]), XSD.gYearMonth)
    if is_julian and is_exclusive and written >= _REFORM:  # texts use either calendar
        return _period(written, _converted(written, to_julian=False))
    return literal(_spelled(written), XSD.date)


def _years(year: int, precision: int) -> tuple[int, int]:
    """The decade of the 1940s begins with 1940, but the 20th century with 1901."""
    length = 10 ** (_YEAR - precision)
    start = (0 if year > 0 else 2) if precision == _DECADE else 1
    first = (year - start) // length * length + start
    return first, first + length - 1


def _possible_years(year: int) -> tuple[int, int] | None:
    """If the year is one by which a decade or a century is entered."""
    spans = [_years(year, _DECADE)] if (year if year > 0 else 1 - year) % 10 == 0 else []
    spans += [century] if year in (century := _years(year, _CENTURY)) else []
    return (min(spans)[0], max(last for _, last in spans)) if spans else None


def _period(first: tuple[int, ...], last: tuple[int, ...]) -> Term:
    return literal(f"{_spelled(first)}/{_spelled(last)}", KBC.period)


def _spelled(parts: tuple[int, ...]) -> str:
    year, *rest = parts
    return "-".join([f"{'-' * (year < 0)}{abs(year):04}", *(f"{part:02}" for part in rest)])


def _converted(day: _Day, *, to_julian: bool) -> _Day:
    """Both calendars are counted in years that begin in March, which puts the leap day last."""

    def days_before(year: int, is_julian: bool) -> int:
        return 365 * year + year // 4 + (0 if is_julian else 2 - year // 100 + year // 400)

    year, month = divmod(12 * day[0] + day[1] - 3, 12)
    number = days_before(year, not to_julian) + (153 * month + 2) // 5 + day[2] - 1
    year = max(
        each for each in range(year - 1 - abs(year) // 10_000, year + 2) if days_before(each, to_julian) <= number
    )
    month = (5 * (number := number - days_before(year, to_julian)) + 2) // 153
    return year + (month + 2) // 12, (month + 2) % 12 + 1, number - (153 * month + 2) // 5 + 1
