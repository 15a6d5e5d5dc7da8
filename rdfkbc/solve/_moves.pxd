from libc.stdint cimport int64_t, uint8_t, uint64_t
from libcpp.vector cimport vector

from rdfkbc.solve._costs cimport Costs
from rdfkbc.solve._index cimport Clauses, Groups, degree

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
    cdef vector[int] trail, places  # the flips so far, and the place of each variable's last
    cdef size_t thawed  # the first flip, and those from this place on, are frozen
    cdef vector[int] violated  # hard clauses c, and groups ~g, to repair
    cdef vector[int] queue  # variables that may have become worth flipping
    cdef vector[unsigned int] visited, failed  # the last move that looked through each variable, or failed to flip it
    cdef unsigned int moves
    cdef int trues
    cdef int64_t ticks, limit, credit
    cdef double typical_weight
    cdef uint64_t random

    cdef bint move(self, int variable) noexcept
    cdef int64_t potential(self, int variable) noexcept
    cdef void undo(self, size_t mark) noexcept
    cdef void flip(self, int variable, bint forward) noexcept
    cdef void reseat(self, int membership, bint value) noexcept
    cdef bint force(self, int variable, int64_t limit, int64_t ceiling, int tolerated) noexcept
    cdef int cheapest_literal(self, int clause, int excluded) noexcept
    cdef int cheapest_member(self, int group) noexcept
    cdef void consider(self, int variable) noexcept
    cdef void attempt(self, int variable) noexcept
    cdef bint promising(self, int variable) noexcept


cdef inline int effort(Mover mover, int variable) noexcept:
    """The ticks that one flip takes."""
    return 4 + degree(mover.soft.clauses, variable) + degree(mover.hard, variable)
