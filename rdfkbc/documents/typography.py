"""What typesetting does to words: splitting them at line ends, and raising them above the line."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spellchecker import SpellChecker

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = str.maketrans("0123456789+-\N{MINUS SIGN}\N{EN DASH}", SUPERSCRIPT_DIGITS + "⁺⁻⁻⁻")


def raised(text: str) -> str:
    """A superscript as plain text, in which a footnote mark or an exponent stays apart from the number before it."""
    return text.translate(_RAISED)


def is_one_word(left: str, right: str) -> bool:
    """Whether a hyphen at a line's end is the typesetter's, as in "Birming-ham" and not in "well-known"."""
    if not (left.isalpha() and right.isalpha() and right.islower()) or left[1:] != left[1:].lower():
        return False
    words = _english_words()
    # A dictionary lacks most technical terms, but a long word after one is seldom its ending: "cisplatin-induced".
    return left + right in words or right not in words or (left not in words and len(right) <= 4)


@cache
def _english_words() -> "SpellChecker":
    from spellchecker import SpellChecker  # slow to load

    return SpellChecker()
