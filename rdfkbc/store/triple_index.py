"""Look-ups by triple pattern in a memory-mapped file, for the graphs that Oxigraph gets only on demand.

It is written in a tenth of Oxigraph's time. As in HDT, terms are numbered in sorted order. The file holds the terms,
one a line; where each line starts; the sorted triples, as three columns of numbers; the rows in the order of their
predicates, and of their objects; and the `FOOTER`.
"""

import mmap
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.store.generations import damaged

FOOTER = struct.Struct("=qqq")
"""The bytes before the numbers, and how many terms and triples there are."""


class TripleIndex:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with path.open("rb") as file:
                self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            start, terms, size = FOOTER.unpack(self._bytes[-FOOTER.size :])
        except (OSError, ValueError, struct.error) as error:
            raise self._damaged(error) from error
        middle = start + 8 * (terms + 1)
        if middle + 5 * 4 * size + FOOTER.size != len(self._bytes):
            raise self._damaged("it is not whole")
        self._starts = memoryview(self._bytes)[start:middle].cast("q")
        numbers = memoryview(self._bytes)[middle : -FOOTER.size].cast("i")
        *self._columns, by_predicate, by_object = (numbers[n * size : (n + 1) * size] for n in range(5))
        self._orders: list[Sequence[int]] = [range(size), by_predicate, by_object]

    def match(self, *pattern: Term | None) -> Iterator[Triple]:
        """`None` matches anything."""
        subjects, predicates, objects = self._columns
        try:
            wanted = [(place, self._number(term)) for place, term in enumerate(pattern) if term]
            for row in min((self._rows(*each) for each in wanted), key=len, default=self._orders[0]):
                if all(self._columns[place][row] == number for place, number in wanted):
                    yield self._term(subjects[row]), self._term(predicates[row]), self._term(objects[row])
        except (IndexError, UnicodeDecodeError) as error:
            raise self._damaged(error) from error

    def _term(self, number: int) -> Term:
        return self._bytes[self._starts[number] : self._starts[number + 1] - 1].decode()

    def _number(self, term: Term) -> int:
        """-1 if it is not there. UTF-8 sorts as its code points do."""
        terms = range(len(self._starts) - 1)
        number = bisect_left(terms, term, key=self._term)
        return number if number in terms and self._term(number) == term else -1

    def _rows(self, place: int, number: int) -> Sequence[int]:
        order, key = self._orders[place], self._columns[place].__getitem__
        return order[bisect_left(order, number, key=key) : bisect_right(order, number, key=key)]

    def _damaged(self, cause: object) -> KbcError:
        return damaged(self._path, cause, "Delete it and run `rdfkbc reason`, which writes it again.")
