"""A second opinion on local search, which cannot afford many moves where each one entails a great deal."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve._partial import Partial
from rdfkbc.solve.formula import Residual


def or_greedy(problem: Residual, world: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The world, but in each component where that costs less, the one that grants the heaviest unit clauses first."""
    formula = problem.formula
    units = np.flatnonzero((np.diff(formula.offsets) == 1) & ~formula.hard & (formula.weights > 0))
    wishes = formula.literals[formula.offsets[units[np.argsort(-formula.weights[units], kind="stable")]]]
    # `complete` makes variables false in their order if it can, so each wish gets an early one that excuses it.
    shift = len(wishes)
    shifted = replace(
        formula,
        variables=formula.variables + shift,
        literals=formula.literals + np.sign(formula.literals) * shift,
        group_members=formula.group_members + shift,
    )
    partial = Partial(shifted.with_clauses([np.arange(1, shift + 1), wishes + np.sign(wishes) * shift]))
    if not (partial.propagate_units() and partial.complete()):
        return world
    greedy = partial.true_variables()[shift:]
    component = np.repeat(np.arange(len(problem.components) - 1), np.diff(problem.components))
    gains = np.zeros(len(problem.components) - 1, np.int64)
    saved = formula.weights * (formula.violated(world).astype(np.int8) - formula.violated(greedy))
    changed = np.flatnonzero(saved)
    np.add.at(gains, component[np.abs(formula.literals[formula.offsets[changed]]) - 1], saved[changed])
    return np.where(gains[component] > 0, greedy, world)
