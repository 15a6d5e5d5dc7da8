from libc.stdint cimport int64_t, uint8_t, uint64_t
from libcpp.vector cimport vector

from rdfkbc.solve._costs cimport Costs
from rdfkbc.solve._index cimport Clauses, Groups

cimport cython


cdef struct Guard:
    int count  # true literals of a hard clause
    int sole  # the XOR of their variables


@cython.final
cdef class Mover:
    cdef Costs soft
    cdef Clauses hard
    cdef Groups groups
    cdef vector[uint8_t] counted
    cdef vector[Guard] guards
    cdef vector[int] breaks  # how many hard clauses each variable alone satisfies
    cdef vector[int] filled  # the true members of each group...
    cdef vector[int] seats, seat_of, seated  # ...sit in its first seats; memberships are numbered as in groups.uses
    cdef vector[int] trail, places  # a variable is frozen while it is on the trail
    cdef vector[int] violated  # hard clauses c, and groups ~g, to repair
    cdef vector[int] queue  # variables that may have become worth flipping
    cdef vector[int64_t] visited
    cdef int trues
    cdef int64_t ticks, limit, credit, moves
    cdef uint64_t random

    cdef bint move(self, int variable) noexcept
    cdef void undo(self, size_t mark) noexcept
    cdef void flip(self, int variable, bint forward) noexcept
    cdef void reseat(self, int membership, bint value) noexcept
    cdef bint force(self, int variable) noexcept
    cdef int cheapest_literal(self, int clause, int excluded) noexcept
    cdef int cheapest_member(self, int group) noexcept
    cdef void consider(self, int variable) noexcept
    cdef void attempt(self, int variable) noexcept
    cdef bint promising(self, int variable) noexcept
