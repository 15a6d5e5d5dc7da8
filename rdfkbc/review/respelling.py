"""Telling a curator's edit of a cell from what a spreadsheet does to a value by merely opening and saving it."""

import calendar
import re
from collections import Counter
from contextlib import suppress
from datetime import date
from decimal import Decimal

from rdfkbc.rdf.terms import folded, value_of
from rdfkbc.results.export import as_text
from rdfkbc.sources.values import MARKS, NONE, ORDERS, read_date, read_number

_DAY_ZERO = date(1899, 12, 30)
"""From which spreadsheets count days."""
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?(T.*)?")
_SHOWN_DIGITS = 10
"""Spreadsheets save a longer number as they show it, rounded."""


def is_respelling(cell: str, exported: str) -> bool:
    """Whether the cell holds the exported value in some locale's format or encoding, or nothing legible."""
    cell, exported = (folded(text).replace("'", "") for text in (cell, as_text(exported)))
    lossy = "".join(re.escape(letter) if letter.isascii() else rf"(?:{re.escape(letter)}|\?+)" for letter in exported)
    if not cell.strip("#") or re.fullmatch(lossy, cell):
        return True
    if _PLAIN_NUMBER.fullmatch(exported):
        if numbers := _numbers(cell):
            return any(_is_rounding(each, Decimal(exported), is_short="e" in cell) for each in numbers)
        return not exported.isdecimal() and _has_same_parts(cell, exported)  # 1.5 is taken for the first of May
    if not _ISO_DATE.fullmatch(exported):
        return False
    day = f"{exported}-01"[:10]
    if dates := _dates(cell):
        return not dates.isdisjoint({exported, day, f"{exported[:17]}00", exported.removesuffix("z")})
    with suppress(ValueError):
        if cell == str((date.fromisoformat(day) - _DAY_ZERO).days):
            return True
    return _has_same_parts(cell, exported)


def _numbers(cell: str) -> set[Decimal]:
    found = set()
    for mark in MARKS:
        with suppress(ValueError):
            found.add(Decimal(value_of(read_number(cell, mark))))
    return found


def _dates(cell: str) -> set[str]:
    found = set()
    for order in (NONE, *ORDERS):
        with suppress(ValueError):
            found.add(folded(value_of(read_date(cell.upper(), order))))
    return found


def _is_rounding(number: Decimal, exact: Decimal, *, is_short: bool) -> bool:
    digits = len(number.normalize().as_tuple().digits)
    is_rounded = is_short or (digits >= _SHOWN_DIGITS - 1 and exact != int(exact))
    return number == exact or (is_rounded and number == Decimal(f"{exact:.{digits - 1}e}"))


def _has_same_parts(cell: str, exported: str) -> bool:
    """A date in an unknown format, without its century, has no number that the value lacks."""
    months = [number for number, name in enumerate(calendar.month_abbr) if name and name.lower() in cell]
    parts, own = ([int(digits) % 100 for digits in re.findall(r"[0-9]+", text)] for text in (cell, exported))
    return bool(parts) and Counter(parts + months) <= Counter(own)
