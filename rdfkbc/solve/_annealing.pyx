# cython: language_level=3, cdivision=True, auto_pickle=False
"""Simulated annealing over compound moves, which remembers the best world of each component."""

import numpy as np

from libc.math cimport log
from libc.stdint cimport int64_t, uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_ints, to_array
from rdfkbc.solve._moves cimport Mover
from rdfkbc.solve._random cimport uniform

cimport cython


cdef struct Excess:
    # How far a component is from its best world, and how many of its variables are listed as changed since.
    int64_t cost
    int trues
    int changed


@cython.final
cdef class Annealer:
    cdef Mover mover
    cdef int variables, cursor
    cdef vector[int] offsets, component_of
    cdef vector[int] changed  # each component lists its variables in its own range
    cdef vector[uint8_t] best, listed
    cdef vector[Excess] excess
    cdef readonly int64_t best_cost
    """Relative to the starting world."""
    cdef readonly int64_t sweeps, improvements

    def __init__(self, formula, components, values, counted, seed):
        self.mover = Mover(formula, values, counted, seed)
        self.variables = formula.variables
        load_ints(self.offsets, components)
        load_ints(self.component_of, np.repeat(np.arange(len(components) - 1, dtype=np.int32), np.diff(components)))
        self.best = self.mover.soft.values
        self.listed.resize(self.variables)
        self.changed.resize(self.variables)
        self.excess.resize(len(components) - 1)

    @property
    def ticks(self):
        return self.mover.ticks

    def best_world(self):
        return to_array(self.best.data(), self.variables, bool)

    def run(self, int64_t ticks, double temperature, bint greedy=False):
        """Sweep on for this many ticks. At temperature 0, stop with the sweep. A greedy run tries only flips that gain."""
        cdef int64_t end = self.mover.ticks + ticks
        while self.mover.ticks < end:
            self.mover.ticks += 1
            if not greedy or self.mover.soft.gains[self.cursor] > 0:
                self.step(self.cursor, temperature)
            self.cursor += 1
            if self.cursor == self.variables:
                self.cursor = 0
                self.sweeps += 1
                if temperature == 0:
                    break

    cdef void step(self, int variable, double temperature) noexcept:
        cdef int64_t cost = self.mover.soft.cost
        cdef int trues = self.mover.trues
        if not self.mover.move(variable):
            return
        cost, trues = self.mover.soft.cost - cost, self.mover.trues - trues
        if cost > 0:
            if cost > -temperature * log(uniform(&self.mover.random)):
                self.mover.undo(0)
                return
        elif cost == 0 and trues > 0 and temperature == 0:
            self.mover.undo(0)
            return
        self.record(self.component_of[variable], cost, trues)

    cdef void record(self, int component, int64_t cost, int trues) noexcept:
        """Note an accepted move; copying only the changed variables keeps a new best cheap."""
        cdef Excess* excess = &self.excess[component]
        cdef int variable, position, first = self.offsets[component]
        for variable in self.mover.trail:
            if not self.listed[variable]:
                self.listed[variable] = True
                self.changed[first + excess.changed] = variable
                excess.changed += 1
        excess.cost += cost
        excess.trues += trues
        if excess.cost < 0 or (excess.cost == 0 and excess.trues < 0):
            for position in range(first, first + excess.changed):
                variable = self.changed[position]
                self.best[variable] = self.mover.soft.values[variable]
                self.listed[variable] = False
            self.best_cost += excess.cost
            self.improvements += 1
            excess[0] = Excess(0, 0, 0)
