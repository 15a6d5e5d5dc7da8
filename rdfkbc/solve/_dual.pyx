# cython: language_level=3, cdivision=True, auto_pickle=False
"""A lower bound on the cost, by coordinate ascent on the dual of the linear relaxation (Dlask and Werner, 2020).

A clause has a multiplier y between 0 and its weight, and a group a multiplier u of at least 0. Whatever they are, no
world x costs less than the sum of y (1 - true literals) and u (true members - bound). That sum is linear in x, with a
reduced cost for each variable, so its minimum is easy to find. Each step sets one multiplier to the middle of its
best values: from their ends, the ascent would soon be stuck.
"""

from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libcpp.algorithm cimport min_element, nth_element
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_longs, to_array
from rdfkbc.solve._index cimport Clauses, Groups

cimport cython


@cython.final
cdef class Dual:
    """No clause may be empty, and no weight negative."""

    cdef Clauses clauses
    cdef Groups groups
    cdef vector[int64_t] weights
    cdef vector[double] of_clauses, of_groups, reduced, gains

    def __init__(self, formula):
        self.clauses, self.groups = Clauses(formula, formula.hard | (formula.weights > 0)), Groups(formula)
        source = to_array(self.clauses.source.data(), self.clauses.count, "int32")
        weights = formula.weights[source]
        weights[formula.hard[source]] = formula.weights[~formula.hard].sum()
        load_longs(self.weights, weights)
        self.of_clauses.resize(self.clauses.count)
        self.of_groups.resize(self.groups.count)
        self.reduced.resize(formula.variables)

    def sweep(self):
        """Improve each multiplier once."""
        cdef int clause, group
        for clause in range(self.clauses.count - 1, -1, -1):
            self.improve_clause(clause)
        for group in range(self.groups.count):
            self.improve_group(group)

    def bound(self):
        """Computed afresh from the multipliers, less the most that rounding can have added."""
        cdef int clause, group, position
        cdef double reduced, total = 0, magnitude = 0
        cdef double terms = self.clauses.literals.size() + self.groups.members.size() + self.reduced.size()
        self.reduced.assign(self.reduced.size(), 0)
        for clause in range(self.clauses.count):
            self.shift_clause(clause, self.of_clauses[clause])
            total += self.of_clauses[clause]
            for position in range(self.clauses.offsets[clause], self.clauses.offsets[clause + 1]):
                total -= self.of_clauses[clause] * (self.clauses.literals[position] & 1)
                magnitude += self.of_clauses[clause]
        for group in range(self.groups.count):
            self.shift_group(group, self.of_groups[group])
            total -= self.of_groups[group] * self.groups.bounds[group]
            magnitude += self.of_groups[group] * (self.groups.offsets[group + 1] - self.groups.offsets[group])
        for reduced in self.reduced:
            total += min(reduced, 0)
        return total - 8 * DBL_EPSILON * terms * magnitude

    cdef void improve_clause(self, int clause) noexcept:
        """The best values lie between the costs of its two cheapest literals."""
        cdef int position, literal
        cdef double cost, first = INFINITY, second = INFINITY, old = self.of_clauses[clause]
        cdef double weight = self.weights[clause]
        for position in range(self.clauses.offsets[clause], self.clauses.offsets[clause + 1]):
            literal = self.clauses.literals[position]
            cost = old + sign_of(literal) * self.reduced[literal >> 1]
            first, second = min(first, cost), min(second, max(first, cost))
        if second == INFINITY:  # a unit clause loses nothing by giving its variable all of its weight
            first = INFINITY
        self.of_clauses[clause] = (min(max(first, 0), weight) + min(max(second, 0), weight)) / 2
        if self.of_clauses[clause] != old:
            self.shift_clause(clause, self.of_clauses[clause] - old)

    cdef void improve_group(self, int group) noexcept:
        """The best values lie between the gains of the last member that it has room for and the next."""
        cdef int position, size = self.groups.offsets[group + 1] - self.groups.offsets[group]
        cdef int excess = size - self.groups.bounds[group]
        cdef double inside, outside, old = self.of_groups[group]
        if excess <= 0:
            return
        self.gains.clear()
        for position in range(self.groups.offsets[group], self.groups.offsets[group + 1]):
            self.gains.push_back(max(old - self.reduced[self.groups.members[position]], 0))
        nth_element(self.gains.begin(), self.gains.begin() + (excess - 1), self.gains.end())
        inside = outside = self.gains[excess - 1]
        if self.groups.bounds[group]:
            inside = cython.operator.dereference(min_element(self.gains.begin() + excess, self.gains.end()))
        self.of_groups[group] = (inside + outside) / 2
        self.shift_group(group, self.of_groups[group] - old)

    cdef void shift_clause(self, int clause, double amount) noexcept:
        cdef int position, literal
        for position in range(self.clauses.offsets[clause], self.clauses.offsets[clause + 1]):
            literal = self.clauses.literals[position]
            self.reduced[literal >> 1] -= sign_of(literal) * amount

    cdef void shift_group(self, int group, double amount) noexcept:
        cdef int position
        for position in range(self.groups.offsets[group], self.groups.offsets[group + 1]):
            self.reduced[self.groups.members[position]] += amount


cdef inline int sign_of(int literal) noexcept:
    return 1 - 2 * (literal & 1)
