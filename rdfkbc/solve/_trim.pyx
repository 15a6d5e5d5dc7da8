# cython: language_level=3, cdivision=True
"""Drop the true variables that no satisfied clause needs, such as atoms that only support each other.

All counted variables start false, and forward chaining brings back those that keep a satisfied clause satisfied.
"""

import numpy as np

from libc.stdint cimport uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_flags, to_array
from rdfkbc.solve._index cimport Clauses


def trim(formula, world, counted):
    """A subset of `world` that satisfies every clause that it does."""
    cdef Clauses clauses = Clauses(formula, formula.hard | (formula.weights > 0))
    cdef vector[uint8_t] before, values
    cdef vector[int] supports, certain, choices
    cdef int clause, position, literal, options, variable = 0
    cdef bint may_choose
    load_flags(before, world)
    load_flags(values, world & ~counted)
    supports.resize(clauses.count)
    for clause in range(clauses.count):
        for position in range(clauses.offsets[clause], clauses.offsets[clause + 1]):
            literal = clauses.literals[position]
            supports[clause] += values[literal >> 1] != literal & 1
        if not supports[clause]:
            certain.push_back(clause)

    while not (certain.empty() and choices.empty()):
        # A clause with several ways out waits, since another clause may force one of them.
        may_choose = certain.empty()
        clause = take(choices) if may_choose else take(certain)
        if supports[clause]:
            continue
        options = 0
        for position in range(clauses.offsets[clause + 1] - 1, clauses.offsets[clause] - 1, -1):
            literal = clauses.literals[position]
            if not literal & 1 and before[literal >> 1]:
                variable = literal >> 1
                options += 1
        if options > 1 and not may_choose:
            choices.push_back(clause)
        elif options:
            values[variable] = True
            for position in range(clauses.starts[2 * variable], clauses.starts[2 * variable + 1]):
                supports[clauses.uses[position]] += 1
            for position in range(clauses.starts[2 * variable + 1], clauses.starts[2 * variable + 2]):
                supports[clauses.uses[position]] -= 1
                if not supports[clauses.uses[position]]:
                    certain.push_back(clauses.uses[position])
    return to_array(values.data(), values.size(), bool)


cdef inline int take(vector[int]& stack) noexcept:
    cdef int top = stack.back()
    stack.pop_back()
    return top
