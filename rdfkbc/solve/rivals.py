"""Exact optima for components that are large only because a group has many members, and so have few worlds."""

import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve._closure import Closure
from rdfkbc.solve._enumeration import optimise_small
from rdfkbc.solve.formula import Residual

LARGE_GROUP = 8
STEPS_PER_VARIABLE = 64


def settle_rivals(problem: Residual, counted: NDArray[np.bool_], world: NDArray[np.bool_]) -> Residual:
    """Write those optima into `world`, and return the other components. Both arrays are about the whole formula."""
    formula = problem.formula
    if np.diff(formula.group_offsets).max(initial=0) < LARGE_GROUP:
        return problem
    horn = formula.hard & (formula.count(formula.literals > 0) <= 1)
    # A variable that is only in Horn clauses is best left false until they derive it.
    entailed = np.ones(formula.variables, np.bool_)
    entailed[np.abs(formula.literals[np.repeat(~horn, np.diff(formula.offsets))]) - 1] = False
    closure = Closure(formula, horn, entailed, np.zeros_like(entailed), 1)
    done, values = optimise_small(closure, problem.components, STEPS_PER_VARIABLE, counted[problem.variables])
    world[problem.variables[done]] = values[done]
    return problem.around(~done) if done.any() else problem
