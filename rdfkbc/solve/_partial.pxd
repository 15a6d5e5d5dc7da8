from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._index cimport Clauses, Groups

cimport cython

cdef enum:
    UNSET = 2
    DECIDED = 2147483647  # the reason of a choice; any other reason is a clause c, or ~g for a group g


cdef struct Tally:
    int satisfied  # true literals
    int possible  # literals that are not false


cdef struct Forced:
    int literal
    int reason


@cython.final
cdef class Partial:
    cdef Clauses clauses
    cdef Groups groups
    cdef int variables
    cdef vector[uint8_t] values, hard, counted
    cdef vector[int64_t] weights
    cdef vector[Tally] tallies
    cdef vector[int] room  # how many more members of each group may become true
    cdef vector[int] trail, reasons
    cdef vector[Forced] pending
    cdef int conflict, trues
    cdef int64_t cost, ticks

    cdef bint decide(self, int literal) noexcept
    cdef bint propagate(self) noexcept
    cdef bint assign(self, int literal, int reason) noexcept
    cdef void force_last(self, int clause) noexcept
    cdef void close_group(self, int group) noexcept
    cdef void undo(self, size_t mark) noexcept
    cdef int64_t unit_weight(self, int literal) noexcept
