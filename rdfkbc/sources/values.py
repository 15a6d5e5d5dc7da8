"""Dates and numbers in tables. Whether 52.300 has a decimal point, and which day 04.05.1970 is, the column decides."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import time
from enum import Flag, auto
from functools import lru_cache, reduce
from operator import or_

from rdfkbc.rdf.spellings import parse_date, parse_number
from rdfkbc.rdf.terms import Term, datatype_of, literal, value_of
from rdfkbc.rdf.vocabulary import XSD


class Convention(Flag):
    """What a cell shows, or a column's cells together. Both flags of a pair mean that the column mixes them."""

    DECIMAL_POINT = auto()
    DECIMAL_COMMA = auto()
    DAY_FIRST = auto()
    MONTH_FIRST = auto()
    NAMES = auto()
    """Most cells are no dates or numbers, so 1984 is a name too."""
    FEW_VALUES = auto()
    """Dates and numbers lead by one cell at most, so an object property's declaration tips the balance."""
    SOME_PERCENT = auto()
    """Only some of the numbers are percentages."""


NONE = Convention(0)
MARKS = Convention.DECIMAL_POINT | Convention.DECIMAL_COMMA
ORDERS = Convention.DAY_FIRST | Convention.MONTH_FIRST

_EACH_MARK = tuple(MARKS)
_DIGIT = re.compile(r"[0-9]")
_ONES = str.maketrans("23456789", "1" * 8)
_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
_DIGITS = rf"[.,]?\d(?:[\d.,\s{_APOSTROPHES}]*\d)?"
_AMOUNT = re.compile(rf"(\D{{0,6}}?)({_DIGITS})(\D*|[eE][-+]?\d+)")
_CURRENCY = re.compile(r"\s*(?:[$£€¥]|\b([A-Z]{3})\b)\s*")
_GROUPED = rf"[1-9]\d{{0,2}}(?:[,\s{_APOSTROPHES}]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"  # in thousands, or in lakhs
_WITH_POINT = re.compile(rf"(?:{_GROUPED}|\d*)(?:\.\d+)?")
_GROUPING = re.compile(r"[^\d.]")
_SWAPPED_MARKS = str.maketrans(".,", ",.")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
_BARE_NUMBER = re.compile(rf"[-+]?(?!0\d){_DIGITS}([eE][-+]?\d+)?")

_CLOCK = re.compile(
    r"(.+?)(?:T|,?\s+)(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?\s*([AP]M)?\s*(Z|UTC|[-+]\d\d:?\d\d)?", re.IGNORECASE
)
_NUMERIC_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_COMPACT_DATE = re.compile(r"([12]\d{3})(\d\d)(\d\d)")
_YEAR = re.compile(r"([12]?\d{3})(?:\.0)?")  # pandas adds the zero to a column that has gaps
_EARLY_DATE = re.compile(r"[-0]\d{3,6}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?")
_NO_DATES = {
    re.compile(r"\d{5}([.,]\d+)?"): "looks like a spreadsheet's day number",
    re.compile(r"(?!\d{4})\w+([-/. ])\w+\1\d\d"): "is no date, or lacks its century",
}


def convention_of(cells: Iterable[str]) -> Convention:
    """All that the cells of one column show."""
    shapes = Counter(map(_shape, cells))
    values = list(filter(_is_value, shapes))
    found = reduce(or_, map(_shown, values), NONE)
    if len({"%" in shape for shape in values}) > 1:
        found |= Convention.SOME_PERCENT
    lead = 2 * sum(shapes[shape] for shape in values) - shapes.total()
    return found | (Convention.NAMES if lead < 0 else Convention.FEW_VALUES if lead <= 1 else NONE)


def convention_for(cell: str, column: Convention) -> Convention:
    """What the reading of this cell depends on: what it shows itself, or else what its column does."""
    return _convention_for(_shape(cell), column)


def read_number(cell: str, convention: Convention, *, is_whole: bool = False) -> Term:
    """Raises a `ValueError` rather than guess. Where nothing else tells, a whole number has no decimal mark."""
    if Convention.SOME_PERCENT in convention:
        raise ValueError(f"{cell!r:.60} is a percentage, and the other numbers are not. Write them all alike")
    amounts, marks = _amounts(cell), convention & MARKS
    if len(set(amounts.values())) > 1:
        if marks in amounts:
            amounts = {marks: amounts[marks]}
        elif is_whole or (not marks and "." in cell):
            is_point = ("," in cell) == is_whole
            marks = Convention.DECIMAL_POINT if is_point else Convention.DECIMAL_COMMA
            amounts = {marks: amounts[marks]}
        else:
            one, other = sorted(map(value_of, amounts.values()), key=float, reverse=True)
            raise ValueError(f"the number {cell} can be read in two ways. Write {one} or {other}")
    if (number := next(iter(amounts.values()), None) or parse_number(cell)) is None:
        raise ValueError(f"{cell!r:.60} is no number. Write digits, with a point before the decimals")
    if is_whole and datatype_of(number) != XSD.integer:
        raise ValueError(f"{cell!r:.60} is no whole number, as its property demands. Correct one of the two")
    return number


