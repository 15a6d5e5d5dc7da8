from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._index cimport Clauses

cimport cython


cdef struct Support:
    int count  # true literals
    int sole  # the XOR of their variables: the variable itself when there is just one
    int64_t weight


@cython.final
cdef class Costs:
    cdef Clauses clauses
    cdef vector[uint8_t] values
    cdef vector[Support] supports
    cdef vector[int64_t] gains  # by how much flipping each variable would lower the cost
    cdef int64_t cost  # relative to the starting world

    cdef void flip(self, int variable, vector[int]* improved) noexcept
