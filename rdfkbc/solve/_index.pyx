# cython: language_level=3, cdivision=True, auto_pickle=False
"""Clauses and groups with their occurrence lists.

In every kernel variables count from 0, and variable v has the literals 2v (positive) and 2v + 1.
"""

from libc.stdint cimport uint8_t

from rdfkbc.solve._arrays cimport load_flags, load_ints

cimport cython


@cython.final
cdef class Clauses:
    """The chosen clauses of a formula, less tautologies and repeated literals."""

    def __init__(self, formula, chosen):
        cdef vector[uint8_t] wanted
        cdef vector[int] offsets, last_seen
        cdef int clause, position, literal, end = 0
        cdef bint tautology
        load_flags(wanted, chosen)
        load_ints(offsets, formula.offsets)
        load_ints(self.literals, formula.literals)
        last_seen.assign(2 * formula.variables, -1)
        self.offsets.push_back(0)
        for clause in range(<int> wanted.size()):
            if not wanted[clause]:
                continue
            tautology = False
            for position in range(offsets[clause], offsets[clause + 1]):
                literal = self.literals[position]
                literal = literal_of(abs(literal) - 1, literal > 0)
                tautology |= last_seen[literal ^ 1] == clause
                if last_seen[literal] != clause:
                    last_seen[literal] = clause
                    self.literals[end] = literal
                    end += 1
            if tautology:
                end = self.offsets.back()
            else:
                self.source.push_back(clause)
                self.offsets.push_back(end)
        self.literals.resize(end)
        self.literals.shrink_to_fit()
        self.count = self.source.size()
        invert(self.offsets, self.literals, last_seen.size(), self.starts, self.uses)


@cython.final
cdef class Groups:
    """The groups of a formula, less repeated members."""

    def __init__(self, formula):
        cdef vector[int] offsets, members, last_seen
        cdef int group, position, member
        load_ints(offsets, formula.group_offsets)
        load_ints(members, formula.group_members)
        load_ints(self.bounds, formula.group_bounds)
        last_seen.assign(<size_t> formula.variables, -1)
        self.count = self.bounds.size()
        self.offsets.push_back(0)
        for group in range(self.count):
            for position in range(offsets[group], offsets[group + 1]):
                member = members[position] - 1
                if last_seen[member] != group:
                    last_seen[member] = group
                    self.members.push_back(member)
            self.offsets.push_back(self.members.size())
        invert(self.offsets, self.members, last_seen.size(), self.starts, self.uses)


cdef int invert(vector[int]& offsets, vector[int]& items, int kinds, vector[int]& starts, vector[int]& uses) except -1:
    """List for each item the rows that hold it, in order."""
    cdef int item, row, position
    starts.assign(kinds + 1, 0)
    uses.resize(items.size())
    for item in items:
        starts[item] += 1
    for item in range(kinds):
        starts[item + 1] += starts[item]
    for row in range(<int> offsets.size() - 2, -1, -1):
        for position in range(offsets[row], offsets[row + 1]):
            item = items[position]
            starts[item] -= 1
            uses[starts[item]] = row
    return 0
