"""Optimality proofs by core-guided search (RC2: Ignatiev, Morgado and Marques-Silva, 2019), within a budget."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pysat.examples.rc2 import RC2Stratified
from pysat.formula import WCNF
from pysat.solvers import Solver

from rdfkbc.solve.deadline import Deadline
from rdfkbc.solve.formula import Formula
from rdfkbc.solve.sat import SLICE, encode_groups, world_of

# In propagations: what Python takes to make a call, and to pass one literal.
CALL_COST, LITERAL_COST = 500, 5


def proved_optimum(
    formula: Formula, counted: NDArray[np.bool_], propagations: int, deadline: Deadline
) -> tuple[NDArray[np.bool_] | None, int]:
    """An optimum of a satisfiable formula with something to minimise, or None if the budget runs out; and the lower
    bound on the cost that the cores have proved by then.

    No clause may be empty, and no weight negative.
    """
    wcnf = WCNF()
    unit = int(counted.sum()) + 1  # any cost outweighs the whole tie-break
    for clause, weight, hard in zip(formula.clause_lists(), formula.weights.tolist(), formula.hard, strict=True):
        if hard or weight:
            wcnf.append(clause, None if hard else weight * unit)
    for variable in np.flatnonzero(counted).tolist():
        wcnf.append([-variable - 1], 1)
    for clauses, _ in encode_groups(formula):
        wcnf.extend(clauses)
    with RC2Stratified(wcnf, solver="glucose4", adapt=True, exhaust=True, minz=True) as search:
        search.oracle = _MeteredSolver(search.oracle, propagations, deadline)
        try:
            optimum = world_of(search.compute(), formula.variables)
        except _Spent:
            optimum = None
        return optimum, search.cost // unit


class _Spent(Exception):
    """RC2 has no budget of its own, so this unwinds it."""


class _MeteredSolver:
    """Stands in for RC2's SAT solver, and charges each call to the budget."""

    def __init__(self, solver: Solver, propagations: int, deadline: Deadline) -> None:
        self._solver, self._left, self._deadline = solver, propagations, deadline
        self._spent, self._optional = 0, False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._solver, name)

    def conf_budget(self, budget: int = -1) -> None:
        """RC2 sets a budget around the calls whose answer it can do without."""
        self._optional = budget >= 0

    def solve_limited(self, assumptions: Sequence[int], expect_interrupt: bool) -> bool | None:
        while True:
            self._charge(CALL_COST + LITERAL_COST * len(assumptions))
            self._solver.prop_budget(min(self._left, SLICE // 2 if self._optional else SLICE))
            answer: bool | None = self._solver.solve_limited(assumptions, expect_interrupt=True)
            if answer is not None or self._optional:
                return answer

    def propagate(self, assumptions: Sequence[int], phase_saving: int) -> tuple[bool, list[int]]:
        consistent, implied = self._solver.propagate(assumptions, phase_saving)
        self._charge(CALL_COST + LITERAL_COST * len(implied))
        return consistent, implied

    def _charge(self, overhead: int) -> None:
        spent = self._solver.accum_stats()["propagations"]
        self._left -= overhead + spent - self._spent
        self._spent = spent
        if self._left <= 0 or self._deadline.passed():
            raise _Spent
