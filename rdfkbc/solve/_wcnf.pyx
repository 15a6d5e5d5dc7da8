# cython: language_level=3, cdivision=True, auto_pickle=False
"""The parser for WCNF text, in the formats of the MaxSAT Evaluations before and since 2022, and for plain CNF."""

import numpy as np

from rdfkbc.solve.formula import MAX_TOTAL_WEIGHT, Formula

from libc.stdint cimport UINT64_MAX, int64_t, uint8_t, uint64_t
from libc.string cimport memchr
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport to_array

cimport cython

cdef enum:
    MAX_ITEMS = 200_000_000  # clauses and literals together
    MAX_UNUSED = 5_000_000  # by how many the variables may outnumber the literals: each one takes memory


@cython.final
cdef class Parser:
    """Raises ValueError for bad input, and `line` then says where it is."""

    cdef readonly int64_t line
    cdef const char* cursor
    cdef const char* end  # of the line
    cdef vector[int] literals
    cdef vector[int64_t] offsets, weights
    cdef vector[uint8_t] hard
    cdef bint has_header, has_top, unweighted
    cdef uint64_t variables, declared_clauses, top, weight_left

    def __init__(self):
        self.offsets.push_back(0)
        self.weight_left = MAX_TOTAL_WEIGHT

    def feed(self, bytes lines not None):
        """Parse some whole lines."""
        cdef const char* stop = <const char*> lines + len(lines)
        self.cursor = lines
        while self.cursor < stop:
            self.end = <const char*> memchr(self.cursor, c'\n', stop - self.cursor)
            if self.end == NULL:
                self.end = stop
            self.line += 1
            if self.more() and self.cursor[0] != c'c':
                if self.cursor[0] == c'p':
                    self.parse_header()
                else:
                    self.parse_clause()
            self.cursor = self.end + 1

    def finish(self):
        if self.has_header and self.hard.size() != self.declared_clauses:
            raise ValueError(f"the header declares {self.declared_clauses} clauses, but there are {self.hard.size()}")
        if self.variables > self.literals.size() + MAX_UNUSED:
            raise ValueError(f"more than {<int> MAX_UNUSED:,} variable numbers are unused; number them from 1")
        return Formula(
            self.variables,
            to_array(self.offsets.data(), self.offsets.size(), np.int64),
            to_array(self.literals.data(), self.literals.size(), np.int32),
            to_array(self.weights.data(), self.weights.size(), np.int64),
            to_array(self.hard.data(), self.hard.size(), bool),
            np.zeros(1, np.int64),
            np.zeros(0, np.int32),
            np.zeros(0, np.int32),
        )

    cdef int parse_header(self) except -1:
        if self.has_header or not self.hard.empty():
            raise ValueError("a 'p' line may come only once, before the clauses")
        words = self.cursor[:self.end - self.cursor].split(maxsplit=2)
        if len(words) < 3 or words[0] != b"p" or words[1] not in (b"wcnf", b"cnf"):
            raise ValueError("expected 'p wcnf VARIABLES CLAUSES [TOP]' or 'p cnf VARIABLES CLAUSES'")
        self.has_header, self.unweighted = True, words[1] == b"cnf"
        self.cursor = self.end - <Py_ssize_t> len(words[2])
        self.variables = self.number("the number of variables")
        self.declared_clauses = self.number("the number of clauses")
        self.has_top = not self.unweighted and self.more()
        if self.has_top:
            self.top = self.number("the weight of hard clauses")
        if self.more():
            raise ValueError("the header has too many fields")
        return 0

    cdef int parse_clause(self) except -1:
        cdef uint64_t variable, weight = 1
        cdef bint negative, hard = self.cursor[0] == c'h' and self.cursor + 1 < self.end and is_blank(self.cursor[1])
        if hard:
            self.cursor += 1
        elif not self.unweighted:
            weight = self.number("'h' or a weight (a whole number, not negative)")
            hard = self.has_top and weight >= self.top
        if hard:
            weight = 0
        if weight > self.weight_left:
            raise ValueError("the soft weights add up to more than 2^62")
        self.weight_left -= weight
        while True:
            if self.literals.size() + self.hard.size() >= MAX_ITEMS:
                raise ValueError(f"there are more than {<int> MAX_ITEMS:,} clauses and literals")
            negative = self.more() and self.cursor[0] == c'-' and self.cursor + 1 < self.end and self.cursor[1] > c' '
            self.cursor += negative
            variable = self.number("a literal or the closing 0")
            if variable == 0:
                break
            if variable > self.variables:
                if self.has_header:
                    raise ValueError(f"variable {variable} exceeds the {self.variables} that the header declares")
                self.variables = variable
            if variable > MAX_ITEMS:
                raise ValueError(f"variable {variable} exceeds the limit of {<int> MAX_ITEMS:,}")
            self.literals.push_back(-<int> variable if negative else <int> variable)
        if self.more():
            raise ValueError("text follows the closing 0; write one clause on each line")
        self.offsets.push_back(self.literals.size())
        self.weights.push_back(weight)
        self.hard.push_back(hard)
        return 0

    cdef inline bint more(self) noexcept:
        """Skip blanks, and say whether the line goes on."""
        while self.cursor < self.end and is_blank(self.cursor[0]):
            self.cursor += 1
        return self.cursor < self.end

    cdef inline uint64_t number(self, const char* expected) except? 0xFFFFFFFF:
        cdef uint64_t digit, value = 0
        if not self.more():
            raise ValueError(f"expected {expected.decode()}, but the line ends")
        cdef const char* start = self.cursor
        while self.cursor < self.end and not is_blank(self.cursor[0]):
            digit = <uint8_t> (self.cursor[0] - c'0')
            if digit > 9:
                found = start[:min(self.end - start, 20)].split(b" ")[0].decode(errors="replace")
                raise ValueError(f"expected {expected.decode()}, but found {found!r}")
            if value >= UINT64_MAX // 10 and value > (UINT64_MAX - digit) // 10:
                raise ValueError("a number exceeds 2^64")
            value = 10 * value + digit
            self.cursor += 1
        return value


cdef inline bint is_blank(char character) noexcept:
    return character == c' ' or character == c'\t' or character == c'\r'
