# cython: language_level=3, cdivision=True, auto_pickle=False
"""A depth-first walk over the worlds of each component that has few, for its marginals or its optimum.

A first walk finds the best world. A second measures the others against it, so that no weight overflows.
"""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport exp
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_flags, load_ints, to_array
from rdfkbc.solve._closure cimport Change, Closure

cimport cython

cdef enum:
    DEEPEST = 256  # free variables chosen at once


def enumerate_small(Closure world, components, int64_t steps_per_variable, int clauses):
    """Which variables were done, their marginals, and for the first `clauses` clauses how likely each is violated.

    Unit clauses are left to the caller.
    """
    cdef Walk walk = Walk()
    walk.marginals.resize(components[-1])
    walk.violations.resize(clauses)
    done = walk.run(world, components, steps_per_variable)
    marginals = to_array(walk.marginals.data(), len(done), np.float64)
    return done, marginals, to_array(walk.violations.data(), clauses, np.float64)


def optimise_small(Closure world, components, int64_t steps_per_variable, counted):
    """Which variables were done, and their values in a best world with the fewest `counted` true.

    Every variable of `world` must be false.
    """
    cdef Walk walk = Walk()
    load_flags(walk.counted, counted)
    walk.optimum.resize(components[-1])
    done = walk.run(world, components, steps_per_variable)
    return done, to_array(walk.optimum.data(), len(done), bool)


@cython.final
cdef class Walk:
    cdef Closure world
    cdef vector[int] free, decided, best
    cdef vector[int] run_ends  # where the run of free variables with the same first group ends
    cdef vector[uint8_t] counted, optimum
    cdef vector[double] marginals, violations
    cdef int first, end, least_trues
    cdef int64_t steps, least_broken, least_cost
    cdef bint weighing
    cdef double total

    cdef run(self, Closure world, components, int64_t steps_per_variable):
        cdef vector[int] offsets
        cdef vector[uint8_t] done
        cdef int component
        self.world = world
        load_ints(offsets, components)
        for component in range(<int> offsets.size() - 1):
            self.first, self.end = offsets[component], offsets[component + 1]
            self.steps = steps_per_variable * (self.end - self.first)
            done.resize(self.end, self.solve())
            PyErr_CheckSignals()
        return to_array(done.data(), done.size(), bool)

    cdef bint solve(self) noexcept:
        """Walk the current component. False if that takes too many steps."""
        cdef int variable
        self.list_free_variables()
        self.least_broken, self.weighing, self.total = INT64_MAX, False, 0
        self.world.retract(self.free.data(), self.free.size())
        self.descend(0, 0)
        cdef bint finished = self.steps >= 0
        if finished and self.marginals.empty():
            for variable in self.best:
                self.optimum[variable] = True
        elif finished:
            self.weighing, self.steps = True, INT64_MAX
            self.descend(0, 0)
            for variable in range(self.first, self.end):
                self.marginals[variable] = self.marginals[variable] / self.total + self.world.soft.values[variable]
        for variable in self.free:
            self.world.derivable[variable] = False
        self.world.undo(0)
        return finished

    cdef void list_free_variables(self) noexcept:
        cdef int variable, place
        self.free.clear()
        for variable in range(self.first, self.end):
            if not self.world.entailed[variable]:
                self.free.push_back(variable)
        self.run_ends.assign(self.free.size(), <int> self.free.size())
        for place in range(<int> self.free.size() - 1, 0, -1):
            self.run_ends[place - 1] = self.run_ends[place] if self.group(place - 1) == self.group(place) else place

    cdef inline int group(self, int place) noexcept:
        cdef int variable = self.free[place], start = self.world.groups.starts[variable]
        return self.world.groups.uses[start] if start < self.world.groups.starts[variable + 1] else -1

    cdef double descend(self, int place, int depth) noexcept:
        """The weight of the worlds that extend the decisions before `place`."""
        cdef size_t step, mark = self.world.trail.size(), decided = self.decided.size()
        cdef double weight, total = 0
        cdef int variable
        if depth > DEEPEST:
            self.steps = -1
        while place < <int> self.free.size() and self.steps >= 0:
            variable = self.free[place]
            self.steps -= 1
            if self.group(place) >= 0 and self.world.room[self.group(place)] == 0:
                place = self.run_ends[place]  # which makes thousands of rivals linear
                continue
            place += 1
            if self.world.soft.values[variable]:
                continue
            if self.world.choose(variable, -1):
                weight = self.descend(place, depth + 1)
                total += weight
                for step in range(mark, self.world.trail.size() if self.weighing else mark):
                    self.marginals[self.world.trail[step].variable] += weight
            self.steps -= self.world.trail.size() - mark
            self.world.undo(mark)
            self.world.derivable[variable] = False
            self.decided.push_back(variable)
        total += self.weigh() if self.weighing else self.rank()
        while self.decided.size() > decided:
            self.world.derivable[self.decided.back()] = True
            self.decided.pop_back()
        return total

    cdef double rank(self) noexcept:
        """Remember this world if it is the best so far. It has no weight yet."""
        cdef int64_t broken = self.world.checks.cost, cost = self.world.soft.cost
        cdef int trues = 0
        cdef Change change
        if not self.violations.empty():
            self.steps -= (self.end - self.first) // 16  # what counting them will take
        if broken > self.least_broken or (broken == self.least_broken and cost > self.least_cost):
            return 0
        if not self.counted.empty():
            self.steps -= self.world.trail.size() // 16
            for change in self.world.trail:
                trues += self.counted[change.variable]
            if broken == self.least_broken and cost == self.least_cost and trues >= self.least_trues:
                return 0
            self.best.clear()
            for change in self.world.trail:
                self.best.push_back(change.variable)
        self.least_broken, self.least_cost, self.least_trues = broken, cost, trues
        return 0

    cdef double weigh(self) noexcept:
        if self.world.checks.cost > self.least_broken:
            return 0
        cdef double weight = exp((self.least_cost - self.world.soft.cost) / self.world.scale)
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
