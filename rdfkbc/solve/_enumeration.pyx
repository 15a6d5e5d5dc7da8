# cython: language_level=3, cdivision=True, auto_pickle=False
"""Exact marginals of small components, by a depth-first walk over their worlds.

A first walk finds the best world, against which the second measures the others, so that no weight overflows.
"""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport exp
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_ints, to_array
from rdfkbc.solve._closure cimport Closure

cimport cython

cdef enum:
    LARGEST = 256  # free variables


def enumerate_small(Closure world, components, int64_t steps_per_variable, int clauses):
    """Which variables were done, their marginals, and for the first `clauses` clauses how likely each is violated.

    Unit clauses are left to the caller.
    """
    cdef Walk walk = Walk()
    cdef vector[int] offsets
    cdef vector[uint8_t] done
    cdef int component, variable
    load_ints(offsets, components)
    walk.world = world
    walk.marginals.resize(offsets.back())
    walk.violations.resize(clauses)
    done.resize(offsets.back())
    for component in range(<int> offsets.size() - 1):
        if walk.solve(offsets[component], offsets[component + 1], steps_per_variable):
            for variable in range(offsets[component], offsets[component + 1]):
                done[variable] = True
        PyErr_CheckSignals()
    return (
        to_array(done.data(), done.size(), bool),
        to_array(walk.marginals.data(), done.size(), np.float64),
        to_array(walk.violations.data(), clauses, np.float64),
    )


@cython.final
cdef class Walk:
    cdef Closure world
    cdef vector[int] free
    cdef vector[double] marginals, violations
    cdef int first, end
    cdef int64_t steps, least_broken, least_cost
    cdef bint weighing
    cdef double total

    cdef bint solve(self, int first, int end, int64_t steps_per_variable) noexcept:
        cdef int variable
        cdef bint finished
        self.free.clear()
        for variable in range(first, end):
            if not self.world.entailed[variable]:
                self.free.push_back(variable)
        if self.free.size() > LARGEST:
            return False
        self.first, self.end, self.steps = first, end, steps_per_variable * (end - first)
        self.least_broken, self.least_cost, self.weighing, self.total = INT64_MAX, 0, False, 0
        self.world.retract(self.free.data(), self.free.size())
        self.descend(0)
        finished = self.steps >= 0
        if finished:
            self.weighing, self.steps = True, INT64_MAX
            self.descend(0)
            for variable in range(first, end):
                self.marginals[variable] = self.marginals[variable] / self.total + self.world.soft.values[variable]
        for variable in self.free:
            self.world.derivable[variable] = False
        self.world.undo(0)
        return finished

    cdef double descend(self, size_t depth) noexcept:
        """The weight of the worlds that extend the decisions so far."""
        cdef size_t step, mark = self.world.trail.size()
        cdef double weight = 0
        cdef int variable
        while depth < self.free.size() and self.world.soft.values[self.free[depth]]:
            depth += 1
        if depth == self.free.size():
            return self.weigh()
        self.steps -= 1
        if self.steps < 0:
            return 0
        variable = self.free[depth]
        if self.world.choose(variable, -1):
            weight = self.descend(depth + 1)
            for step in range(mark, self.world.trail.size()):
                self.marginals[self.world.trail[step].variable] += weight
        self.steps -= self.world.trail.size() - mark
        self.world.undo(mark)
        self.world.derivable[variable] = False
        weight += self.descend(depth + 1)
        self.world.derivable[variable] = True
        return weight

    cdef double weigh(self) noexcept:
        cdef int64_t broken = self.world.checks.cost, cost = self.world.soft.cost
        if not self.weighing:
            if broken < self.least_broken or (broken == self.least_broken and cost < self.least_cost):
                self.least_broken, self.least_cost = broken, cost
            return 0
        if broken > self.least_broken:
            return 0
        cdef double weight = exp((self.least_cost - cost) / self.world.scale)
        self.total += weight
        if not self.violations.empty():
            self.count_violations(weight)
        return weight

    cdef void count_violations(self, double weight) noexcept:
        """Fold this world into the running mean of each clause, which is met at its first literal."""
        cdef int literal, position, clause
        cdef double* mean
        if weight == 0:
            return
        for literal in range(2 * self.first, 2 * self.end):
            for position in range(self.world.soft.clauses.starts[literal], self.world.soft.clauses.starts[literal + 1]):
                clause = self.world.soft.clauses.uses[position]
                if self.world.soft.clauses.literals[self.world.soft.clauses.offsets[clause]] == literal:
                    mean = &self.violations[self.world.soft.clauses.source[clause]]
                    mean[0] += ((self.world.soft.supports[clause].count == 0) - mean[0]) * weight / self.total
