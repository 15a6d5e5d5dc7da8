"""A reading's sentences, mentions and occurrences in record arrays, which take a tenth of the memory of tuples.

They are read-only sequences that make each row's tuple when it is asked for. Bulk work reads their `array` instead.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, starmap
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from rdfkbc.evidence.reading import Mention, Modality, Occurrence, Sentence, Source

Row = TypeVar("Row")
Array = NDArray[Any]
Word = tuple[str, str, str, str]
"""A lemma, its spelling, its part of speech and its tag."""

POOLED = frozenset({"word", "dep", "label", "pattern", "qualifiers"})
"""The fields that hold numbers in the pools of their names."""
MODALITIES = tuple(Modality)

_source = cache(Source)
_new = tuple.__new__  # a third of the time that a named tuple's constructor takes


class Pool(dict[Any, int]):
    """Numbers the values that it is asked about."""

    def __init__(self) -> None:
        self.listed: list[Any] = []
        self._codes: dict[object, Array] = {}

    def __missing__(self, value: Any) -> int:
        self[value] = number = len(self.listed)
        self.listed.append(value)
        return number

    def numbers(self, values: Iterable[Any]) -> Array:
        return np.fromiter(map(self.__getitem__, values), np.int32)

    def codes(self, code: Callable[[Any], int]) -> Array:
        """By number, in 32 bits. They are worked out once for all who share the pool."""
        if code not in self._codes or len(self._codes[code]) < len(self):
            self._codes[code] = np.fromiter(map(code, self.listed), np.uint32)
        return self._codes[code]


Pools = defaultdict[str, Pool]


def _dtype(*integers: str, **others: str) -> np.dtype[Any]:
    return np.dtype([*((name, "<i4") for name in integers), *others.items()])


class Rows(Sequence[Row]):
    DTYPES: ClassVar[tuple[np.dtype[Any], ...]]
    """Of `array`, which has an entry for each row, and of any further arrays."""

    def __init__(self, pools: Pools, array: Array, *others: Array) -> None:
        self.pools, self.array, self.others = pools, array, others

    @classmethod
    def of(cls, rows: Sequence[Row], pools: Pools | None = None) -> Self:
        """The rows themselves, if they are in this form already."""
        if isinstance(rows, cls) and (pools is None or pools is rows.pools):
            return rows
        pools = defaultdict(Pool) if pools is None else pools
        arrays = []
        for dtype, columns in zip(cls.DTYPES, cls._columns(tuple(rows)), strict=True):
            arrays.append(array := np.empty(len(columns[0]) if columns else 0, dtype))
            for name, column in zip(dtype.names or (), columns, strict=False):
                array[name] = pools[name].numbers(column) if name in POOLED else column
        return cls(pools, *arrays)

    @staticmethod
    def _columns(rows: Sequence[Row]) -> list[list[Sequence[Any]]]:
        """For each array, the values of each field."""
        raise NotImplementedError

    def _row(self, *fields: Any) -> Row:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice:
            return tuple(starmap(self._row, self.array[index].tolist()))
        return self._row(*self.array.item(index))

    def __iter__(self) -> Iterator[Row]:
        return starmap(self._row, self.array.tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the pools, which hold the values of a whole corpus."""
        return tuple, (tuple(self),)


class Mentions(Rows[Mention]):
    DTYPES = (_dtype("start", "end", "sentence", "first", "stop", "head", "label", "source", "referent", belief="<f8"),)

    @staticmethod
    def _columns(rows: Sequence[Mention]) -> list[list[Sequence[Any]]]:
        return [list(zip(*[(*each[0], *each[1:6], each[6]._value_, *each[7:]) for each in rows], strict=True))]

    def _row(self, *fields: Any) -> Mention:
        start, end, sentence, first, stop, head, label, source, referent, belief = fields
        label = self.pools["label"].listed[label]
        return _new(Mention, ((start, end), sentence, first, stop, head, label, _source(source), referent, belief))


class Occurrences(Rows[Occurrence]):
    DTYPES = (_dtype("left", "right", "pattern", "qualifiers", modality="u1", claimed_only="?"),)

    @staticmethod
    def _columns(rows: Sequence[Occurrence]) -> list[list[Sequence[Any]]]:
        if not rows:
            return [[]]
        left, right, pattern, modality, claimed_only, qualifiers = zip(*rows, strict=True)
        return [[left, right, pattern, qualifiers, list(map(MODALITIES.index, modality)), claimed_only]]

    def _row(self, *fields: Any) -> Occurrence:
        left, right, pattern, qualifiers, modality, claimed_only = fields
        pattern, qualifiers = self.pools["pattern"].listed[pattern], self.pools["qualifiers"].listed[qualifiers]
        return _new(Occurrence, (left, right, pattern, MODALITIES[modality], claimed_only, qualifiers))


class Sentences(Rows[Sentence]):
    """Each is a range of `tokens` and a range of named entities."""

    DTYPES = (
        _dtype("first", "stop", "first_entity", "stop_entity"),
        _dtype("word", "start", "end", "head", "dep"),
        _dtype("first", "stop", "label"),
    )
    _last: ClassVar[tuple[Array | None, int, Sentence | None]] = None, 0, None

    @property
    def tokens(self) -> Array:
        return self.others[0]

    def word(self, sentence: int, token: int) -> Word:
        """Much sooner than through its sentence."""
        word: Word = self.pools["word"].listed[self.tokens.item(self.array.item(sentence)[0] + token)[0]]
        return word

    def words(self) -> Iterator[Word]:
        """Each once."""
        return map(self.pools["word"].listed.__getitem__, set(self.tokens["word"].tolist()))

    @staticmethod
    def _columns(rows: Sequence[Sentence]) -> list[list[Sequence[Any]]]:
        if not rows:
            return [[], [], []]
        words, starts, ends, lemmas, pos, tags, heads, deps, entities = (
            list(chain.from_iterable(column)) for column in zip(*rows, strict=True)
        )
        tokens, names = (list(accumulate((len(each[field]) for each in rows), initial=0)) for field in (0, -1))
        return [
            [tokens[:-1], tokens[1:], names[:-1], names[1:]],
            [list(zip(lemmas, words, pos, tags, strict=True)), starts, ends, heads, deps],
            list(zip(*entities, strict=True)),
        ]

    def __getitem__(self, index: Any) -> Any:
        """Callers come back to a sentence for each of its mentions."""
        if type(index) is slice:
            return super().__getitem__(index)
        owner, place, sentence = Sentences._last
        if owner is not self.array or place != index:
            Sentences._last = self.array, index, (sentence := self._row(*self.array.item(index)))
        return sentence

    def _row(self, *fields: Any) -> Sentence:
        first, stop, first_entity, stop_entity = fields
        words, starts, ends, heads, deps = zip(*self.tokens[first:stop].tolist(), strict=True)
        lemmas, words, pos, tags = zip(*map(self.pools["word"].listed.__getitem__, words), strict=True)
        deps, labels = tuple(map(self.pools["dep"].listed.__getitem__, deps)), self.pools["label"].listed
        entities = tuple((a, b, labels[label]) for a, b, label in self.others[1][first_entity:stop_entity].tolist())
        return _new(Sentence, (words, starts, ends, lemmas, pos, tags, heads, deps, entities))
