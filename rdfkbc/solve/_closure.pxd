from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._costs cimport Costs
from rdfkbc.solve._index cimport Clauses, Groups

cimport cython


cdef struct Change:
    int variable
    int reason  # the one it had before


@cython.final
cdef class Closure:
    cdef Costs soft, checks
    cdef Clauses horn
    cdef Groups groups
    cdef bint has_checks
    cdef double scale
    cdef vector[int] heads  # each Horn clause's positive variable, or -1
    cdef vector[int] room  # how many more members of each group may become true
    cdef vector[int] reasons  # the clause that derived each true entailed variable
    cdef vector[uint8_t] entailed
    cdef vector[uint8_t] derivable  # entailed variables, and the free ones that are undecided just now
    cdef vector[Change] trail

    cdef void flip(self, int variable) noexcept
    cdef void change(self, int variable, int reason) noexcept
    cdef void undo(self, size_t mark) noexcept
    cdef int derivation(self, int variable) noexcept
    cdef bint is_blocked(self, int variable) noexcept
    cdef bint choose(self, int variable, int reason) noexcept
    cdef void retract(self, const int* variables, int count) noexcept
