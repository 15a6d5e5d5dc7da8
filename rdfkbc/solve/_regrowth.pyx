# cython: language_level=3, cdivision=True, auto_pickle=False
"""Resample a block of neighbouring free variables at once, to cross what traps single flips.

The block is retracted and regrown in random order, each variable by its odds given those before it. The
Metropolis-Hastings test then compares the products of the normalisers along the new and the old growth
(configurational-bias Monte Carlo: Siepmann and Frenkel, 1992). Blocks never depend on the world, so the chain keeps
its distribution. One move can flip a symmetric pair, swap rivals, or change a type together with all its facts.
"""

from libc.math cimport exp, log, log1p
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_ints
from rdfkbc.solve._closure cimport Closure
from rdfkbc.solve._index cimport Clauses, degree
from rdfkbc.solve._random cimport below, uniform

cimport cython

cdef enum:
    REACH = 8  # variables that the search for a block may pass, for each place in it


@cython.final
cdef class Regrowth:
    cdef Closure world
    cdef vector[int] free, block, reached
    cdef vector[uint8_t] covered, is_reached, old, new
    cdef size_t size
    cdef uint64_t random

    def __init__(self, Closure world, free, seed):
        self.world, self.random = world, seed
        load_ints(self.free, free)
        self.is_reached.resize(world.entailed.size())

    def sweep(self, int size, bint through_soft):
        """Cover the free variables with blocks of up to `size`, joined by hard constraints or also by soft clauses."""
        cdef int variable, step, count = self.free.size(), start = below(&self.random, count)
        self.size = size
        self.covered.assign(self.world.entailed.size(), 0)
        for step in range(count):
            variable = self.free[(start + step) % count]
            if not self.covered[variable]:
                self.gather(variable, through_soft)
                if self.block.size() > 1:
                    self.resample()

    cdef void gather(self, int variable, bint through_soft) noexcept:
        """Fill the block breadth-first, entering long lists at a random place."""
        cdef size_t step = 0
        cdef int position, group, first, size, start, place
        self.block.clear()
        self.reached.clear()
        self.reach(variable)
        while step < self.reached.size() and not self.is_full():
            variable = self.reached[step]
            step += 1
            self.follow(self.world.horn, variable)
            if self.world.has_checks:
                self.follow(self.world.checks.clauses, variable)
            for position in range(self.world.groups.starts[variable], self.world.groups.starts[variable + 1]):
                group = self.world.groups.uses[position]
                first = self.world.groups.offsets[group]
                size = self.world.groups.offsets[group + 1] - first
                start = below(&self.random, size)
                for place in range(min(size, <int> self.size)):
                    self.reach(self.world.groups.members[first + (start + place) % size])
            if through_soft:
                self.follow(self.world.soft.clauses, variable)
        for variable in self.reached:
            self.is_reached[variable] = False

    cdef void follow(self, Clauses clauses, int variable) noexcept:
        cdef int step, clause, position, count = degree(clauses, variable), start = below(&self.random, count)
        for step in range(min(count, <int> self.size)):
            clause = clauses.uses[clauses.starts[2 * variable] + (start + step) % count]
            for position in range(clauses.offsets[clause], clauses.offsets[clause + 1]):
                if self.is_full():
                    return
                self.reach(clauses.literals[position] >> 1)

    cdef inline bint is_full(self) noexcept:
        return self.block.size() >= self.size or self.reached.size() >= REACH * self.size

    cdef inline void reach(self, int variable) noexcept:
        cdef int place
        if self.is_reached[variable] or self.is_full():
            return
        self.is_reached[variable] = self.covered[variable] = True
        self.reached.push_back(variable)
        if not self.world.entailed[variable]:
            self.block.push_back(variable)
            place = below(&self.random, self.block.size())  # shuffles as it goes
            self.block[self.block.size() - 1], self.block[place] = self.block[place], variable

    cdef void resample(self) noexcept:
        cdef int64_t broken = self.world.checks.cost
        cdef int variable
        cdef double odds
        self.old.clear()
        for variable in self.block:
            self.old.push_back(self.world.soft.values[variable])
        self.new.resize(self.block.size())
        self.world.retract(self.block.data(), self.block.size())
        cdef size_t base = self.world.trail.size()
        odds = self.grow(self.new, True)
        if self.world.checks.cost > broken:
            self.world.undo(0)
        elif self.world.checks.cost == broken and self.new != self.old:
            self.world.undo(base)
            odds -= self.grow(self.old, False)
            if odds >= 0 or log(uniform(&self.random)) < odds:
                self.world.undo(base)
                self.grow(self.new, False)
        self.world.trail.clear()

    cdef double grow(self, vector[uint8_t]& choices, bint sample) noexcept:
        """Decide the block, by drawing `choices` or by replaying them. Returns the log of the normalisers' product."""
        cdef size_t step, mark
        cdef int variable
        cdef int64_t cost
        cdef double odds, ratio, total = 0
        for variable in self.block:
            self.world.derivable[variable] = True
        for step in range(self.block.size()):
            variable = self.block[step]
            mark, cost = self.world.trail.size(), self.world.soft.cost
            if not self.world.soft.values[variable]:
                if self.world.choose(variable, -1):
                    odds = (cost - self.world.soft.cost) / self.world.scale
                    ratio = exp(-abs(odds))
                    total += max(odds, 0) + log1p(ratio)
                    if sample:
                        choices[step] = uniform(&self.random) * (1 + ratio) < (1 if odds > 0 else ratio)
                    if not choices[step]:
                        self.world.undo(mark)
                else:
                    self.world.undo(mark)
            choices[step] = self.world.soft.values[variable]
            self.world.derivable[variable] = False
        return total
