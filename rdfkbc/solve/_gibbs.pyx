# cython: language_level=3, cdivision=True, auto_pickle=False
"""Gibbs sampling of one free variable at a time, together with all that it entails.

Marginals average conditional probabilities rather than samples (Rao-Blackwellisation), so a variable that depends
little on the others is nearly exact after one sweep. Each entailed variable is measured when its owner is updated:
the most specific free variable that it follows from.
"""

import numpy as np

from libc.math cimport exp
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_ints, to_array
from rdfkbc.solve._closure cimport Closure
from rdfkbc.solve._index cimport degree
from rdfkbc.solve._random cimport uniform

cimport cython


cdef struct Site:
    int variable
    int first, end  # what it owns, itself included, is owned[first:end]
    bint entails


@cython.final
cdef class Gibbs:
    cdef Closure world
    cdef vector[Site] sites
    cdef vector[int] owned
    cdef vector[uint8_t] before
    cdef vector[double] sums, violations
    cdef int measured
    cdef uint64_t random

    def __init__(self, Closure world, free, int clauses, seed):
        """Sample the variables `free`, and measure violations of the first `clauses` clauses."""
        cdef vector[int] variables, order
        cdef vector[uint8_t] taken
        cdef int site, position, head
        cdef size_t step
        self.world, self.random = world, seed
        self.sums.resize(world.entailed.size())
        self.before.resize(world.entailed.size())
        self.violations.resize(clauses)
        taken.resize(world.entailed.size())
        load_ints(variables, free)
        for site in variables:
            order.push_back(degree(world.horn, site))
        load_ints(order, np.argsort(to_array(order.data(), order.size(), np.int32), kind="stable"))
        self.sites.resize(variables.size())
        for site in order:
            step = self.owned.size()
            self.sites[site] = Site(variables[site], step, 0, False)
            self.owned.push_back(variables[site])
            while step < self.owned.size():
                for position in range(world.horn.starts[2 * self.owned[step] + 1], world.horn.starts[2 * self.owned[step] + 2]):
                    head = world.heads[world.horn.uses[position]]
                    if head >= 0 and world.entailed[head]:
                        self.sites[site].entails = True
                        if not taken[head]:
                            taken[head] = True
                            self.owned.push_back(head)
                step += 1
            self.sites[site].end = step

    def sweep(self, bint measure):
        cdef Site site
        cdef int clause
        for site in self.sites:
            if site.entails:
                self.update_with_consequences(site, measure)
            else:
                self.update_alone(site.variable, measure)
        self.measured += measure
        if measure and not self.violations.empty():
            for clause in range(self.world.soft.clauses.count):
                self.violations[self.world.soft.clauses.source[clause]] += self.world.soft.supports[clause].count == 0

    def results(self):
        """The marginals, how often each clause that is no unit was violated, and the current world."""
        return (
            to_array(self.sums.data(), self.sums.size(), np.float64) / self.measured,
            to_array(self.violations.data(), self.violations.size(), np.float64) / self.measured,
            to_array(self.world.soft.values.data(), self.sums.size(), bool),
        )

    cdef inline void update_alone(self, int variable, bint measure) noexcept:
        cdef bint value = self.world.soft.values[variable]
        cdef double chance = 0
        if not (self.world.derivation(variable) >= 0 if value else self.world.is_blocked(variable)):
            chance = self.chance(self.world.soft.gains[variable], self.world.checks.gains[variable] if self.world.has_checks else 0)
            if uniform(&self.random) < chance:
                self.world.flip(variable)
        if measure:
            self.sums[variable] += 1 - chance if value else chance

    cdef void update_with_consequences(self, Site site, bint measure) noexcept:
        cdef int position, variable
        cdef int64_t cost = self.world.soft.cost, broken = self.world.checks.cost
        cdef double chance = 0
        cdef bint possible
        for position in range(site.first, site.end):
            self.before[position] = self.world.soft.values[self.owned[position]]
        if self.before[site.first]:
            self.world.retract(&site.variable, 1)
            self.world.derivable[site.variable] = False
            possible = not self.world.soft.values[site.variable]
        else:
            possible = self.world.choose(site.variable, -1)
        if possible:
            chance = self.chance(cost - self.world.soft.cost, broken - self.world.checks.cost)
        if measure:
            for position in range(site.first, site.end):
                variable = self.owned[position]
                self.sums[variable] += chance * self.world.soft.values[variable] + (1 - chance) * self.before[position]
        if uniform(&self.random) >= chance:
            self.world.undo(0)
        self.world.trail.clear()

    cdef inline double chance(self, int64_t gain, int64_t mended) noexcept:
        """The probability of the other world, which is cheaper by `gain` and breaks `mended` fewer checks."""
        if mended:
            return mended > 0
        return 1 / (1 + exp(-gain / self.world.scale))
