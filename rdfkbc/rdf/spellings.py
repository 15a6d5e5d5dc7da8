"""Dates and numbers as people write them, turned into literals in the store's canonical form."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from rdfkbc.rdf.terms import Term, literal
from rdfkbc.rdf.vocabulary import XSD

_MONTH_NAMES = (
    "january jan januar janvier enero gennaio janeiro januari",
    "february feb februar février febrero febbraio fevereiro februari",
    "march mar märz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|\.)?"
_MONTH = rf"(?P<month>{'|'.join(sorted(_MONTHS, key=len, reverse=True))})\.?"
_YEAR = r"(?P<year>\d{3,4})"
_OF = r"(?:\s+(?:of|de)\s+|\s*,\s*|[\s-]+)"
_ERA = r"(?P<era>B\.?C\.?E?|A\.?D|C\.?E)"
# Fullest first: of two spellings that overlap, the earlier one counts.
_DATES = tuple(
    re.compile(rf"(?<![\w$£€¥])(?<!\d[.,/]){spelling}(?![\w%]|[.,/]\d)", re.IGNORECASE | re.ASCII)
    for spelling in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark)(?P<year>\d{4})",
        rf"{_DAY}{_OF}{_MONTH}{_OF}{_YEAR}",
        rf"{_MONTH}\s*(?:the\s+)?{_DAY}{_OF}{_YEAR}",
        rf"{_MONTH}{_OF}(?P<year>\d{{4}})",
        rf"(?P<year>[1-9]\d{{0,3}})\s*{_ERA}",
        r"(?P<era>A\.?D\.?)\s*(?P<year>[1-9]\d{0,3})",
        r"(?P<year>1\d{3}|20\d\d)",
    )
)
_YEAR_AND_MONTH = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)", re.ASCII)

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: value for value, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
_SMALL |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_POWERS = {
    3: "thousand",
    5: "lakh lakhs",
    6: "million mn mln",
    7: "crore crores",
    9: "billion bn bln",
    12: "trillion trn",
}
_SCALES = {word: 10**power for power, words in _POWERS.items() for word in words.split()}
MONEY_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}
_DIGITS = re.compile(
    r"(?P<sign>[-+])?(?P<currency>[A-Z]{0,3}[$£€¥])?\s*"
    r"(?P<digits>(?:[1-9]\d{0,2}(?:[,\s]\d{3})+|\d+)(?:\.\d+)?|\.\d+)(?:[eE](?P<exponent>[-+]?\d\d?))?"
    r"\s*(?P<scale>[^\W\d_]*(?: [^\W\d_]+)?)%?"
)
_POWER_OF_TEN = re.compile(r"(?:([\d.,]+)\s*[x\N{MULTIPLICATION SIGN}·]\s*|^)10(⁻?[⁰¹²³⁴-⁹]+)")
_SWAPPED_MARKS = str.maketrans(".,", ",.")
_LARGEST = 2**63


def parse_date(text: str) -> Term | None:
    """An `xsd:date`, `xsd:gYearMonth` or `xsd:gYear`, if the whole text is one. 01/02/2024 is never guessed."""
    text = " ".join(text.split()).removeprefix("the ")
    for spelling in (*_DATES, _YEAR_AND_MONTH):
        if match := spelling.fullmatch(text) or spelling.fullmatch(text.removesuffix(".")):
            return _date_literal(match.groupdict())
    return None


def find_dates(text: str) -> Iterator[tuple[int, int, Term]]:
    """The start, end and value of each date in running text. An ambiguous or impossible one yields nothing."""
    taken: set[int] = set()
    for spelling in _DATES:
        for match in spelling.finditer(text):
            if taken.isdisjoint(place := range(*match.span())):
                taken.update(place)
                if value := _date_literal(match.groupdict()):
                    yield match.start(), match.end(), value


def _date_literal(parts: dict[str, str]) -> Term | None:
    year = int(parts["year"])
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        if month != day <= 12:
            return None
    elif "month" in parts:
        month, day = _MONTHS.get(parts["month"].lower()) or int(parts["month"]), int(parts.get("day", 1))
    elif parts.get("era", "").upper().startswith("B"):
        # XML Schema counts as astronomers do: 1 BC is the year 0.
        return literal(f"-{year - 1:04}" if year > 1 else "0000", XSD.gYear)
    else:
        return literal(f"{year:04}", XSD.gYear)
    try:
        lexical = date(year, month, day).isoformat()
    except ValueError:
        return None
    return literal(lexical, XSD.date) if "day" in parts or "one" in parts else literal(lexical[:7], XSD.gYearMonth)


class NumberStyle(NamedTuple):
    """How a language writes numbers."""

    has_decimal_comma: bool
    scales: dict[str, int]


_ENGLISH = NumberStyle(False, _SCALES)


@cache
def number_style(language: str) -> NumberStyle:
    """From the Unicode CLDR. A language that it does not know is read as English is."""
    if language == "en":
        return _ENGLISH
    from babel import Locale, UnknownLocaleError  # slow to import

    try:
        locale = Locale.parse(language, sep="-")
    except (ValueError, UnknownLocaleError):
        return _ENGLISH
    scales = {
        form.pattern.removeprefix("0").replace("'", "").strip().rstrip(".").lower(): int(magnitude)
        for length in ("short", "long")
        for forms in locale.compact_decimal_formats.get(length, {}).values()
        for magnitude, form in forms.items()
        if re.fullmatch(r"0\s?\D{2,}", form.pattern)
    }
    # A single letter may be a unit.
    scales = {word: scale for word, scale in scales.items() if len(word) > 1}
    return NumberStyle(locale.number_symbols["latn"]["decimal"] == ",", _SCALES | scales)


def parse_number(text: str, style: NumberStyle = _ENGLISH) -> Term | None:
    """An `xsd:integer` or `xsd:decimal`, if the whole text is a number: 1,200.5, $7.1 billion, forty-two."""
    text = text.strip()
    if style.has_decimal_comma:
        text = text.removesuffix(".").translate(_SWAPPED_MARKS)
    if not text.isascii():
        text = _POWER_OF_TEN.sub(lambda power: f"{power[1] or 1}e{unicodedata.normalize('NFKC', power[2])}", text)
        text = text.replace("\N{MINUS SIGN}", "-")
    value = _from_digits(match, style) if (match := _DIGITS.fullmatch(text)) else _from_words(text.lower())
    if value is None or abs(value) >= _LARGEST:
        return None
    value = round(value, 18) if abs(value) < 10**9 else value  # the store keeps 18 places
    if value == int(value):
        return literal(str(int(value)), XSD.integer)
    return literal(f"{value.normalize():f}", XSD.decimal)


def _from_digits(match: re.Match[str], style: NumberStyle) -> Decimal | None:
    # "5m" may be metres, but "$5m" is five million.
    scales = MONEY_SCALES | style.scales if match["currency"] else style.scales
    scale = scales.get(match["scale"].lower()) if match["scale"] else 1
    if scale is None or len(match["digits"]) > 40:
        return None
    value = Decimal(re.sub(r"[,\s]", "", match["digits"])).scaleb(int(match["exponent"] or 0)) * scale
    return -value if match["sign"] not in (None, "+") else value


def _from_words(text: str) -> Decimal | None:
    words = re.sub(r"^a (?=hundred|thousand|\w+illion)", "one ", text).replace("-", " ").split()
    total, group, room, last_scale = 0, 0, 100, _LARGEST
    for position, word in enumerate(words):
        if word in _SMALL and _SMALL[word] < room:
            group += _SMALL[word]
            room = 10 if _SMALL[word] >= 20 else 0
        elif word == "hundred" and 0 < group < 100:
            group, room = group * 100, 100
        elif word in _SCALES and group and _SCALES[word] < last_scale:
            total, group, room, last_scale = total + group * _SCALES[word], 0, 100, _SCALES[word]
        elif word != "and" or room != 100 or position in (0, len(words) - 1):
            return None
    return Decimal(total + group) if words else None
