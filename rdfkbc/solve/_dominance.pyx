# cython: language_level=3, cdivision=True
"""The dominating unit clause rule (Niedermeier and Rossmanith, 2000), as SOFIE uses it.

A literal whose unit clauses weigh as much as all the open clauses against it holds in some optimum.
"""

from libc.stdint cimport int64_t

from rdfkbc.solve._partial cimport UNSET, Partial

cdef enum:
    ROUNDS = 8  # a long chain could take a round for each link


def fix_dominated(Partial partial):
    """Assign dominating literals. Weights must not be negative."""
    cdef int literal
    cdef size_t before
    for _ in range(ROUNDS):
        before = partial.trail.size()
        for literal in range(2 * partial.variables - 1, -1, -1):
            if partial.values[literal >> 1] == UNSET and dominates(partial, literal):
                partial.decide(literal)
        if 100 * (partial.trail.size() - before) <= partial.variables - before:
            break


cdef bint dominates(Partial partial, int literal) noexcept:
    cdef int position, clause, variable = literal >> 1
    cdef bint positive = not literal & 1
    if positive and partial.groups.starts[variable] < partial.groups.starts[variable + 1]:
        return False
    # A counted variable is true only where that is strictly cheaper.
    cdef int64_t margin = partial.unit_weight(literal) - (positive and partial.counted[variable])
    for position in range(partial.clauses.starts[literal ^ 1], partial.clauses.starts[(literal ^ 1) + 1]):
        clause = partial.clauses.uses[position]
        if not partial.tallies[clause].satisfied:
            if partial.hard[clause] or margin < 0:
                return False
            margin -= partial.weights[clause]
    return margin >= 0
