from libc.stdint cimport uint8_t, uint64_t
from libcpp.vector cimport vector

from rdfkbc.solve._closure cimport Closure

cimport cython


@cython.final
cdef class Regrowth:
    cdef Closure world
    cdef vector[int] block, held
    cdef vector[uint8_t] old, new
    cdef uint64_t random

    cdef void add(self, int variable) noexcept
    cdef void resample(self, const vector[int]& anchors, const vector[int]& old_anchors, int required) noexcept
    cdef double grow(self, int anchor, vector[uint8_t]& choices, bint sample) noexcept
    cdef int true_among(self, const vector[int]& variables) noexcept