def read_date(cell: str, convention: Convention, *, keeps_midnight: bool = False) -> Term:
    """Raises a `ValueError` rather than guess. Databases and spreadsheets add midnight to a bare date."""
    clock = _CLOCK.fullmatch(cell)
    date = _date(clock[1] if clock else cell, convention & ORDERS)
    if not clock:
        return date
    _, hours, minutes, seconds, fraction, half, zone = clock.groups("")
    hour = int(hours) % 12 + 12 * (half.upper() == "PM") if half else int(hours)
    try:
        moment = time(hour, int(minutes), int(seconds or 0))
    except ValueError as error:
        raise ValueError(f"{cell!r:.60} has no valid time of day. Write YYYY-MM-DDThh:mm:ss") from error
    fraction = fraction.rstrip("0").rstrip(".")
    if datatype_of(date) != XSD.date or not (keeps_midnight or fraction or moment != time()):
        return date
    zone = zone and ("Z" if not re.search("[1-9]", zone) else f"{zone[:3]}:{zone[-2:]}")
    return literal(f"{value_of(date)}T{moment}{fraction}{zone}", XSD.dateTime)


def value_by_its_look(cell: str, convention: Convention) -> Term | None:
    """For a property that does not say what its values are. A code such as 007 or +4930123 stays text."""
    if Convention.NAMES in convention:
        return None
    if (_PLAIN_NUMBER.fullmatch(cell) or convention & MARKS) and is_bare_number(cell):
        return read_number(cell, convention)
    return read_date(cell, convention) if looks_like_date(cell) else None


def is_bare_number(cell: str) -> bool:
    return bool(_BARE_NUMBER.fullmatch(cell) and _amounts(cell))


def looks_like_date(cell: str) -> bool:
    day = clock[1] if (clock := _CLOCK.fullmatch(cell)) else cell
    if numeric := _NUMERIC_DATE.fullmatch(day):
        return any(_ordered(numeric, order) for order in ORDERS)
    return bool(parse_date(day))


def _shape(cell: str) -> str:
    """Few cells differ in more than their digits, which matter only in a date such as 04.05.1970."""
    if "://" in cell or not _DIGIT.search(cell):
        return ""
    return cell if _NUMERIC_DATE.match(cell) else cell.translate(_ONES)


def _is_value(cell: str) -> bool:
    return bool(_amounts(cell)) or looks_like_date(cell)


@lru_cache(maxsize=2**14)
def _convention_for(shape: str, column: Convention) -> Convention:
    if not _is_value(shape):
        return NONE
    if len(set(_amounts(shape).values())) > 1:
        # Where nothing shows the mark, a point is read as RDF would read it, but a comma stays in doubt.
        needed = column & MARKS or (MARKS if "," in shape else NONE)
    else:
        needed = column & ORDERS if _NUMERIC_DATE.match(shape) else NONE
    relevant = Convention.SOME_PERCENT if "%" in shape else Convention.FEW_VALUES if shape.isdecimal() else NONE
    return (_shown(shape) or needed) | column & (Convention.NAMES | relevant)


def _shown(cell: str) -> Convention:
    if numeric := _NUMERIC_DATE.match(cell):
        possible = [order for order in ORDERS if _ordered(numeric, order)]
    else:
        possible = list(_amounts(cell))
    return possible[0] if len(possible) == 1 else NONE


@lru_cache(maxsize=2**4)
def _amounts(cell: str) -> dict[Convention, Term]:
    """The cell's value under each decimal mark that fits it. Several tests in a row ask for the same cell."""
    if not (match := _AMOUNT.fullmatch(cell)):
        return {}
    amounts = {}
    before, after = ("" if side and _is_currency(side) else side for side in (match[1], match[3]))
    before = match[1] if after else before  # "$5m" is five million
    for mark, digits in zip(_EACH_MARK, (match[2], match[2].translate(_SWAPPED_MARKS)), strict=True):
        if _WITH_POINT.fullmatch(digits) and (amount := parse_number(before + _GROUPING.sub("", digits) + after)):
            amounts[mark] = amount
    return amounts


def _is_currency(text: str) -> bool:
    if not (sign := _CURRENCY.fullmatch(text)):
        return False
    from babel.numbers import is_currency  # slow to import

    return not sign[1] or is_currency(sign[1])


def _ordered(numeric: re.Match[str], order: Convention) -> Term | None:
    day, month = (numeric[1], numeric[3]) if order == Convention.DAY_FIRST else (numeric[3], numeric[1])
    return parse_date(f"{numeric[4]}-{month}-{day}")


def _date(text: str, order: Convention) -> Term:
    if date := parse_date("-".join(compact.groups()) if (compact := _COMPACT_DATE.fullmatch(text)) else text):
        return date
    if year := _YEAR.fullmatch(text):
        return literal(year[1].zfill(4), XSD.gYear)
    if early := _EARLY_DATE.fullmatch(text):
        return literal(text, XSD.date if early[3] else XSD.gYearMonth if early[1] else XSD.gYear)
    problem = next((problem for spelling, problem in _NO_DATES.items() if spelling.fullmatch(text)), "is no date")
    if (numeric := _NUMERIC_DATE.fullmatch(text)) and looks_like_date(text):
        if len(order) == 1 and (date := _ordered(numeric, order)):
            return date
        problem = "can be read in two ways, and the other dates do not settle which"
    raise ValueError(f"{text!r:.60} {problem}. Write dates as YYYY-MM-DD")
