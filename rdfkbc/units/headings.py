"""The unit and the scale at the end of a column's header or a property's label: "Area (km²)", "revenue in $m"."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple
from unicodedata import category

from rdfkbc.rdf.spellings import MONEY_SCALES, number_style
from rdfkbc.units.units import Unit, units_called

_MARK = r"\[[\d¹²³⁴-⁹]{1,2}\]"
_NOTES = rf"(?:[\s.:*†‡]|{_MARK}|(?<=[)\]])[¹²³⁴-⁹]+)*+"
_BRACKETED = re.compile(rf"(.*?\S)(?!\(s\))\s*(?!{_MARK})[(\[]([^()\[\]]+)[)\]]{_NOTES}")
"""Not the plural of "Goal(s)", nor a footnote."""
_TRAILING = re.compile(rf"(.*?\S)(?:,? in|[,;]) (.+?){_NOTES}")
_THOUSANDS = re.compile(r"(?<![\d,])(?:[x\N{MULTIPLICATION SIGN}]? ?1,?|['\N{RIGHT SINGLE QUOTATION MARK}])?000'?s?\b")
_WORD = re.compile(r"[^\W\d_]+\b(?!\$)")


class Measure(NamedTuple):
    units: tuple[Unit, ...] = ()
    """What the unit may be, likeliest first."""
    scale: int = 1


def without_measure(heading: str, language: str) -> str | None:
    """What is measured. None if nothing follows that, or a currency with words that may be a scale: "(€ Mio.)"."""
    if match := _BRACKETED.fullmatch(heading):
        has_sign = any(category(each) == "Sc" for each in match[2])
        return None if has_sign and measure_of(heading, language) == Measure() else match[1]
    match = _TRAILING.fullmatch(heading)
    return match[1] if match and measure_of(heading, language) != Measure() else None


@cache
def measure_of(heading: str, language: str) -> Measure:
    match = _BRACKETED.fullmatch(heading) or _TRAILING.fullmatch(heading)
    parts = match[2].split(", ") if match else ()  # "(2020, in millions, USD)"
    measures = [_measure(part.removeprefix("in "), number_style(language).scales) for part in parts]
    units = next((each.units for each in measures if each.units), ())
    return Measure(units, max((each.scale for each in measures), default=1))


def _measure(words: str, scales: Mapping[str, int]) -> Measure:
    def units_beside(scale: re.Match[str]) -> tuple[Unit, ...]:
        return _units(f"{words[: scale.start()]} {words[scale.end() :]}".strip(" .").removeprefix("of "))

    if thousands := _THOUSANDS.search(words):
        return Measure(units_beside(thousands), 1000)
    for word in _WORD.finditer(words):
        spelling = word[0].lower()
        if scale := scales.get(spelling) or scales.get(spelling.removesuffix("s")):
            return Measure(units_beside(word), scale)
        if spelling in MONEY_SCALES and (units := units_beside(word)) and units[0].is_currency:
            return Measure(units, MONEY_SCALES[spelling])
    return Measure(_units(words))


def _units(words: str) -> tuple[Unit, ...]:
    """A currency may come with a remark: "current US$"."""
    words = " ".join(words.split())
    return units_called(words) or tuple(each for each in units_called(words.rpartition(" ")[2]) if each.is_currency)
