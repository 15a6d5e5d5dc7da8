# cython: language_level=3, cdivision=True, auto_pickle=False
"""Resample a block of free variables at once, to cross what traps single flips.

The block is retracted, one random member (the anchor) is made true, and the rest regrow in random order, each by its
odds given those before it. The Metropolis-Hastings test compares the products of the normalisers along the new and
the old growth (configurational-bias Monte Carlo: Siepmann and Frenkel, 1992). The old growth starts from an anchor of
its own, or every strong rival ahead of the holder would count against leaving it. One move can flip a symmetric
pair, swap rivals, or change a type together with all its facts.
"""

from libc.math cimport INFINITY, exp, fabs, log
from libc.stdint cimport int64_t

from rdfkbc.solve._random cimport below, uniform

cimport cython

cdef enum:
    NONE = -1  # the anchor of the world in which nothing of the block is chosen


@cython.final
cdef class Regrowth:
    def __init__(self, Closure world, seed):
        self.world, self.random = world, seed

    cdef void add(self, int variable) noexcept:
        """Put a variable at a random place in the block."""
        cdef int place = below(&self.random, self.block.size() + 1)
        self.block.push_back(variable)
        self.block[self.block.size() - 1] = self.block[place]
        self.block[place] = variable

    cdef void resample(self, const vector[int]& anchors, const vector[int]& old_anchors, int required) noexcept:
        """Propose a world with one of `anchors` true, from which the way back has one of `old_anchors` true.

        The variable `required` must be true in the new world. If that is NONE, an empty block may be proposed too.
        """
        cdef int64_t broken = self.world.checks.cost
        cdef int variable, old_anchor, place = below(&self.random, anchors.size() + (required == NONE))
        cdef int anchor = anchors[place] if place < <int> anchors.size() else NONE
        cdef double odds = log(<double> anchors.size() / old_anchors.size()) if required != NONE else 0
        self.old.clear()
        for variable in self.block:
            self.old.push_back(self.world.soft.values[variable])
        self.new.resize(self.block.size())
        self.held.clear()
        for place in range(<int> old_anchors.size()):
            if self.world.soft.values[old_anchors[place]]:
                self.held.push_back(old_anchors[place])
        self.world.retract(self.block.data(), self.block.size())
        cdef size_t base = self.world.trail.size()

        # Variables that the rest of the world forces are no anchors.
        cdef int forced = self.true_among(anchors), choices = 0
        for variable in self.held:
            if not self.world.soft.values[variable]:
                self.held[choices] = variable
                choices += 1
        old_anchor = self.held[below(&self.random, choices)] if choices else NONE
        odds += self.grow(anchor, self.new, True)
        if odds == -INFINITY or self.world.checks.cost > broken:
            self.world.undo(0)
        elif required != NONE and (old_anchor == NONE or not self.world.soft.values[required]):
            self.world.undo(0)
        elif self.world.checks.cost == broken and self.new != self.old:
            odds += log(<double> max(choices, 1) / max(self.true_among(anchors) - forced, 1))
            self.world.undo(base)
            odds -= self.grow(old_anchor, self.old, False)
            if odds >= 0 or log(uniform(&self.random)) < odds:
                self.world.undo(base)
                self.grow(anchor, self.new, False)
        self.world.trail.clear()

    cdef double grow(self, int anchor, vector[uint8_t]& choices, bint sample) noexcept:
        """Decide the block, by drawing `choices` or by replaying them. Returns the logarithm of the growth's weight."""
        cdef size_t step, mark
        cdef int variable
        cdef int64_t cost = self.world.soft.cost
        cdef double odds, ratio, total
        for variable in self.block:
            self.world.derivable[variable] = True
        cdef bint growing = anchor != NONE and not self.world.soft.values[anchor] and self.world.choose(anchor, -1)
        total = (cost - self.world.soft.cost) / self.world.scale if growing or anchor == NONE else -INFINITY
        for step in range(self.block.size()):
            variable = self.block[step]
            if growing and not self.world.soft.values[variable]:
                mark, cost = self.world.trail.size(), self.world.soft.cost
                if self.world.choose(variable, -1):
                    odds = (cost - self.world.soft.cost) / self.world.scale
                    ratio = exp(-fabs(odds))
                    total += max(odds, 0) + log(1 + ratio)
                    if sample:
                        choices[step] = uniform(&self.random) * (1 + ratio) < (1 if odds > 0 else ratio)
                else:
                    choices[step] = False
                if not choices[step]:
                    self.world.undo(mark)
            choices[step] = self.world.soft.values[variable]
            self.world.derivable[variable] = False
        return total

    cdef int true_among(self, const vector[int]& variables) noexcept:
        cdef int place, count = 0
        for place in range(<int> variables.size()):
            count += self.world.soft.values[variables[place]]
        return count
