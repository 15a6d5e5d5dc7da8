# cython: language_level=3, cdivision=True, auto_pickle=False
"""A world that stays closed under its Horn clauses as free variables are chosen and retracted.

Retraction deletes and rederives (Gupta, Mumick and Subrahmanian, 1993). It follows only the clause that derived
each variable, so a type with thousands of supporters is rarely disturbed, and cycles never support themselves.
The other hard clauses are `checks`: their cost is how many are broken.
"""

import numpy as np

from rdfkbc.solve._arrays cimport load_flags
from rdfkbc.solve._index cimport degree

cimport cython

# A variable's traits spare its flips the look-ups, mostly cache misses, that would find nothing.
cdef enum:
    WEIGHTED = 1
    CHECKED = 2
    GROUPED = 4


@cython.final
cdef class Closure:
    """Starts from the free variables of `start`, which must satisfy the Horn clauses and the groups."""

    def __init__(self, formula, horn, entailed, start, scale):
        cdef vector[uint8_t] chosen
        cdef int variable
        nothing = np.zeros(formula.variables, bool)
        checks = formula.hard & ~horn
        self.soft = Costs(formula, ~formula.hard, formula.weights, nothing)
        self.checks = Costs(formula, checks, checks.astype(np.int64), nothing)
        self.has_checks = checks.any()
        self.horn = Clauses(formula, horn)
        self.groups = Groups(formula)
        self.room = self.groups.bounds
        self.scale = scale
        self.index_uses()
        self.traits.resize(formula.variables)
        for variable in range(formula.variables):
            self.traits[variable] = (
                WEIGHTED * (self.soft.gains[variable] != 0 or degree(self.soft.clauses, variable) > 0)
                | CHECKED * (self.checks.gains[variable] != 0 or degree(self.checks.clauses, variable) > 0)
                | GROUPED * (self.groups.starts[variable] < self.groups.starts[variable + 1])
            )
        self.reasons.assign(<size_t> formula.variables, -1)
        load_flags(chosen, start & ~entailed)
        load_flags(self.entailed, entailed)
        self.derivable.assign(<size_t> formula.variables, 1)
        for variable in range(formula.variables):
            self.trail.clear()
            if not self.soft.values[variable] and (chosen[variable] or self.derivation(variable) >= 0):
                if not self.choose(variable, self.derivation(variable)):
                    self.undo(0)
        self.trail.clear()
        self.derivable = self.entailed

    cdef int index_uses(self) except -1:
        cdef int literal, position, place, other
        cdef Use use
        self.uses.reserve(self.horn.uses.size())
        for literal in range(<int> self.horn.starts.size() - 1):
            for position in range(self.horn.starts[literal], self.horn.starts[literal + 1]):
                use = Use(self.horn.uses[position], -1, -1, False)
                for place in range(self.horn.offsets[use.clause], self.horn.offsets[use.clause + 1]):
                    other = self.horn.literals[place]
                    if not other & 1:
                        use.head = other >> 1
                    elif other != literal and use.premise < 0:
                        use.premise = other >> 1
                    elif other != literal:
                        use.longer = True
                self.uses.push_back(use)
        return 0

    cdef void flip(self, int variable) noexcept:
        """Flip one variable, with no consequences and no record."""
        cdef int position, traits = self.traits[variable]
        if traits & WEIGHTED:
            self.soft.flip(variable, NULL)
        else:
            self.soft.values[variable] ^= 1
        if traits & CHECKED:
            self.checks.flip(variable, NULL)
        if traits & GROUPED:
            for position in range(self.groups.starts[variable], self.groups.starts[variable + 1]):
                self.room[self.groups.uses[position]] += 1 - 2 * self.soft.values[variable]

    cdef void change(self, int variable, int reason) noexcept:
        self.trail.push_back(Change(variable, self.reasons[variable]))
        self.reasons[variable] = reason
        self.flip(variable)

    cdef void undo(self, size_t mark) noexcept:
        while self.trail.size() > mark:
            self.flip(self.trail.back().variable)
            self.reasons[self.trail.back().variable] = self.trail.back().reason
            self.trail.pop_back()

    cdef int derivation(self, int variable) noexcept:
        """A clause with this head whose body holds, or -1."""
        cdef int position
        for position in range(self.horn.starts[2 * variable], self.horn.starts[2 * variable + 1]):
            if fires(self, &self.uses[position], -1):
                return self.uses[position].clause
        return -1

    cdef bint is_blocked(self, int variable) noexcept:
        """Whether making a false variable true would at once break a constraint that no derivation can mend."""
        cdef int position, head
        if self.traits[variable] & GROUPED:
            for position in range(self.groups.starts[variable], self.groups.starts[variable + 1]):
                if self.room[self.groups.uses[position]] <= 0:
                    return True
        for position in range(self.horn.starts[2 * variable + 1], self.horn.starts[2 * variable + 2]):
            head = self.uses[position].head
            if head < 0 or not (self.derivable[head] or self.soft.values[head]):
                if fires(self, &self.uses[position], variable):
                    return True
        return False

    cdef bint choose(self, int variable, int reason) noexcept:
        """Make a false variable true, with all that follows. If that is impossible, the caller must undo."""
        cdef int position, clause, head
        cdef size_t step = self.trail.size()
        if self.is_blocked(variable):
            return False
        self.change(variable, reason)
        while step < self.trail.size():
            variable = self.trail[step].variable
            step += 1
            for position in range(self.horn.starts[2 * variable + 1], self.horn.starts[2 * variable + 2]):
                clause, head = self.uses[position].clause, self.uses[position].head
                if head >= 0 and not self.soft.values[head] and fires(self, &self.uses[position], -1):
                    if self.is_blocked(head):
                        return False
                    self.change(head, clause)
        return True

    cdef void retract(self, const int* variables, int count) noexcept:
        """Go to the least world in which the other free variables keep their values. These become undecided."""
        cdef int position, clause, head, variable
        cdef size_t first = self.trail.size(), step = first
        for position in range(count):
            self.derivable[variables[position]] = True
            if self.soft.values[variables[position]]:
                self.change(variables[position], -1)
        while step < self.trail.size():
            variable = self.trail[step].variable
            step += 1
            for position in range(self.horn.starts[2 * variable + 1], self.horn.starts[2 * variable + 2]):
                clause, head = self.uses[position].clause, self.uses[position].head
                if head >= 0 and self.entailed[head] and self.reasons[head] == clause:
                    self.change(head, -1)
        for step in range(first, self.trail.size()):
            variable = self.trail[step].variable
            if not self.soft.values[variable]:
                clause = self.derivation(variable)
                if clause >= 0:
                    self.choose(variable, clause)


cdef inline bint fires(Closure world, Use* use, int assumed) noexcept:
    """Whether the body holds, taking the variable `assumed` to be true."""
    cdef int position, literal
    if use.premise >= 0 and not world.soft.values[use.premise]:
        return False
    if not use.longer:
        return True
    for position in range(world.horn.offsets[use.clause], world.horn.offsets[use.clause + 1]):
        literal = world.horn.literals[position]
        if literal & 1 and not world.soft.values[literal >> 1] and literal >> 1 != assumed:
            return False
    return True
