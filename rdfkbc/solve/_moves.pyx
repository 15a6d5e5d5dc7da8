# cython: language_level=3, cdivision=True, auto_pickle=False
"""Compound moves between worlds that satisfy every hard constraint.

A move flips one variable, makes the flips that the hard constraints then force, and repairs the soft clauses
greedily, leaving the first variable alone. Single flips stall, because a pattern pays off only together with its
facts, and a rival only once the holder and all that depends on it have gone.
"""

import numpy as np

from libc.stdint cimport INT64_MAX

from rdfkbc.solve._arrays cimport load_flags
from rdfkbc.solve._index cimport literal_of
from rdfkbc.solve._random cimport below

cimport cython

cdef enum:
    SCAN = 16  # members looked at in a group, however large it is
    HUB = 10  # a flip that takes more ticks than this is a hub's
    FORCING = 24  # ticks for what a flip forces, for each tick of the flip itself
    REPAIRING = 32  # ticks for repairs, for each of those


@cython.final
cdef class Mover:
    """A feasible world. The flips of the last move are on `trail`, and `undo(0)` takes them back."""

    def __init__(self, formula, values, counted, typical_weight, seed):
        cdef int clause, position, literal, variable, group
        self.soft = Costs(formula, ~formula.hard, formula.weights, values)
        self.hard = Clauses(formula, formula.hard)
        self.groups = Groups(formula)
        self.typical_weight, self.random = typical_weight, seed
        self.credit = 8 * (len(formula.literals) + formula.variables)
        load_flags(self.counted, counted)
        self.breaks.resize(formula.variables)
        self.places.resize(formula.variables)
        self.visited.resize(formula.variables)
        self.failed.resize(formula.variables)
        self.guards.resize(self.hard.count)
        for clause in range(self.hard.count):
            for position in range(self.hard.offsets[clause], self.hard.offsets[clause + 1]):
                literal = self.hard.literals[position]
                if self.soft.values[literal >> 1] != literal & 1:
                    self.guards[clause].count += 1
                    self.guards[clause].sole ^= literal >> 1
            if self.guards[clause].count == 1:
                self.breaks[self.guards[clause].sole] += 1
        self.filled.resize(self.groups.count)
        self.seats.resize(self.groups.uses.size())
        self.seat_of.resize(self.groups.uses.size())
        for variable in range(formula.variables):
            for position in range(self.groups.starts[variable], self.groups.starts[variable + 1]):
                self.seated.push_back(variable)
                if self.soft.values[variable]:
                    self.reseat(position, True)

    cdef bint move(self, int variable) noexcept:
        """Make the move that starts at `variable`. If that is given up, change nothing and say so."""
        cdef size_t head = 0
        cdef int64_t worth = self.soft.gains[variable], ceiling = INT64_MAX
        cdef int tolerated = HUB
        self.trail.clear()
        if worth == 0 and not self.soft.values[variable] and not degree(self.soft.clauses, variable):
            # An entailed atom, such as a type, is worth only what it makes room for.
            worth = self.potential(variable)
            ceiling, tolerated = self.soft.cost + worth, 0
        elif effort(self, variable) <= HUB:
            # Paying to overturn a hub is left to the hub's own move, or each of its neighbours would try the same.
            ceiling = self.soft.cost
        cdef int64_t share = allowance(self, variable, worth), limit = self.ticks + share
        self.moves += 1
        self.queue.clear()
        self.thawed = 0
        cdef bint feasible = self.force(variable, limit + self.credit, ceiling, tolerated)
        # What cheap moves save up pays for the rare long cascade.
        self.credit += effort(self, variable) - min(self.credit, max(0, self.ticks - limit))
        if not feasible:
            self.undo(0)
        self.limit = self.ticks + REPAIRING * share
        while feasible and head < self.queue.size() and self.ticks < self.limit:
            self.consider(self.queue[head])
            head += 1
        return feasible

    cdef int64_t potential(self, int variable) noexcept:
        """The gains of the nearest flips that would force this one."""
        cdef int position, literal
        cdef size_t head = 0
        cdef int64_t total = 0, limit = self.ticks + REPAIRING * <int64_t> effort(self, variable)
        cdef Guard guard
        self.moves += 1
        self.visited[variable] = self.moves
        self.queue.assign(1, variable)
        while head < self.queue.size() and self.ticks < limit:
            variable = self.queue[head]
            head += 1
            total = min(total + self.soft.gains[variable], INT64_MAX // 4)
            literal = literal_of(variable, not self.soft.values[variable])
            self.ticks += 1 + self.hard.starts[literal + 1] - self.hard.starts[literal]
            for position in range(self.hard.starts[literal], self.hard.starts[literal + 1]):
                guard = self.guards[self.hard.uses[position]]
                if guard.count == 1 and self.soft.gains[guard.sole] >= 0 and self.visited[guard.sole] != self.moves:
                    self.visited[guard.sole] = self.moves
                    self.queue.push_back(guard.sole)
        return total

    cdef void undo(self, size_t mark) noexcept:
        while self.trail.size() > mark:
            self.flip(self.trail.back(), False)
            self.trail.pop_back()

    cdef void flip(self, int variable, bint forward) noexcept:
        """Flip; going forward, also note what must be repaired and what may have become worth flipping."""
        cdef int position, group
        cdef bint value = not self.soft.values[variable]
        cdef int literal = literal_of(variable, value)
        cdef Guard* guard
        self.ticks += effort(self, variable)
        self.trues += self.counted[variable] * (2 * value - 1)
        self.soft.flip(variable, &self.queue if forward else NULL)
        for position in range(self.hard.starts[literal], self.hard.starts[literal + 1]):
            guard = &self.guards[self.hard.uses[position]]
            if guard.count == 0:
                self.breaks[variable] += 1
            elif guard.count == 1:
                self.breaks[guard.sole] -= 1
                if forward and self.soft.gains[guard.sole] >= 0:
                    self.queue.push_back(guard.sole)
            guard.count += 1
            guard.sole ^= variable
        for position in range(self.hard.starts[literal ^ 1], self.hard.starts[(literal ^ 1) + 1]):
            guard = &self.guards[self.hard.uses[position]]
            guard.count -= 1
            guard.sole ^= variable
            if guard.count == 1:
                self.breaks[guard.sole] += 1
            elif guard.count == 0:
                self.breaks[variable] -= 1
                if forward:
                    self.violated.push_back(self.hard.uses[position])
        for position in range(self.groups.starts[variable], self.groups.starts[variable + 1]):
            group = self.groups.uses[position]
            self.ticks += 1
            self.reseat(position, value)
            if forward and self.filled[group] > self.groups.bounds[group]:
                self.violated.push_back(~group)
            elif forward and self.filled[group] == self.groups.bounds[group] - 1 and not value:
                queue_members(self, group, 0)

    cdef void reseat(self, int membership, bint value) noexcept:
        cdef int group = self.groups.uses[membership]
        cdef int end = self.groups.offsets[group] + self.filled[group]
        self.filled[group] += 2 * value - 1
        if value:
            self.seats[end], self.seat_of[membership] = membership, end
        else:
            self.seats[self.seat_of[membership]] = self.seats[end - 1]
            self.seat_of[self.seats[end - 1]] = self.seat_of[membership]

    cdef bint force(self, int variable, int64_t limit, int64_t ceiling, int tolerated) noexcept:
        """Flip, then mend each broken hard constraint with its cheapest flip.

        Gives up at a dead end, at `limit` ticks, and above a cost of `ceiling` once a flip has taken more effort
        than `tolerated`. The caller must then undo.
        """
        cdef int broken, greatest = 0
        self.violated.clear()
        while variable >= 0 and self.ticks + effort(self, variable) < limit:
            self.places[variable] = self.trail.size()
            self.trail.push_back(variable)
            self.flip(variable, True)
            greatest = max(greatest, effort(self, variable))
            if greatest > tolerated and self.soft.cost > ceiling:
                return False
            while not self.violated.empty() and mended(self, self.violated.back()):
                self.violated.pop_back()
            if self.violated.empty():
                return True
            broken = self.violated.back()
            variable = self.cheapest_literal(broken, -1) if broken >= 0 else self.cheapest_member(~broken)
        return False

    cdef int cheapest_literal(self, int clause, int excluded) noexcept:
        cdef int step, best = -1, first = self.hard.offsets[clause], size = self.hard.offsets[clause + 1] - first
        cdef int place = below(&self.random, size) if size > 2 else 0
        self.ticks += size
        for step in range(size):
            place = place + 1 if place + 1 < size else 0
            if self.hard.literals[first + place] >> 1 != excluded:
                best = cheaper(self, best, self.hard.literals[first + place] >> 1)
        return best

    cdef int cheapest_member(self, int group) noexcept:
        cdef int step, best = -1, size = self.filled[group]
        cdef int start = below(&self.random, size)
        self.ticks += min(size, SCAN)
        for step in range(min(size, SCAN)):
            best = cheaper(self, best, self.seated[self.seats[self.groups.offsets[group] + (start + step) % size]])
        return best

    cdef void consider(self, int variable) noexcept:
        """Flip a variable whose prospects have improved, or else one that it stands in the way of."""
        cdef int position, other, literal = literal_of(variable, not self.soft.values[variable])
        cdef int64_t gain = self.soft.gains[variable]
        cdef Guard guard
        cdef bint idle
        self.ticks += 1
        if variable == self.trail[0]:
            return
        # An atom that is true for no reason, or only for its mirror image, blocks rivals for nothing.
        idle = gain == 0 and self.counted[variable] and self.soft.values[variable] and self.breaks[variable] <= 1
        if gain > 0 or idle:
            self.attempt(variable)
            return
        if (self.soft.values[variable] and self.breaks[variable]) or self.ticks + effort(self, variable) > self.limit:
            return
        self.ticks += self.hard.starts[literal + 1] - self.hard.starts[literal]
        for position in range(self.hard.starts[literal], self.hard.starts[literal + 1]):
            guard = self.guards[self.hard.uses[position]]
            if guard.count != 1:
                continue
            if self.soft.gains[guard.sole] + gain > 0:
                self.queue.push_back(guard.sole)
            elif gain == 0 == self.soft.gains[guard.sole] and self.visited[guard.sole] != self.moves:
                self.visited[guard.sole] = self.moves  # an entailed atom has no weight, but its premises may
                self.queue.push_back(guard.sole)
        if self.soft.values[variable]:
            for position in range(self.groups.starts[variable], self.groups.starts[variable + 1]):
                queue_members(self, self.groups.uses[position], 1 - gain)

    cdef void attempt(self, int variable) noexcept:
        """Flip, with all that this forces, if the world gets better."""
        cdef size_t mark = self.trail.size(), queued = self.queue.size()
        cdef int64_t cost = self.soft.cost
        cdef int trues = self.trues
        self.thawed = mark
        if self.failed[variable] == self.moves or not self.promising(variable):
            return
        cdef int64_t limit = self.ticks + allowance(self, variable, self.soft.gains[variable])
        cdef bint feasible = self.force(variable, limit, cost, 0)
        if not feasible or self.soft.cost > cost or (self.soft.cost == cost and self.trues >= trues):
            self.undo(mark)
            self.queue.resize(queued)
            self.failed[variable] = self.moves

    cdef bint promising(self, int variable) noexcept:
        """Whether the gain covers the dearest of the flips that are directly forced."""
        cdef int position, group, other, literal = literal_of(variable, self.soft.values[variable])
        cdef int64_t gain = self.soft.gains[variable]
        if self.breaks[variable]:
            for position in range(self.hard.starts[literal], self.hard.starts[literal + 1]):
                self.ticks += 1
                if self.guards[self.hard.uses[position]].count == 1:
                    other = self.cheapest_literal(self.hard.uses[position], variable)
                    if other < 0 or gain + self.soft.gains[other] < 0:
                        return False
        if not self.soft.values[variable]:
            for position in range(self.groups.starts[variable], self.groups.starts[variable + 1]):
                group = self.groups.uses[position]
                if self.filled[group] == self.groups.bounds[group]:
                    other = self.cheapest_member(group)
                    if other < 0 or gain + self.soft.gains[other] < 0:
                        return False
        return True


cdef inline int64_t allowance(Mover mover, int variable, int64_t gain) noexcept:
    """The ticks for what a flip forces. So a hub changes only in its own move, or for a gain that could pay for it."""
    return FORCING * (effort(mover, variable) + <int64_t> min(max(gain, 0) / mover.typical_weight, 1e12))


cdef inline bint frozen(Mover mover, int variable) noexcept:
    cdef size_t place = mover.places[variable]
    return (place == 0 or place >= mover.thawed) and place < mover.trail.size() and mover.trail[place] == variable


cdef inline bint mended(Mover mover, int constraint) noexcept:
    if constraint >= 0:
        return mover.guards[constraint].count > 0
    return mover.filled[~constraint] <= mover.groups.bounds[~constraint]


cdef inline int cheaper(Mover mover, int best, int variable) noexcept:
    """The better one to flip: by gain, and then by the hard clauses that it breaks."""
    if frozen(mover, variable):
        return best
    if best < 0:
        return variable
    if mover.soft.gains[variable] != mover.soft.gains[best]:
        return variable if mover.soft.gains[variable] > mover.soft.gains[best] else best
    return variable if mover.breaks[variable] < mover.breaks[best] else best


cdef void queue_members(Mover mover, int group, int64_t least_gain) noexcept:
    """Queue the false members that would gain at least this much."""
    cdef int step, member, first = mover.groups.offsets[group], size = mover.groups.offsets[group + 1] - first
    cdef int start = below(&mover.random, size - SCAN + 1) if size > SCAN else 0
    mover.ticks += min(size, SCAN)
    for step in range(min(size, SCAN)):
        member = mover.groups.members[first + start + step]
        if not mover.soft.values[member] and mover.soft.gains[member] >= least_gain:
            mover.queue.push_back(member)
