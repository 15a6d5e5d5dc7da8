# cython: language_level=3, cdivision=True, auto_pickle=False
"""Gibbs sampling of one free variable at a time, together with all that it entails.

Marginals average conditional probabilities rather than samples (Rao-Blackwellisation), so a variable that depends
little on the others is nearly exact after one sweep. Each entailed variable is measured when its owner is updated:
the most specific free variable that it follows from.
"""

import numpy as np

from libc.math cimport expf
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_ints, to_array
from rdfkbc.solve._closure cimport Closure, Use
from rdfkbc.solve._index cimport degree
from rdfkbc.solve._random cimport uniform

cimport cython


cdef struct Site:
    # It owns owned[first:end], of which owned[first:chosen] are the free variables that it decides.
    int first, chosen, end
    bint simple  # one variable that entails nothing


@cython.final
cdef class Gibbs:
    cdef Closure world
    cdef vector[Site] sites
    cdef vector[int] owned, implied_by
    cdef vector[uint8_t] taken, before
    cdef vector[double] sums, violations
    cdef int measured
    cdef float per_unit  # single precision is ample for a chance, and quicker
    cdef uint64_t random
    cdef readonly int64_t updates  # variables resampled
    cdef readonly int64_t flips  # made to try their consequences

    def __init__(self, Closure world, free, int clauses, seed):
        """Sample the variables `free`, and measure violations of the first `clauses` clauses."""
        cdef vector[int] variables, order
        cdef vector[Site] sites
        cdef int place
        cdef Site site
        self.world, self.random, self.per_unit = world, seed, 1 / world.scale
        self.violations.resize(clauses)
        self.taken.resize(world.entailed.size())
        self.implied_by.assign(world.entailed.size(), -1)
        load_ints(variables, free)
        for place in variables:
            order.push_back(degree(world.horn, place))
        load_ints(order, np.argsort(to_array(order.data(), order.size(), np.int32), kind="stable"))
        sites.resize(variables.size())
        for place in order:
            if not self.taken[variables[place]]:
                sites[place] = self.claim(variables[place])
        for site in sites:
            if site.end:
                self.sites.push_back(site)
        self.sums.resize(self.owned.size())
        self.before.resize(self.owned.size())

    cdef Site claim(self, int variable) noexcept:
        """Take a free variable, those equivalent to it, and what they entail that no other site has taken."""
        cdef Site site = Site(self.owned.size(), self.owned.size(), 0, True)
        cdef int position, head, literal
        self.take(variable)
        while site.chosen < <int> self.owned.size():
            self.take_equivalents(self.owned[site.chosen])
            site.chosen += 1
        site.end, site.simple = site.first, site.chosen == site.first + 1
        while site.end < <int> self.owned.size():
            literal = 2 * self.owned[site.end] + 1
            site.end += 1
            for position in range(self.world.horn.starts[literal], self.world.horn.starts[literal + 1]):
                head = self.world.uses[position].head
                if head >= 0 and self.world.entailed[head]:
                    site.simple = False
                    self.take(head)
        return site

    cdef void take_equivalents(self, int variable) noexcept:
        """The free variables that imply this one and follow from it, as the two sides of a symmetric fact do."""
        cdef int position
        cdef Use use
        for position in range(self.world.horn.starts[2 * variable + 1], self.world.horn.starts[2 * variable + 2]):
            use = self.world.uses[position]
            if use.head >= 0 and use.premise < 0:
                self.implied_by[use.head] = variable
        for position in range(self.world.horn.starts[2 * variable], self.world.horn.starts[2 * variable + 1]):
            use = self.world.uses[position]
            if use.premise >= 0 and not use.longer and not self.world.entailed[use.premise]:
                if self.implied_by[use.premise] == variable:
                    self.take(use.premise)

    cdef inline void take(self, int variable) noexcept:
        if not self.taken[variable]:
            self.taken[variable] = True
            self.owned.push_back(variable)

    def sweep(self, bint measure):
        cdef Site site
        cdef int clause
        for site in self.sites:
            if site.simple:
                self.update_alone(site.first, measure)
            else:
                self.update_with_consequences(site, measure)
            self.updates += site.chosen - site.first
        self.measured += measure
        if measure and not self.violations.empty():
            for clause in range(self.world.soft.clauses.count):
                self.violations[self.world.soft.clauses.source[clause]] += self.world.soft.supports[clause].count == 0

    def results(self):
        """The marginals, how often each clause that is no unit was violated, and the current world."""
        marginals = np.zeros(self.taken.size())
        owned = to_array(self.owned.data(), self.owned.size(), np.int32)
        marginals[owned] = to_array(self.sums.data(), self.sums.size(), np.float64)
        violations = to_array(self.violations.data(), self.violations.size(), np.float64)
        world = to_array(self.world.soft.values.data(), self.taken.size(), bool)
        return marginals / self.measured, violations / self.measured, world

    cdef inline void update_alone(self, int place, bint measure) noexcept:
        cdef int variable = self.owned[place]
        cdef bint value = self.world.soft.values[variable]
        cdef int64_t mended = self.world.checks.gains[variable] if self.world.has_checks else 0
        cdef double chance = 0
        if not (self.world.derivation(variable) >= 0 if value else self.world.is_blocked(variable)):
            chance = self.chance(self.world.soft.gains[variable], mended)
            if uniform(&self.random) < chance:
                self.world.flip(variable)
        if measure:
            self.sums[place] += 1 - chance if value else chance

    cdef void update_with_consequences(self, Site site, bint measure) noexcept:
        cdef int place, variable = self.owned[site.first]
        cdef int64_t cost = self.world.soft.cost, broken = self.world.checks.cost
        cdef double chance = 0
        for place in range(site.first, site.end):
            self.before[place] = self.world.soft.values[self.owned[place]]
        for place in range(site.first, site.chosen):
            self.world.derivable[self.owned[place]] = True
        if self.before[site.first]:
            self.world.retract(&self.owned[site.first], site.chosen - site.first)
        elif not self.world.choose(variable, -1):
            self.world.undo(0)
        for place in range(site.first, site.chosen):
            self.world.derivable[self.owned[place]] = False
        if self.world.soft.values[variable] != self.before[site.first]:
            chance = self.chance(cost - self.world.soft.cost, broken - self.world.checks.cost)
        if measure:
            for place in range(site.first, site.end):
                self.sums[place] += chance * self.world.soft.values[self.owned[place]]
                self.sums[place] += (1 - chance) * self.before[place]
        self.flips += self.world.trail.size()
        if uniform(&self.random) >= chance:
            self.world.undo(0)
        self.world.trail.clear()

    cdef inline double chance(self, int64_t gain, int64_t mended) noexcept:
        """The probability of the other world, which is cheaper by `gain` and breaks `mended` fewer checks."""
        if mended:
            return mended > 0
        return 1 / (1 + expf(<float> -gain * self.per_unit))
