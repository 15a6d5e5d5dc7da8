"""How far from the optimum a world can be, where that is not proved."""

import math

from rdfkbc.solve._dual import Dual
from rdfkbc.solve.deadline import Deadline
from rdfkbc.solve.formula import Formula

SWEEPS = 30  # a fifth of the search's time; ten times as many would gain about 1% of the cost


def lower_bound(formula: Formula, deadline: Deadline) -> int:
    """No world costs less. No clause may be empty, and no weight negative."""
    dual = Dual(formula)
    for _ in range(SWEEPS):
        dual.sweep()
        if deadline.passed():
            break
    return max(math.ceil(dual.bound()), 0)
