"""Grouping and hashing on NumPy columns, so that no Python loop runs over occurrences."""

import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Column = NDArray[Any]

_ODD = np.int64(-0x61C8864680B583EB)


class Codes(dict[str, int]):
    """Hashes strings, each once, to the same numbers in every process."""

    def __missing__(self, text: str) -> int:
        self[text] = value = code(text)
        return value

    def of(self, texts: Iterable[str]) -> Ints:
        return ints(map(self.__getitem__, texts))


def code(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def mix(first: Column | int, *others: Column | int) -> Ints:
    """One 64-bit hash of each row's values."""
    value = np.atleast_1d(first).astype(np.int64) * _ODD
    for other in others:
        value ^= value >> 29
        value = value + other
        value *= _ODD
    return value


def lottery(keys: Ints, seed: int) -> Floats:
    """For each key a number between 0 and 1, which depends on nothing else but the seed."""
    return (mix(keys, seed, 0) >> 32 & 0xFFFFFF) / 0x1000000


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every number of every range, beside the index of its range: (indices, numbers)."""
    lengths = np.maximum(stops - starts, 0)
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]


def join(keys: Ints, sorted_keys: Ints) -> tuple[Ints, Ints]:
    """All pairs of indices at which the two columns agree."""
    return ranges(np.searchsorted(sorted_keys, keys), np.searchsorted(sorted_keys, keys, side="right"))


class Groups:
    """The rows that agree in some columns. Each method gives every row its group's answer."""

    def __init__(self, *columns: Column) -> None:
        # `unique` would take twice the memory, and for the first rows a stable sort, which is several times slower.
        order = np.argsort(keys := mix(*columns))
        keys.sort()
        is_new = np.append(True, keys[1:] != keys[:-1])[: len(keys)]
        self.firsts: Ints = np.minimum.reduceat(order, np.flatnonzero(is_new))
        self.index: Ints = keys  # their memory serves again
        self.index[order] = np.cumsum(is_new) - 1

    def size(self) -> Ints:
        return np.bincount(self.index)[self.index]

    def sum(self, values: Column) -> Floats:
        return np.bincount(self.index, values).astype(float)[self.index]

    def max(self, values: Column) -> Floats:
        greatest = np.full(len(self.firsts), -np.inf)
        np.maximum.at(greatest, self.index, values.astype(float))
        return greatest[self.index]

    def is_first(self) -> Bools:
        return np.asarray(self.firsts[self.index] == np.arange(len(self.index)))

    def is_best(self, values: Column) -> Bools:
        """True for one row a group: the first with the greatest value."""
        places = -np.arange(len(values))
        return np.asarray(self.max(np.where(values == self.max(values), places, -np.inf)) == places)

    def rank(self, values: Column) -> Ints:
        """From 0 for the greatest value. Of equal ones, the first comes first."""
        order = np.lexsort((-values, self.index))
        ranks = np.empty(len(order), np.int64)
        ranks[order] = np.arange(len(order)) - np.searchsorted(self.index[order], self.index[order])
        return ranks

    def best_other(self, values: Floats, floor: float) -> Floats:
        """The greatest value among the group's other rows."""
        is_best = self.is_best(values)
        return np.maximum(np.where(is_best, self.max(np.where(is_best, floor, values)), self.max(values)), floor)


def compact(columns: Mapping[str, Column]) -> dict[str, Column]:
    """In at most 32 bits a row. Counts often fit in 8."""

    def narrowest(column: Column) -> Any:
        if column.dtype.kind == "f":
            return np.float32
        return np.int8 if np.array_equal(column.astype(np.int8), column) else np.int32

    return {name: column.astype(narrowest(column)) for name, column in columns.items()}


def logit(probability: Column) -> Floats:
    clipped = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(clipped / (1 - clipped)))


def sigmoid(log_odds: Column) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
