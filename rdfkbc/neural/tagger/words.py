"""The words that the tagger tags, and what their spelling shows that an uncased encoder does not see."""

import re

import numpy as np
from numpy.typing import NDArray

from rdfkbc.documents.document import Span
from rdfkbc.link.names import WORD

_WORD = re.compile(rf"https?://\S+|{WORD.pattern}|\S")


def words_of(text: str) -> list[Span]:
    return [word.span() for word in _WORD.finditer(text)]


def shapes_of(text: str, words: list[Span]) -> NDArray[np.float32]:
    """A row of yes-or-no features for each word."""
    is_cased = not (text.islower() or text.isupper())
    rows = [(*_shape(text[start:end]), is_cased, *_spacing(text, start, end)) for start, end in words]
    return np.array(rows, np.float32)


def _shape(word: str) -> tuple[bool, ...]:
    has_capital = word != word.lower()
    return (
        word.islower(),
        word[0].isupper(),
        word.istitle() and len(word) > 1,
        word.isupper() and len(word) > 1,
        has_capital and not (word.istitle() or word.isupper()),
        word.isdigit(),
        not word.isdigit() and any(map(str.isdigit, word)),
        not word[0].isalnum(),
    )


def _spacing(text: str, start: int, end: int) -> tuple[bool, ...]:
    return start == 0, bool(text[start - 1 : start].strip()), bool(text[end : end + 1].strip())


SHAPES = shapes_of("a", [(0, 1)]).shape[1]
