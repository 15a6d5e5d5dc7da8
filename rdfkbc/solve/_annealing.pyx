# cython: language_level=3, cdivision=True, auto_pickle=False
"""Simulated annealing over compound moves, which remembers the best world of each component."""

import numpy as np

from libc.math cimport log
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_ints, to_array
from rdfkbc.solve._moves cimport Mover, effort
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
    cdef readonly int variables
    cdef int cursor
    cdef vector[int] offsets, component_of
    cdef vector[int] changed  # each component lists its variables in its own range
    cdef vector[uint8_t] best, listed
    cdef vector[Excess] excess
    cdef readonly int64_t steps  # variables visited

    def __init__(self, formula, components, values, counted, typical_weight, seed):
        self.mover = Mover(formula, values, counted, typical_weight, seed)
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

    @property
    def cost(self):
        """Of the current world, relative to the start."""
        return self.mover.soft.cost

    def best_world(self):
        return to_array(self.best.data(), self.variables, bool)

    def run(self, int64_t ticks, double temperature, int64_t until=INT64_MAX, int least_effort=0, bint gaining=False):
        """Sweep on for this many ticks, or until `steps` reaches `until`.

        Moves start only at variables whose flip takes `least_effort`, and with `gaining` only where it gains.
        """
        cdef int64_t end = self.mover.ticks + ticks
        while self.mover.ticks < end and self.steps < until:
            self.mover.ticks += 1
            if self.is_wanted(self.cursor, least_effort, gaining, temperature):
                self.step(self.cursor, temperature)
            self.cursor = self.cursor + 1 if self.cursor + 1 < self.variables else 0
            self.steps += 1

    cdef inline bint is_wanted(self, int variable, int least_effort, bint gaining, double temperature) noexcept:
        cdef int64_t gain = self.mover.soft.gains[variable]
        if effort(self.mover, variable) < least_effort or (gaining and gain <= 0):
            return False
        # Dropping an atom that others entail helps only its rivals, and they have moves of their own.
        cdef bint entailed = gain == 0 and self.mover.soft.values[variable] and self.mover.breaks[variable] > 0
        return temperature > 0 or not entailed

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
            excess[0] = Excess(0, 0, 0)
