"""Guesses that an occurrence states a property: what every scorer gives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from rdfkbc.bits import packed
from rdfkbc.score.arrays import Bools, Column, Floats, Ints


@dataclass(frozen=True)
class Statements:
    """Parallel columns. Properties are numbered in the order of `Knowledge.properties`."""

    occurrence: Ints
    property: Ints
    probability: Floats

    @classmethod
    def of(cls, rows: Iterable[tuple[int, int, float]]) -> "Statements":
        table = np.array(list(rows), float).reshape(-1, 3)
        return cls(table[:, 0].astype(np.int64), table[:, 1].astype(np.int64), table[:, 2])

    @classmethod
    def joined(cls, *parts: "Statements") -> "Statements":
        parts = (cls.of([]), *parts)
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__dataclass_fields__))

    @classmethod
    def union(cls, *parts: "Statements") -> "Statements":
        """Each statement once, with its greatest probability, sorted."""
        joined = cls.joined(*parts)
        order = np.argsort(keys := joined.keys(), kind="stable")  # which merges parts that are sorted
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        rows = order[firsts]
        return cls(
            joined.occurrence[rows], joined.property[rows], np.maximum.reduceat(joined.probability[order], firsts)
        )

    def __len__(self) -> int:
        return len(self.occurrence)

    def __getitem__(self, rows: Column) -> "Statements":
        return Statements(self.occurrence[rows], self.property[rows], self.probability[rows])

    def with_probability(self, probability: Floats | float) -> "Statements":
        return Statements(self.occurrence, self.property, probability + np.zeros(len(self)))

    def by_property(self) -> Iterator[tuple[int, Ints]]:
        """Each property that occurs, with its rows."""
        for number in np.flatnonzero(np.bincount(self.property)).tolist():
            yield number, np.flatnonzero(self.property == number)

    def keys(self) -> Ints:
        """One number per statement."""
        return packed(self.occurrence, self.property, 20)

    def among(self, others: "Statements") -> Bools:
        keys, wanted = np.sort(others.keys()), self.keys()
        return np.asarray(np.append(keys, -1)[np.searchsorted(keys, wanted)] == wanted)

    def probability_of(self, others: "Statements") -> Floats:
        """What these statements, a `union`, say of each of the others, or 0."""
        places = np.searchsorted(keys := self.keys(), wanted := others.keys())
        return np.asarray(np.append(self.probability, 0)[places] * (np.append(keys, -1)[places] == wanted))
