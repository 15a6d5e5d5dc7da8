from libc.stdint cimport int64_t
from libcpp.vector cimport vector

cimport cython


@cython.final
cdef class Clauses:
    cdef int count
    cdef vector[int] source  # each clause's number in the formula
    cdef vector[int] offsets, literals
    cdef vector[int] starts, uses  # literal l is in the clauses uses[starts[l]:starts[l + 1]]


@cython.final
cdef class Groups:
    cdef int count
    cdef vector[int] offsets, members, bounds
    cdef vector[int] starts, uses  # variable v is in the groups uses[starts[v]:starts[v + 1]]


cdef inline int literal_of(int variable, bint value) noexcept:
    """The literal that holds when the variable has this value."""
    return 2 * variable + 1 - value


cdef inline int degree(Clauses clauses, int variable) noexcept:
    return clauses.starts[2 * variable + 2] - clauses.starts[2 * variable]
