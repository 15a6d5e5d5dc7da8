"""Units by their names and codes. Physical ones are Pint's, and currencies those of the Unicode CLDR."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple
from unicodedata import category

from rdfkbc.rdf.terms import Term, is_literal, value_of

_SIGNIFICANT_DIGITS = 12
"""Beyond these, a conversion has only the noise of binary fractions."""

_SPELLING = re.compile(r"(?:(?:square|sq|cubic) )?[\w°%]+(?:(?:/| per )[^\W\d]\w*)?")
_QUDT_PART = re.compile(r"((?:[A-Z][a-z]+)?)([A-Z][A-Z_]*)(\d?)")
# Where QUDT's symbol is not Pint's, in either case.
_QUDT_SYMBOLS = {"M": "meter", "GM": "gram", "SEC": "second", "PA": "pascal", "HZ": "hertz"}
_QUDT_SYMBOLS |= {"DEG_C": "degC", "DEG_F": "degF", "TON_METRIC": "tonne", "AC": "acre", "MI_N": "nautical_mile"}
_UCUM_SYMBOLS = {"Cel": "degC", "mo": "month", "wk": "week", "har": "hectare", "acr": "acre", "gal": "gallon"}


class Unit(NamedTuple):
    name: str
    """Pint's, or a currency's code in ISO 4217."""
    is_currency: bool = False


def units_called(words: str) -> tuple[Unit, ...]:
    """Likeliest first: "$" is the dollar of the United States, or any other."""
    currencies = _currencies().get(words) or _currencies().get(words.lower(), [])
    words = re.sub(r"(?i)per ?cent$", "percent", words.replace("sq.", "sq").replace(" an ", " per "))
    words = re.sub(r"^kilos?$", "kilogram", words)  # and no thousand seconds
    spelled = _physical(re.sub(r"(?<=[a-z])([23])$", r"**\1", words)) if _SPELLING.fullmatch(words) else None
    # "nautical miles", "degrees Celsius"
    joined = re.sub(r"^degrees_", "degree_", words.replace(" ", "_"))
    physical = spelled or (_physical(joined) if joined.isidentifier() else None)
    physical = None if physical and _is_plain_word(words, physical) else physical
    units = (*(Unit(code, True) for code in currencies), *([physical] if physical else ()))
    # Nothing tells which pesos are meant, or which pounds. So they keep that name, unless a property asks for one.
    is_open = len(units) > 1 and words[-1].isalpha() and units[0].name != "USD"
    return (Unit(words, True), *units) if is_open else units


def currencies_called(words: str) -> tuple[Unit, ...]:
    """By a code, a sign or a name, in its own letter case."""
    return tuple(Unit(code, True) for code in _currencies().get(words, ()))


def _is_plain_word(words: str, unit: Unit) -> bool:
    """Pint joins any prefix to any unit, and so takes "cats" for hundredths of a technical atmosphere.

    A prefix's symbol counts only before a metric unit, or as in "kcal".
    """
    if not (words.isalpha() and words.islower()):
        return False
    for prefix, base, _ in _registry().parse_unit_name(unit.name)[:1]:
        if prefix not in ("", "kilo") and not words.startswith(prefix):
            return not f"{_registry().get_root_units(base)[0]:e}".startswith("1.000000")  # a power of ten
    return False


def declared_unit(term: Term) -> Unit | None:
    """Of a QUDT unit, a UCUM code, a currency's code or a unit's name."""
    if not is_literal(term):
        return _of_qudt(re.split("[/#]", value_of(term))[-1])
    code = re.sub(r"\{.*?\}|[\[\]]|_(?:i|av|us)\b", "", text := value_of(term))
    code = re.sub(r"[A-Za-z]+", lambda symbol: _UCUM_SYMBOLS.get(symbol[0], symbol[0]), code)
    code = re.sub(r"(?<=[A-Za-z])(-?\d)", r"**\1", code).replace(".", "*")
    if text.upper() == text and text in _currencies().get(text, ()):
        return Unit(text, True)
    return _physical(code) or next(iter(units_called(text)), None)


def convert(amount: Decimal, unit: Unit, target: Unit) -> Decimal | None:
    """None if they measure different things. No rate turns one currency into another."""
    if unit == target:
        return amount
    if unit.is_currency or target.is_currency or not _registry().Unit(unit.name).is_compatible_with(target.name):
        return None
    return Decimal(f"{_registry().Quantity(float(amount), unit.name).m_as(target.name):.{_SIGNIFICANT_DIGITS}g}")


def _of_qudt(name: str) -> Unit | None:
    """Its names are systematic: `KiloM2`, `KiloM-PER-HR`, `CCY_USD`."""
    if (code := name.removeprefix("CCY_")) in _currencies().get(code, ()):
        return Unit(code, True)
    if codes := _currencies().get(re.sub(r"(?<=.)(?=[A-Z][a-z])", " ", name).lower()):  # formerly `USDollar`
        return Unit(codes[0], True)
    factors, sign = [], ""
    for part in name.split("-"):
        if part == "PER":
            sign = "-"
            continue
        if not (match := _QUDT_PART.fullmatch(part.replace("_Metric", "_METRIC"))):
            return None
        prefix, symbol, power = match.groups()
        spellings = _QUDT_SYMBOLS.get(symbol, ""), symbol if len(symbol) == 1 else symbol.lower()
        if not (unit := next(filter(None, map(_physical, spellings)), None)):
            return None
        factors.append(f"{prefix.lower()}{unit.name}**{sign}{power or 1}")
    return _physical("*".join(factors))


@cache
def _physical(expression: str) -> Unit | None:
    try:
        return Unit(name) if (name := str(_registry().parse_units(expression))) != "dimensionless" else None
    except Exception:  # Pint's parser raises errors of many kinds, also of Python's tokeniser and of `assert`
        return None


@cache
def _registry() -> Any:
    import pint  # slow to import

    registry: Any = pint.UnitRegistry(on_redefinition="ignore")
    registry.define("acre = 43560 * foot ** 2")  # Pint's rests on the retired US survey foot
    return registry


@cache
def _currencies() -> dict[str, list[str]]:
    """Those in use, by code, symbol and English name. One that has a sign to itself is the likeliest of its name."""
    from babel.core import Locale, get_global  # slow to import
    from babel.numbers import get_currency_name

    symbols, found = Locale("en").currency_symbols, defaultdict[str, list[str]](list)
    uses = (use for territory in get_global("territory_currencies").values() for use in territory)
    codes = {code for code, _, end, is_tender in uses if is_tender and not end}
    for code in sorted(codes, key=lambda code: (len(symbols.get(code, code)), code)):
        names = [get_currency_name(code, count, "en").lower() for count in (1, 2)]
        symbol = symbols.get(code, code)
        # "US$" and "C$" begin as their codes do.
        signs = [symbol[-1], code[:1] + symbol[-1], code[:2] + symbol[-1]] if category(symbol[-1]) == "Sc" else []
        signs += ["$", f"{code[:1]}$", f"{code[:2]}$"] if names[0].endswith(("dollar", "peso")) else []
        for spelling in {code, symbol, *signs, *names, *(name.split()[-1] for name in names)}:
            found[spelling].insert(0 if spelling == symbol else len(found[spelling]), code)
    return dict(found)
