"""Dates that English gives by another one, such as the document's: "May", "5 May", "last year"."""

import re
from collections.abc import Iterator

from rdfkbc.rdf.spellings import parse_date
from rdfkbc.rdf.terms import Term, value_of

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_SHIFTS = {"last": -1, "this": 0, "next": 1}
_SHIFT = "|".join(_SHIFTS)
_RELATIVE = re.compile(
    rf"\b(?:(?:(?P<side>{_SHIFT}) )?(?P<date>(?:{_DAY} )?(?:{_MONTH})(?: {_DAY})?)(?: (?P<years>{_SHIFT}) year)?"
    rf"|(?P<shift>{_SHIFT}) (?P<unit>year|month))\b"
)
_ANCHOR = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")


def find_relative_dates(text: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _RELATIVE.finditer(text))


def date_from(words: str, anchor: Term, is_past: bool) -> Term | None:
    """A month or a day without its year is the nearest one before the anchor, or if not `is_past`, after it."""
    match, known = _RELATIVE.fullmatch(words), _ANCHOR.match(value_of(anchor))
    if not match or not known:
        return None
    year, month = int(known[1]), int(known[2] or 0)
    if match["unit"] == "year":
        return parse_date(str(year + _SHIFTS[match["shift"]]))
    if match["unit"]:
        year, index = divmod(12 * year + month - 1 + _SHIFTS[match["shift"]], 12)
        return parse_date(f"{year:04}-{index + 1:02}") if month else None
    if not (date := parse_date(f"{match['date']} {year}")):
        return None
    ahead = int(value_of(date)[5:7]) - month if month else 0
    if not ahead and known[3] and (day := value_of(date)[8:]):
        ahead = int(day) - int(known[3])
    if match["years"]:
        year += _SHIFTS[match["years"]]
    elif match["side"]:
        year += {"last": -(ahead >= 0), "this": 0, "next": ahead <= 0}[match["side"]]
    else:
        year += -(ahead > 0) if is_past else ahead < 0
    return parse_date(f"{match['date']} {year}")
