from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._costs cimport Costs
from rdfkbc.solve._index cimport Clauses, Groups

cimport cython


cdef struct Change:
    int variable
    int reason  # the one it had before


cdef struct Use:
    # What a literal needs to know of a Horn clause that holds it, so that most clauses are never looked up.
    int clause
    int head  # the positive variable, or -1
    int premise  # one other variable of the body, or -1
    bint longer  # whether the body has still more


@cython.final
cdef class Closure:
    cdef Costs soft, checks
    cdef Clauses horn
    cdef Groups groups
    cdef bint has_checks
    cdef double scale
    cdef vector[Use] uses  # parallel to horn.uses
    cdef vector[uint8_t] traits
    cdef vector[int] room  # how many more members of each group may become true
    cdef vector[int] reasons  # the clause that derived each true entailed variable
    cdef vector[uint8_t] entailed
    cdef vector[uint8_t] derivable  # entailed variables, and the free ones that are undecided just now
    cdef vector[Change] trail

    cdef int index_uses(self) except -1
    cdef void flip(self, int variable) noexcept
    cdef void change(self, int variable, int reason) noexcept
    cdef void undo(self, size_t mark) noexcept
    cdef int derivation(self, int variable) noexcept
    cdef bint is_blocked(self, int variable) noexcept
    cdef bint choose(self, int variable, int reason) noexcept
    cdef void retract(self, const int* variables, int count) noexcept
