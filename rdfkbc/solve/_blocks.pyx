# cython: language_level=3, cdivision=True, auto_pickle=False
"""Which variables to resample together. A block is as likely to be picked after its move as before."""

from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_flags
from rdfkbc.solve._closure cimport Closure
from rdfkbc.solve._index cimport Clauses, Groups, degree
from rdfkbc.solve._random cimport below
from rdfkbc.solve._regrowth cimport Regrowth

cimport cython

cdef enum:
    REACH = 8  # variables that a search may pass, for each free one that it looks for
    PREMISES = 6  # free variables regrown for each side of a swap
    HUB = 128  # rules beyond which a free variable, such as a pattern, is too costly to regrow for each neighbour


@cython.final
cdef class Blocks:
    cdef Closure world
    cdef Regrowth regrowth
    cdef vector[int] found, reached, others
    cdef vector[uint8_t] settled, covered, is_reached
    cdef size_t size
    cdef readonly int64_t updates  # variables resampled

    def __init__(self, Closure world, settled, seed):
        """Over the components whose variables are not `settled`."""
        self.world, self.regrowth = world, Regrowth(world, seed)
        load_flags(self.settled, settled)
        self.is_reached.resize(self.settled.size())

    def regrow_neighbourhoods(self, int size, bint through_soft, int64_t updates):
        """Resample blocks of up to `size`, joined by hard constraints or also by soft clauses.

        Starts at a random place, and ends after `updates` variables or when all are covered.
        """
        cdef int64_t limit = self.updates + updates
        cdef int variable, step, count = self.settled.size(), start = below(&self.regrowth.random, count)
        self.size, self.covered = size, self.settled
        for step in range(count):
            variable = (start + step) % count
            if self.updates >= limit:
                break
            if not self.covered[variable] and not self.world.entailed[variable]:
                self.find_neighbours(variable, through_soft)
                self.updates += self.found.size()
                if self.found.size() > 1:
                    self.regrowth.block.clear()
                    for variable in self.found:
                        self.regrowth.add(variable)
                    self.regrowth.resample(self.found, self.found, -1)

    def swap_holders(self):
        """Where variables exclude each other, offer the true one's place to its rivals, drawn at random."""
        cdef Groups groups = self.world.groups
        cdef Clauses horn = self.world.horn
        cdef int group, clause, first, size, holder, rival
        self.size = PREMISES
        for group in range(groups.count):
            first, size = groups.offsets[group], groups.offsets[group + 1] - groups.offsets[group]
            if groups.bounds[group] == 1 and self.world.room[group] == 0 and not self.settled[groups.members[first]]:
                holder = first
                while not self.world.soft.values[groups.members[holder]]:
                    holder += 1
                for _ in range(size - 1):
                    rival = first + below(&self.regrowth.random, size)
                    if rival != holder and self.swap(groups.members[holder], groups.members[rival]):
                        holder = rival
        for clause in range(horn.count):
            first = horn.offsets[clause]
            if horn.offsets[clause + 1] == first + 2 and horn.literals[first] & horn.literals[first + 1] & 1:
                holder, rival = horn.literals[first] >> 1, horn.literals[first + 1] >> 1
                if self.world.soft.values[rival]:
                    holder, rival = rival, holder
                if self.world.soft.values[holder] and not self.settled[holder]:
                    self.swap(holder, rival)

    cdef bint swap(self, int holder, int rival) noexcept:
        cdef int variable
        if self.rules(holder) > PREMISES or self.rules(rival) > PREMISES:
            return False
        self.find_premises(holder)
        self.others.swap(self.found)
        self.find_premises(rival)
        if self.found.empty() or self.others.empty():
            return False
        self.regrowth.block.clear()
        for variable in self.found:
            self.regrowth.add(variable)
            self.is_reached[variable] = True
        for variable in self.others:
            if not self.is_reached[variable]:
                self.regrowth.add(variable)
        for variable in self.found:
            self.is_reached[variable] = False
        self.regrowth.resample(self.found, self.others, rival)
        self.updates += self.regrowth.block.size()
        return self.world.soft.values[rival]

    cdef inline int rules(self, int variable) noexcept:
        return self.world.horn.starts[2 * variable + 1] - self.world.horn.starts[2 * variable]

    cdef void find_premises(self, int variable) noexcept:
        """The nearest free variables from which this one follows, itself included."""
        cdef size_t step = 0
        self.begin(variable)
        while step < self.reached.size() and not self.is_full():
            variable = self.reached[step]
            step += 1
            self.follow(self.world.horn, 2 * variable, 2 * variable + 1)
        self.end()

    cdef void find_neighbours(self, int variable, bint through_soft) noexcept:
        """The nearest free variables, breadth-first."""
        cdef size_t step = 0
        cdef int position, group, first, size, start, place
        self.begin(variable)
        while step < self.reached.size() and not self.is_full():
            variable = self.reached[step]
            step += 1
            self.follow(self.world.horn, 2 * variable, 2 * variable + 2)
            if self.world.has_checks:
                self.follow(self.world.checks.clauses, 2 * variable, 2 * variable + 2)
            for position in range(self.world.groups.starts[variable], self.world.groups.starts[variable + 1]):
                group = self.world.groups.uses[position]
                first = self.world.groups.offsets[group]
                size = self.world.groups.offsets[group + 1] - first
                start = below(&self.regrowth.random, size)
                for place in range(min(size, <int> self.size)):
                    self.reach(self.world.groups.members[first + (start + place) % size])
            if through_soft:
                self.follow(self.world.soft.clauses, 2 * variable, 2 * variable + 2)
        for variable in self.found:
            self.covered[variable] = True
        self.end()

    cdef void follow(self, Clauses clauses, int first_literal, int end_literal) noexcept:
        """Reach the variables that share a clause with these literals, entering long lists at a random place."""
        cdef int step, clause, position, first = clauses.starts[first_literal]
        cdef int count = clauses.starts[end_literal] - first, start = below(&self.regrowth.random, count)
        for step in range(min(count, 2 * <int> self.size)):
            clause = clauses.uses[first + (start + step) % count]
            for position in range(clauses.offsets[clause], clauses.offsets[clause + 1]):
                if self.is_full():
                    return
                self.reach(clauses.literals[position] >> 1)

    cdef inline void begin(self, int variable) noexcept:
        self.found.clear()
        self.reached.clear()
        self.reach(variable)

    cdef inline void end(self) noexcept:
        cdef int variable
        for variable in self.reached:
            self.is_reached[variable] = False

    cdef inline bint is_full(self) noexcept:
        return self.found.size() >= self.size or self.reached.size() >= REACH * self.size

    cdef inline void reach(self, int variable) noexcept:
        if not self.reached.empty() and not self.world.entailed[variable] and degree(self.world.horn, variable) > HUB:
            return
        if not self.is_reached[variable] and not self.is_full():
            self.is_reached[variable] = True
            self.reached.push_back(variable)
            if not self.world.entailed[variable]:
                self.found.push_back(variable)
