# cython: language_level=3, cdivision=True, auto_pickle=False
"""The cost of a complete world, and the gain of every single flip, kept up to date under flips."""

import numpy as np

from rdfkbc.solve._arrays cimport load_flags, load_longs
from rdfkbc.solve._index cimport literal_of

cimport cython


@cython.final
cdef class Costs:
    """Over the chosen clauses of a formula. Unit clauses are folded into the gains."""

    def __init__(self, formula, chosen, weights, values):
        cdef vector[int64_t] all_weights
        cdef int clause, position, literal
        cdef Support* support
        units = chosen & (np.diff(formula.offsets) == 1)
        literals = formula.literals[formula.offsets[:-1][units]]
        variables = np.abs(literals) - 1
        gains = np.zeros(formula.variables, np.int64)
        np.add.at(gains, variables, np.where(values[variables] == (literals > 0), -weights[units], weights[units]))
        load_longs(self.gains, gains)
        load_longs(all_weights, weights)
        load_flags(self.values, values)
        self.clauses = Clauses(formula, chosen & ~units)
        self.supports.resize(self.clauses.count)
        for clause in range(self.clauses.count):
            support = &self.supports[clause]
            support.weight = all_weights[self.clauses.source[clause]]
            for position in range(self.clauses.offsets[clause], self.clauses.offsets[clause + 1]):
                literal = self.clauses.literals[position]
                if self.values[literal >> 1] != literal & 1:
                    support.count += 1
                    support.sole ^= literal >> 1
            if support.count == 1:
                self.gains[support.sole] -= support.weight
            elif support.count == 0:
                for position in range(self.clauses.offsets[clause], self.clauses.offsets[clause + 1]):
                    self.gains[self.clauses.literals[position] >> 1] += support.weight

    cdef void flip(self, int variable, vector[int]* improved) noexcept:
        """Flip, and append to `improved`, unless it is NULL, the variables whose gain rose."""
        cdef int position, place, clause, other
        cdef int literal = literal_of(variable, not self.values[variable])
        cdef int64_t gain = self.gains[variable]
        # Local pointers, since the compiler must otherwise reload them after every store.
        cdef int64_t* gains = self.gains.data()
        cdef Support* supports = self.supports.data()
        cdef Support* support
        cdef int* uses = self.clauses.uses.data()
        cdef int* offsets = self.clauses.offsets.data()
        cdef int* literals = self.clauses.literals.data()
        self.values[variable] ^= 1
        for position in range(self.clauses.starts[literal], self.clauses.starts[literal + 1]):
            clause = uses[position]
            support = &supports[clause]
            if support.count == 0:
                for place in range(offsets[clause], offsets[clause + 1]):
                    gains[literals[place] >> 1] -= support.weight
            elif support.count == 1:
                gains[support.sole] += support.weight
                if improved:
                    improved.push_back(support.sole)
            support.count += 1
            support.sole ^= variable
        literal ^= 1
        for position in range(self.clauses.starts[literal], self.clauses.starts[literal + 1]):
            clause = uses[position]
            support = &supports[clause]
            support.count -= 1
            support.sole ^= variable
            if support.count == 0:
                for place in range(offsets[clause], offsets[clause + 1]):
                    other = literals[place] >> 1
                    gains[other] += support.weight
                    if improved and other != variable:
                        improved.push_back(other)
            elif support.count == 1:
                gains[support.sole] -= support.weight
        gains[variable] = -gain
        self.cost -= gain
