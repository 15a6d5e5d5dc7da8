# cython: language_level=3, boundscheck=False, wraparound=False, auto_pickle=False
"""Forward chaining over ground clauses: what follows from some atoms, and what one more atom would run into."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

cdef enum:
    UNREACHED = -2
    STARTED = -1
    # The clauses that each search for a conflict may visit, beyond its share of one pass over all of them.
    LEAST_VISITS = 5000


cdef tuple invert(const int64_t[::1] offsets, const int32_t[::1] entries, int size, bint negative_literals):
    """For each atom, the lists that hold it: as a negative clause literal, or else as a plain number."""
    cdef int64_t[::1] starts = np.zeros(size + 2, np.int64)
    cdef int32_t[::1] holders = np.empty(entries.shape[0], np.int32)
    cdef int64_t position
    cdef int32_t holder, atom
    for position in range(entries.shape[0]):
        atom = -entries[position] - 1 if negative_literals else entries[position]
        if atom >= 0:
            starts[atom + 2] += 1
    for atom in range(size):
        starts[atom + 2] += starts[atom + 1]
    for holder in range(offsets.shape[0] - 1):
        for position in range(offsets[holder], offsets[holder + 1]):
            atom = -entries[position] - 1 if negative_literals else entries[position]
            if atom >= 0:
                holders[starts[atom + 1]] = holder
                starts[atom + 1] += 1
    return starts, holders


cdef class Chase:
    cdef int size
    cdef const int64_t[::1] offsets, use_starts
    cdef const int32_t[::1] literals, uses

    def __init__(self, clauses, int size):
        self.size = size
        self.offsets = clauses.offsets
        self.literals = clauses.literals
        self.use_starts, self.uses = invert(self.offsets, self.literals, size, True)

    def derive(self, usable, first, late):
        cdef const uint8_t[::1] allowed = usable.view(np.uint8)
        cdef const int64_t[::1] spare = np.flatnonzero(late).astype(np.int64)
        supports = np.where(first, STARTED, UNREACHED).astype(np.int32)
        cdef int32_t[::1] support = supports
        cdef int32_t[::1] queue = np.empty(self.size, np.int32)
        cdef int32_t[::1] missing = np.zeros(allowed.shape[0], np.int32)
        cdef int64_t position, taken = 0, done = 0, length = 0
        cdef int32_t clause, atom, head
        for atom in range(self.size):
            if support[atom] == STARTED:
                queue[length] = atom
                length += 1
        for clause in range(allowed.shape[0]):
            for position in range(self.offsets[clause], self.offsets[clause + 1]):
                missing[clause] += self.literals[position] < 0
            head = self.literals[self.offsets[clause]] - 1
            if allowed[clause] and not missing[clause] and support[head] == UNREACHED:
                support[head] = clause
                queue[length] = head
                length += 1
        while done < length or taken < spare.shape[0]:
            if done == length:
                atom = spare[taken]
                taken += 1
                if support[atom] != UNREACHED:
                    continue
                support[atom] = STARTED
                queue[length] = atom
                length += 1
            atom = queue[done]
            done += 1
            for position in range(self.use_starts[atom], self.use_starts[atom + 1]):
                clause = self.uses[position]
                missing[clause] -= 1
                if allowed[clause] and not missing[clause]:
                    head = self.literals[self.offsets[clause]] - 1
                    if support[head] == UNREACHED:
                        support[head] = clause
                        queue[length] = head
                        length += 1
        return supports

    cdef bint violated(self, int32_t clause, const uint8_t[::1] true) noexcept:
        cdef int64_t position
        cdef int32_t literal
        for position in range(self.offsets[clause], self.offsets[clause + 1]):
            literal = self.literals[position]
            if true[abs(literal) - 1] == (literal > 0):
                return False
        return True

    def obstacles(self, world, suspects, const double[::1] costs, const double[::1] priors, groups, room, int real):
        cdef uint8_t[::1] true = world.astype(np.uint8)
        cdef const int64_t[::1] asked = suspects.astype(np.int64)
        cdef int32_t[::1] free = room.astype(np.int32)
        cdef const int64_t[::1] group_starts
        cdef const int32_t[::1] groups_of
        group_starts, groups_of = invert(groups.offsets, groups.members, self.size, False)
        answers = np.full((3, asked.shape[0]), -1, np.int32)
        cdef int32_t[::1] clauses = answers[0], full_groups = answers[1], consequences = answers[2]
        cdef int32_t[::1] trail = np.empty(self.size, np.int32), stands_for = np.empty(self.size, np.int32)
        cdef int32_t[::1] parents = np.empty(self.size, np.int32), concluded_by = np.empty(self.size, np.int32)
        cdef vector[int32_t] steps
        cdef int64_t case, position, done, length, visits, entered, last
        cdef int64_t most_visits = LEAST_VISITS + self.uses.shape[0] // max(asked.shape[0], 1)
        cdef int32_t atom, clause, head
        cdef double worst, infinite = float("inf")

        for case in range(asked.shape[0]):
            trail[0] = stands_for[0] = asked[case]
            true[trail[0]] = 1
            done, length, visits, worst, last = 0, 1, 0, 0.0, 0
            while done < length and worst < infinite:
                atom = trail[done]
                for position in range(group_starts[atom], group_starts[atom + 1]):
                    free[groups_of[position]] -= 1
                    if free[groups_of[position]] < 0:
                        clauses[case], full_groups[case], worst = -1, groups_of[position], infinite
                        consequences[case], last = stands_for[done], done
                for position in range(self.use_starts[atom], self.use_starts[atom + 1]):
                    clause = self.uses[position]
                    visits += 1
                    if worst == infinite or visits > most_visits:
                        break
                    if costs[clause] > worst and self.violated(clause, true):
                        head = self.literals[self.offsets[clause]] - 1
                        if head >= 0 and costs[clause] == infinite:
                            true[head] = 1
                            trail[length], stands_for[length] = head, head if head < real else stands_for[done]
                            parents[length], concluded_by[length] = done, clause
                            if -priors[head] > worst:
                                clauses[case], consequences[case], worst, last = -1, head, -priors[head], length
                            length += 1
                        else:
                            clauses[case], consequences[case], worst, last = clause, -1, costs[clause], done
                done += 1
            while last:
                steps.push_back(case)
                steps.push_back(concluded_by[last])
                last = parents[last]
            for entered in range(length):
                true[trail[entered]] = 0
            for entered in range(done):
                for position in range(group_starts[trail[entered]], group_starts[trail[entered] + 1]):
                    free[groups_of[position]] += 1
        return answers, np.array(steps, np.int32).reshape(-1, 2).T
