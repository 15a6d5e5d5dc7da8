"""Texts as numbered words."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from rdfkbc.neural.completer.language import Floats, Text

Ints = NDArray[np.int64]

NO_WORD = 0
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_MOST_WORDS = 512
_SHORT_LETTERS = 3


def plain(word: str) -> str:
    return word.lower() if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold()))


def expand(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """For all the numbers in these ranges: which range each is from, and the number."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(sizes))[owners]


class Words:
    """All texts end to end in `ids`. Text i runs from `starts[i]` to `starts[i + 1]`, and begins with its name."""

    def __init__(self, texts: Sequence[Text]) -> None:
        written = [WORD.findall(str(text))[:_MOST_WORDS] for text in texts]
        spellings = {word: plain(word) for word in set(chain.from_iterable(written))}
        self.vocabulary = sorted({"", *spellings.values()})
        self.is_long = np.array([len(word) > _SHORT_LETTERS or word > "\u3000" for word in self.vocabulary])
        """In any language, most function words are not."""
        self._numbers = {word: number for number, word in enumerate(self.vocabulary)}
        numbers = {word: self._numbers[spelling] for word, spelling in spellings.items()}
        self.ids: Ints = np.array([*map(numbers.__getitem__, chain.from_iterable(written)), NO_WORD])
        self.starts: Ints = np.cumsum([0, *map(len, written)])
        self.name_lengths: Ints = np.array([len(WORD.findall(text.name)[:_MOST_WORDS]) for text in texts], np.int64)

    def numbers(self, text: str) -> tuple[int, ...]:
        """A word that no text has is -1."""
        return tuple(self._numbers.get(plain(word), -1) for word in WORD.findall(text))

    def at(self, texts: Ints, places: Ints) -> Ints:
        """The words at a row of places within each text, and `NO_WORD` outside it."""
        positions = self.starts[texts, None] + places
        inside = (places >= 0) & (positions < self.starts[texts + 1, None])
        return self.ids[np.where(inside, positions, -1)]

    def incidence(self, *, names_only: bool) -> csr_array:
        """Texts by words."""
        starts = self.starts[:-1]
        texts, positions = expand(starts, starts + self.name_lengths if names_only else self.starts[1:])
        return incidence(texts, self.ids[positions], (len(starts), len(self.vocabulary)))


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """A matrix with a one at each of these places, however often it is named."""
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape).sign()


def entries(matrix: csr_array, rows: Ints, columns: Ints) -> Floats:
    rows, columns = np.broadcast_arrays(rows, columns)
    if not rows.size:
        return np.zeros(rows.shape, np.float32)
    return np.asarray(matrix[rows.ravel(), columns.ravel()], np.float32).reshape(rows.shape)


def membership(groups: Iterable[Iterable[str]]) -> csr_array:
    """Groups by their members, in the order in which those first appear."""
    numbers: dict[str, int] = {}
    members = [[numbers.setdefault(member, len(numbers)) for member in group] for group in groups]
    rows = np.repeat(np.arange(len(members)), list(map(len, members)))
    return incidence(rows, np.fromiter(chain.from_iterable(members), np.int64), (len(members), len(numbers) + 1))
