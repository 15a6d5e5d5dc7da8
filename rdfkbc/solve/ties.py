"""Where a formula has more than one best world."""

import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve._components import components, residual
from rdfkbc.solve._partial import Partial
from rdfkbc.solve.formula import Formula
from rdfkbc.solve.maxsat import solve

LARGEST_COMPONENT = 2000  # in variables; beyond it, proving several optima would cost more than finding the first


def ties(formula: Formula, settled: NDArray[np.integer], doubtful: NDArray[np.integer]) -> NDArray[np.int64]:
    """A number for each variable on which best worlds differ, shared within one component; -1 for the others.

    Both arguments list variables that one best world makes true. The `settled` ones are held so, and only the
    components of the `doubtful` ones are searched.
    """
    labels = np.full(formula.variables, -1)
    partial = Partial(formula.with_clauses([settled]))
    partial.propagate_units()
    rest = residual(partial, components(partial))
    sizes = np.diff(rest.components)
    component = np.full(formula.variables, -1)
    component[rest.variables] = np.repeat(np.where(sizes <= LARGEST_COMPONENT, np.arange(len(sizes)), -1), sizes)

    searched = np.isin(np.arange(formula.variables), doubtful - 1) & (component >= 0)
    rest = rest.around(searched[rest.variables])
    first, seen = np.zeros(formula.variables, bool), np.zeros(formula.variables, bool)
    first[rest.variables] = seen[rest.variables] = _least(rest.formula)
    while len(rest.variables):
        # Among the best worlds, one that reuses the fewest variables seen so far, without any that it does not need.
        other = solve(rest.formula, counted=seen[rest.variables]).values
        other = _least(rest.formula.with_clauses([-1 - np.flatnonzero(~other)]))
        if rest.formula.cost(other) != rest.formula.cost(first[rest.variables]):
            break
        differing = rest.variables[other != first[rest.variables]]
        labels[differing] = component[differing]
        is_new = other & ~seen[rest.variables]
        seen[rest.variables] |= other
        rest = rest.around(is_new)
    return labels


def _least(formula: Formula) -> NDArray[np.bool_]:
    return solve(formula, counted=np.ones(formula.variables, bool)).values
