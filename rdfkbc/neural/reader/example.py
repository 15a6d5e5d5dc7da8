"""One training example of the reader: a sentence, or a window of several. Offsets count in its text."""

from typing import NamedTuple

Span = tuple[int, int]


class Example(NamedTuple):
    text: str
    mentions: dict[Span, int]
    """Those that labels or known facts vouch for, each with the number of its class from 1, or 0 for none."""
    guesses: list[Span]
    """What may be a mention as well. Any other span is none."""
    statements: dict[tuple[Span, Span, int], float]
    """By subject, object and property number, the probability that the text states it. Any other has 0."""
    complete: list[tuple[Span, int]]
    """The regions in which all of a property's statements are known."""
    coverage: list[float]
    """By property, the share of the true statements elsewhere that are listed; 0 if the classifier guessed them."""
    is_held_out: bool
    sentences: int
