"""What the words around a number say of it: its unit, and whether it is a value by itself."""

import re
from decimal import Decimal
from typing import NamedTuple

from rdfkbc.evidence.reading import Mention, Sentence
from rdfkbc.rdf.spellings import MONEY_SCALES
from rdfkbc.units.units import Unit, convert, units_called

_SIGN = re.compile(r"[A-Z]{0,3}[^\w\s.,;:()\[\]'\"+~/-]|[A-Z]{3}")
_SYMBOL = re.compile(r"[A-Z][A-Za-z]{0,2}\.?")
_LONGEST_UNIT = 4
"""In tokens: "square kilometres per year"."""
_JOINTS = frozenset({"to", "and", "or", "-", "--", "\N{EN DASH}", "\N{EM DASH}"})
_CHANGING = frozenset({"rise", "grow", "climb", "increase", "jump", "raise", "soar", "surge", "double", "go"}).union(
    ("fall", "drop", "decrease", "decline", "cut", "reduce", "slip", "shrink")
)
"""What "rose from 5 to 10" gives is no range."""
_NO_UNITS = ("ADP", "DET", "AUX", "VERB", "PRON", "CCONJ", "SCONJ", "PART", "ADV")


class Quantity(NamedTuple):
    units: tuple[Unit, ...]
    """What its unit may be, likeliest first."""
    is_part: bool = False
    """Whether it is one end of a range, or the inches after the feet."""
    rest: tuple[Decimal, Unit] | None = None
    """Those inches, if it is the feet."""
    scale: int = 1
    counted: str = ""
    """What stands in the place of a unit, though it is no known one: "3 city blocks", "Rs 500"."""


def quantity_of(sentence: Sentence, number: Mention) -> Quantity:
    units, stop = _units_after(sentence, number.stop)
    if scale := MONEY_SCALES.get("".join(sentence.words[number.stop : number.stop + 1])):
        money, end = _units_after(sentence, number.stop + 1)  # "5m euros"
        units, stop, scale = (money, end, scale) if money and money[0].is_currency else (units, stop, None)
    if not units and sentence.words[stop : stop + 1] == ("in",):
        money, end = _units_after(sentence, stop + 1)  # "5 million in Canadian dollars", but not "in real terms"
        units = money if money and money[0].is_currency and sentence.pos[end - 1] in ("NOUN", "PROPN") else ()
    signed = _units_before(sentence, number.first)
    # "$5 million Canadian dollars"
    units = tuple(each for each in units if each in signed) or signed or units
    first = number.first - (number.first > 0 and bool(_SIGN.fullmatch(sentence.words[number.first - 1])))
    is_bound = sentence.lemmas[max(0, first - 2) : first] == ("up", "to") and _CHANGING.isdisjoint(sentence.lemmas)
    is_end = is_bound or any(_joins_range(sentence, joint) for joint in (first - 1, stop))
    if is_end or _is_rest(sentence, number.first):
        return Quantity(units, is_part=True)
    if _is_rest(sentence, stop):
        return Quantity(units, rest=(Decimal(sentence.words[stop]), _units_after(sentence, stop + 1)[0][-1]))
    return Quantity(units, scale=scale or 1, counted="" if units else _counted(sentence, number))


def _counted(sentence: Sentence, number: Mention) -> str:
    words, pos, noun = sentence.words, sentence.pos, sentence.heads[number.head]
    if noun >= number.stop and set(pos[number.stop : noun + 1]) <= {"NOUN", "PROPN"}:
        return " ".join(words[number.stop : noun + 1])
    before = words[number.first - 1] if number.first else ""
    return before if _SYMBOL.fullmatch(before) and pos[number.first - 1] not in _NO_UNITS else ""


def _units_before(sentence: Sentence, first: int) -> tuple[Unit, ...]:
    """A currency's sign or code, which may be among the number's tokens."""
    words = sentence.words
    own = re.match(r"\D*", words[first]) if not words[first].isalpha() else None
    sign, before = own[0] if own else "", words[first - 1] if first else ""
    for spelling in (before + sign, sign):
        if _SIGN.fullmatch(spelling) and (units := tuple(each for each in units_called(spelling) if each.is_currency)):
            return units
    return ()


def _units_after(sentence: Sentence, first: int) -> tuple[tuple[Unit, ...], int]:
    """The longest name of a unit that begins there, and the token after it."""
    words, starts, ends = sentence.words, sentence.starts, sentence.ends
    start = first + (words[first : first + 1] == ("-",))  # "a 30-metre tower"
    for stop in range(min(start + _LONGEST_UNIT, len(words)), start, -1):
        is_word = sentence.pos[stop - 1] in _NO_UNITS and starts[stop - 1] > ends[stop - 2]
        if is_word and not (words[stop - 1] == "in" and _is_inches(sentence, stop - 1)):
            continue
        spaced = (" " * (starts[index] > ends[index - 1]) + words[index] for index in range(start, stop))
        if words[stop - 1] != "." and (units := units_called("".join(spaced).strip(" ."))):
            return units, stop
    return (), first


def _is_inches(sentence: Sentence, token: int) -> bool:
    return token >= 2 and sentence.words[token - 2] in ("ft", "feet", "foot")


def _is_rest(sentence: Sentence, number: int) -> bool:
    """Whether the token is the 2 of "6 ft 2 in" or of "1 hour 2 minutes"."""
    if not 2 <= number < len(sentence.words) or not sentence.words[number].isdecimal():
        return False
    if sentence.pos[number - 2] != "NUM":
        return False
    larger, smaller = (_units_after(sentence, token)[0] for token in (number - 1, number + 1))
    return bool(larger and smaller) and (convert(Decimal(1), larger[-1], smaller[-1]) or 0) > 1


def _joins_range(sentence: Sentence, joint: int) -> bool:
    words, pos = sentence.words, sentence.pos
    if not 0 < joint < len(words) - 1 or words[joint] not in _JOINTS:
        return False
    upper = joint + 1 + bool(_SIGN.fullmatch(words[joint + 1]))
    lower = next((index for index in range(joint - 1, max(joint - 4, -1), -1) if pos[index] == "NUM"), None)
    if lower is None or pos[upper : upper + 1] != ("NUM",):
        return False
    is_own = sentence.words[joint - 1].lower() in MONEY_SCALES or _units_after(sentence, lower + 1)[1] == joint
    if lower < joint - 1 and (words[joint] == "or" or not is_own):  # "5 km or 3 miles"
        return False
    while lower and (pos[lower - 1] == "NUM" or _SIGN.fullmatch(words[lower - 1])):
        lower -= 1
    opening = words[lower - 1].lower() if lower else ""
    if words[joint] == "and":
        return opening == "between"
    is_change = words[joint] == "to" and not _CHANGING.isdisjoint(sentence.lemmas[:lower])
    return not is_change and opening not in ("in", "since")  # "in 2010 to 5 million"
