"""Weight learning in Markov logic, by gradient ascent on the likelihood of what is observed.

The gradient of a weight is how much its clauses are violated when nothing is known, less how much given the
observations. Resilient propagation (Riedmiller and Braun, 1993) follows only the gradient's sign, so it needs no
learning rate, whether a rule has ten groundings or a million.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve.formula import MAX_TOTAL_WEIGHT, Formula
from rdfkbc.solve.markov import Model
from rdfkbc.solve.maxsat import solve

PRIOR_DEVIATION = 2.0  # in log-odds
RESOLUTION = 10_000  # integer weight units for each unit of log-odds, at least
ITERATIONS, EFFORT = 60, 0.03
FIRST_STEP, LARGEST_STEP, TOLERANCE = 0.3, 1.0, 0.002


def learn_weights(
    formula: Formula,
    features: NDArray[np.int32],
    factors: NDArray[np.float64],
    initial: NDArray[np.float64],
    observed: NDArray[np.int8],
    *,
    entailed: NDArray[np.bool_],
    scale: float,
    seed: int = 0,
) -> NDArray[np.float64]:
    """The most probable weights, in log-odds, under a Gaussian prior around `initial`.

    A soft clause `c` with `features[c] = k >= 0` weighs `weights[k] * factors[c]`; with -1 it keeps its weight.
    `observed` is 1 for true, -1 for false and 0 for unknown; what the hard constraints forbid is ignored.
    """
    likelihood = Likelihood(formula, features, factors, initial, observed, entailed=entailed, scale=scale, seed=seed)
    weights = np.array(initial, np.float64)
    steps, previous = np.full(len(weights), FIRST_STEP), np.zeros(len(weights))
    for iteration in range(ITERATIONS):
        gradient = likelihood.gradient(weights, seed + iteration) - (weights - initial) / PRIOR_DEVIATION**2
        direction = np.sign(gradient.round(9))
        turn = direction * previous
        steps = np.minimum(steps * np.select([turn > 0, turn < 0], [1.2, 0.5], 1), LARGEST_STEP)
        previous = np.where(turn < 0, 0, direction)
        weights += previous * steps
        if (steps[direction != 0] < TOLERANCE).all():
            break
    return weights


class Likelihood:
    """The log-likelihood of the observations, as a function of the weights. Takes the arguments of `learn_weights`."""

    def __init__(
        self,
        formula: Formula,
        features: NDArray[np.int32],
        factors: NDArray[np.float64],
        initial: NDArray[np.float64],
        observed: NDArray[np.int8],
        *,
        entailed: NDArray[np.bool_],
        scale: float,
        seed: int,
    ) -> None:
        formula.validate()
        observed = formula.per_variable("observed", observed, np.int8)
        if features.shape != formula.hard.shape or factors.shape != features.shape:
            raise ValueError("features and factors need one value for each clause")
        if (
            features.max(initial=-1) >= len(initial)
            or not np.isfinite(np.append(factors[features >= 0], initial)).all()
        ):
            raise ValueError("each feature needs a finite initial weight, and finite factors")
        self._learned = np.flatnonzero((features >= 0) & ~formula.hard)
        self._features, self._factors = features[self._learned], factors[self._learned]
        refinement = math.ceil(RESOLUTION / scale)
        if np.abs(formula.weights.astype(np.float64)).sum() * refinement > MAX_TOTAL_WEIGHT / 2:
            refinement = 1
        self._fixed, self._scale = formula.weights * refinement, scale * refinement
        formula = replace(formula, weights=self._clause_weights(initial))

        # A component without observations adds nothing to the gradient, but would add work and noise.
        start = solve(formula, seed=seed, counted=entailed).values
        self._free = Model(formula, start, entailed, self._scale, about=np.flatnonzero(observed))
        # Each observation follows from one more true variable, since a unit clause would count as a derivation.
        literals, true = _possible_observations(formula, observed, seed), formula.variables + 1
        given = formula.with_clauses([[true]]).with_clauses([np.full(len(literals), -true), literals])
        entailed = np.append(entailed, False)
        start = solve(given, seed=seed, counted=entailed).values
        about = self._free.open.variables
        self._given = Model(given, start, entailed, self._scale, about=about[about < formula.variables])

    def gradient(self, weights: NDArray[np.float64], seed: int) -> NDArray[np.float64]:
        clause_weights = self._clause_weights(weights)
        free, given = (model.violations(clause_weights, seed, EFFORT) for model in (self._free, self._given))
        terms = self._factors * (free - given)[self._learned]
        return np.bincount(self._features, terms, len(weights)).astype(np.float64)

    def _clause_weights(self, weights: NDArray[np.float64]) -> NDArray[np.int64]:
        clause_weights = self._fixed.copy()
        clause_weights[self._learned] = np.rint(weights[self._features] * self._factors * self._scale)
        return clause_weights


def _possible_observations(formula: Formula, observed: NDArray[np.int8], seed: int) -> NDArray[np.intp]:
    """As many of the observations as the hard constraints allow together, as clause literals."""
    variables = np.flatnonzero(observed)
    literals = (variables + 1) * np.sign(observed[variables])
    world = solve(formula.select(formula.hard).with_clauses([literals], 1), seed=seed).values
    possible: NDArray[np.intp] = literals[world[variables] == (literals > 0)]
    return possible
