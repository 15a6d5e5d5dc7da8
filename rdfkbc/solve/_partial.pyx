# cython: language_level=3, cdivision=True, auto_pickle=False
"""A partial assignment, with unit propagation over hard clauses and groups."""

import numpy as np

from rdfkbc.solve._arrays cimport load_flags, load_longs, to_array
from rdfkbc.solve._index cimport literal_of

cimport cython


@cython.final
cdef class Partial:
    """Starts with nothing assigned. `cost` is the weight falsified so far, and `trues` the counted true variables."""

    def __init__(self, formula, counted=None):
        cdef int clause
        self.variables = formula.variables
        self.clauses = Clauses(formula, np.ones_like(formula.hard))
        self.groups = Groups(formula)
        source = to_array(self.clauses.source.data(), self.clauses.count, np.int32)
        load_flags(self.hard, formula.hard[source])
        load_longs(self.weights, formula.weights[source])
        load_flags(self.counted, np.zeros(self.variables, bool) if counted is None else counted)
        self.values.assign(self.variables, <uint8_t> UNSET)
        self.reasons.resize(self.variables)
        self.room = self.groups.bounds
        self.tallies.resize(self.clauses.count)
        for clause in range(self.clauses.count):
            self.tallies[clause].possible = self.clauses.offsets[clause + 1] - self.clauses.offsets[clause]

    def propagate_units(self):
        """Assign what the hard constraints force. False if they conflict."""
        cdef int clause, group
        for clause in range(self.clauses.count):
            if self.hard[clause] and self.tallies[clause].possible == 0:
                self.conflict = clause
                return False
            if self.hard[clause] and self.tallies[clause].possible == 1:
                self.force_last(clause)
        for group in range(self.groups.count):
            if self.room[group] == 0:
                self.close_group(group)
        return self.propagate()

    def complete(self):
        """Set the other variables, false where possible, without backtracking. Never fails on Horn constraints."""
        cdef int variable
        cdef size_t mark
        for variable in range(self.variables):
            mark = self.trail.size()
            if self.values[variable] == UNSET and not self.decide(literal_of(variable, False)):
                self.undo(mark)
                if not self.decide(literal_of(variable, True)):
                    return False
        return True

    def true_variables(self):
        return to_array(self.values.data(), self.variables, np.uint8) == 1

    def conflict_causes(self):
        """The clauses and the groups from which `propagate_units` derived its conflict."""
        cdef int reason, position, variable
        clauses, groups = [], []
        seen, stack = {self.conflict}, [self.conflict]
        while stack:
            reason = stack.pop()
            causes = set()
            if reason >= 0:
                clauses.append(self.clauses.source[reason])
                for position in range(self.clauses.offsets[reason], self.clauses.offsets[reason + 1]):
                    causes.add(self.reasons[self.clauses.literals[position] >> 1])
            else:
                groups.append(~reason)
                for position in range(self.groups.offsets[~reason], self.groups.offsets[~reason + 1]):
                    variable = self.groups.members[position]
                    if self.values[variable] == 1:
                        causes.add(self.reasons[variable])
            stack.extend(causes - seen)
            seen |= causes
        return sorted(clauses), sorted(groups)

    cdef bint decide(self, int literal) noexcept:
        self.pending.push_back(Forced(literal, DECIDED))
        return self.propagate()

    cdef bint propagate(self) noexcept:
        cdef Forced forced
        while not self.pending.empty():
            forced = self.pending.back()
            self.pending.pop_back()
            # Had the variable got the other value meanwhile, that assignment would have met the conflict.
            if self.values[forced.literal >> 1] == UNSET and not self.assign(forced.literal, forced.reason):
                self.pending.clear()
                return False
        return True

    cdef bint assign(self, int literal, int reason) noexcept:
        cdef int position, clause, group, variable = literal >> 1
        cdef bint consistent = True
        cdef Tally* tally
        self.values[variable] = 1 - (literal & 1)
        self.reasons[variable] = reason
        self.trail.push_back(literal)
        self.ticks += 2 + self.clauses.starts[2 * variable + 2] - self.clauses.starts[2 * variable]
        for position in range(self.clauses.starts[literal], self.clauses.starts[literal + 1]):
            self.tallies[self.clauses.uses[position]].satisfied += 1
        for position in range(self.clauses.starts[literal ^ 1], self.clauses.starts[(literal ^ 1) + 1]):
            clause = self.clauses.uses[position]
            tally = &self.tallies[clause]
            tally.possible -= 1
            if tally.possible == 0 and self.hard[clause]:
                self.conflict, consistent = clause, False
            elif tally.possible == 0:
                self.cost += self.weights[clause]
            elif tally.possible == 1 and tally.satisfied == 0 and self.hard[clause]:
                self.force_last(clause)
        if self.values[variable]:
            self.trues += self.counted[variable]
            for position in range(self.groups.starts[variable], self.groups.starts[variable + 1]):
                group = self.groups.uses[position]
                self.room[group] -= 1
                if self.room[group] < 0:
                    self.conflict, consistent = ~group, False
                elif self.room[group] == 0:
                    self.close_group(group)
        return consistent

    cdef void force_last(self, int clause) noexcept:
        cdef int position
        for position in range(self.clauses.offsets[clause], self.clauses.offsets[clause + 1]):
            if self.values[self.clauses.literals[position] >> 1] == UNSET:
                self.pending.push_back(Forced(self.clauses.literals[position], clause))

    cdef void close_group(self, int group) noexcept:
        cdef int position
        self.ticks += self.groups.offsets[group + 1] - self.groups.offsets[group]
        for position in range(self.groups.offsets[group], self.groups.offsets[group + 1]):
            if self.values[self.groups.members[position]] == UNSET:
                self.pending.push_back(Forced(literal_of(self.groups.members[position], False), ~group))

    cdef void undo(self, size_t mark) noexcept:
        cdef int position, clause, literal, variable
        while self.trail.size() > mark:
            literal = self.trail.back()
            variable = literal >> 1
            self.trail.pop_back()
            for position in range(self.clauses.starts[literal], self.clauses.starts[literal + 1]):
                self.tallies[self.clauses.uses[position]].satisfied -= 1
            for position in range(self.clauses.starts[literal ^ 1], self.clauses.starts[(literal ^ 1) + 1]):
                clause = self.clauses.uses[position]
                if self.tallies[clause].possible == 0 and not self.hard[clause]:
                    self.cost -= self.weights[clause]
                self.tallies[clause].possible += 1
            if self.values[variable]:
                self.trues -= self.counted[variable]
                for position in range(self.groups.starts[variable], self.groups.starts[variable + 1]):
                    self.room[self.groups.uses[position]] += 1
            self.values[variable] = UNSET

    cdef int64_t unit_weight(self, int literal) noexcept:
        """The weight of the soft clauses that only this unassigned literal can still satisfy."""
        cdef int position, clause
        cdef int64_t weight = 0
        for position in range(self.clauses.starts[literal], self.clauses.starts[literal + 1]):
            clause = self.clauses.uses[position]
            if self.tallies[clause].possible == 1 and not self.hard[clause]:
                weight += self.weights[clause]
        return weight
