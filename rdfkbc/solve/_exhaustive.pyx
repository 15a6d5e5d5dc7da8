# cython: language_level=3, cdivision=True, auto_pickle=False
"""Branch and bound on small components, for the least cost and then the fewest counted true variables."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT64_MAX, int64_t
from libcpp.vector cimport vector

from rdfkbc.solve._arrays cimport load_ints
from rdfkbc.solve._index cimport degree
from rdfkbc.solve._partial cimport UNSET, Partial

cimport cython

cdef enum:
    LARGEST = 64  # variables
    TICKS_PER_USE = 48  # what each occurrence of a variable adds to the budget
    SPARE_TICKS = 1_000_000  # shared by the components that need more


def solve_small(Partial partial, variables, offsets):
    """Assign an optimum to every component that can be searched within the budget. Weights must not be negative."""
    cdef Search search = Search()
    cdef vector[int] bounds
    cdef int component
    search.partial, search.limit = partial, partial.ticks + SPARE_TICKS
    load_ints(search.order, variables)
    load_ints(bounds, offsets)
    for component in range(<int> bounds.size() - 1):
        if bounds[component + 1] - bounds[component] <= LARGEST:
            search.solve(bounds[component], bounds[component + 1])
        PyErr_CheckSignals()


@cython.final
cdef class Search:
    cdef Partial partial
    cdef vector[int] order, best
    cdef size_t root
    cdef int end, best_trues
    cdef int64_t best_cost, limit

    cdef void solve(self, int first, int end) noexcept:
        cdef int position, literal
        self.limit = min(max(self.limit, self.partial.ticks), self.partial.ticks + SPARE_TICKS)
        for position in range(first, end):
            self.limit += TICKS_PER_USE * (2 + degree(self.partial.clauses, self.order[position]))
        self.root, self.end, self.best_cost = self.partial.trail.size(), end, INT64_MAX
        self.best.clear()
        if self.branch(first):
            for literal in self.best:
                self.partial.decide(literal)

    cdef bint branch(self, int position) noexcept:
        """Search below the current assignment. False if the budget ran out."""
        cdef size_t step, mark = self.partial.trail.size()
        cdef int variable, literal
        cdef bint finished
        if self.partial.cost > self.best_cost:
            return True
        if self.partial.cost == self.best_cost and self.partial.trues >= self.best_trues:
            return True
        while position < self.end and self.partial.values[self.order[position]] != UNSET:
            position += 1
        if position == self.end:
            self.best_cost, self.best_trues = self.partial.cost, self.partial.trues
            self.best.clear()
            for step in range(self.root, mark):
                self.best.push_back(self.partial.trail[step])
            return True
        if self.partial.ticks > self.limit:
            return False
        variable = self.order[position]
        literal = 2 * variable
        literal += self.partial.unit_weight(literal) <= self.partial.unit_weight(literal + 1)  # the likelier first
        for _ in range(2):
            finished = not self.partial.decide(literal) or self.branch(position + 1)
            self.partial.undo(mark)
            if not finished:
                return False
            literal ^= 1
        return True
