"""Marginal probabilities in Markov logic: exact on small components, and sampled on the others."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rdfkbc.progress import Progress, silent
from rdfkbc.solve._closure import Closure
from rdfkbc.solve._components import components, residual
from rdfkbc.solve._enumeration import enumerate_small
from rdfkbc.solve._partial import Partial
from rdfkbc.solve.formula import Formula
from rdfkbc.solve.sampling import Sampler

# A large problem gets the least work for its size, and a small one shares out the spare work.
LEAST_STEPS, SPARE_STEPS = 32, 4_000_000
LEAST_SWEEPS, MOST_SWEEPS, SPARE_WORK = 32, 10_000, 20_000_000


def marginals(
    formula: Formula,
    start: NDArray[np.bool_],
    *,
    entailed: NDArray[np.bool_],
    scale: float,
    seed: int = 0,
    progress: Progress = silent,
) -> NDArray[np.float64]:
    """The probability of each variable, where a world that obeys the hard constraints weighs `exp(-cost / scale)`.

    An `entailed` variable is no free choice: it is true just when the hard clauses that start with it derive it.
    `start` is a good world that obeys the hard constraints, such as `solve` returns.
    """
    formula.validate()
    return Model(formula, start, entailed, scale).probabilities(seed, progress)[: formula.variables]


class Model:
    """A formula reduced to what is uncertain (`open`), and the state of a Markov chain over that."""

    def __init__(
        self,
        formula: Formula,
        start: NDArray[np.bool_],
        entailed: NDArray[np.bool_],
        scale: float,
        about: NDArray[np.integer] | None = None,
    ) -> None:
        """With `about`, only the components that hold the variables at those places are open."""
        if not 0 < scale < np.inf:
            raise ValueError("scale must be positive")
        start = formula.per_variable("start", start, np.bool_)
        entailed = formula.per_variable("entailed", entailed, np.bool_)
        if (formula.violated(start) & formula.hard).any():
            raise ValueError("start violates a hard clause")
        formula, start, entailed = _name_negations(formula, start, entailed)
        horn = _horn_clauses(formula, entailed)
        # Only Horn clauses may fix a variable: any other could make an entailed one true without a derivation.
        partial = Partial(replace(formula, hard=horn))
        if not partial.propagate_units():
            raise ValueError("start violates a group")
        rest = residual(partial, components(partial))
        if about is not None:
            rest = rest.around(np.isin(rest.variables, about))
        self.open = replace(rest, formula=replace(rest.formula, hard=formula.hard[rest.clauses]))
        self._formula, self._fixed, self._horn = formula, partial.true_variables(), rest.formula.hard
        self._entailed, self._world, self._scale = entailed[rest.variables], start[rest.variables], scale

    def probabilities(self, seed: int, progress: Progress) -> NDArray[np.float64]:
        """How likely each variable is true."""
        probabilities = self._fixed.astype(np.float64)
        probabilities[self.open.variables], _ = self._expect(self.open.formula, 0, seed, 1, progress)
        return probabilities

    def violations(self, weights: NDArray[np.int64], seed: int, effort: float) -> NDArray[np.float64]:
        """How likely each of the first clauses, if soft, is violated under these weights. Continues the chain."""
        padded = np.pad(weights, (0, len(self._formula.hard) - len(weights)))
        formula = replace(self.open.formula, weights=padded[self.open.clauses])
        variables, chances = self._expect(formula, len(formula.hard), seed, effort, silent)
        units = np.flatnonzero(np.diff(formula.offsets) == 1)
        literals = formula.literals[formula.offsets[units]]
        chances[units] = np.abs((literals > 0) - variables[np.abs(literals) - 1])
        violations = self._violated.astype(np.float64)
        violations[self.open.clauses] = chances
        return violations[: len(weights)]

    @cached_property
    def _violated(self) -> NDArray[np.bool_]:
        return self._formula.violated(self._fixed)

    def _expect(
        self, formula: Formula, clauses: int, seed: int, effort: float, progress: Progress
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The marginals of the open variables, and of the violation of the first `clauses` that are no units."""
        progress("Enumerating small components")
        world = Closure(formula, self._horn, self._entailed, self._world, self._scale)
        steps = LEAST_STEPS + int(effort * SPARE_STEPS) // (formula.variables + 1)
        exact, variables, violations = enumerate_small(world, self.open.components, steps, clauses)
        if not exact.all():
            size = formula.size * np.mean(~exact)
            sampler = Sampler(world, exact, self._entailed, clauses, seed)
            work = LEAST_SWEEPS * size + SPARE_WORK
            sampler.run(math.ceil(effort * min(MOST_SWEEPS, work / size)), effort * work, progress)
            sampled, violated, self._world = sampler.gibbs.results()
            variables = np.where(exact, variables, sampled)
            if clauses:
                first = formula.literals[formula.offsets[:-1]]
                violations = np.where(exact[np.abs(first) - 1], violations, violated)
        return variables.clip(0, 1), violations


def _heads(formula: Formula, entailed: NDArray[np.bool_]) -> NDArray[np.int32]:
    """The entailed variable that each clause derives, or 0."""
    first = np.append(formula.literals, np.int32(0))[formula.offsets[:-1]].clip(0)
    is_rule = formula.hard & (np.diff(formula.offsets) > 0) & np.append(False, entailed)[first]
    return np.where(is_rule, first, 0)


def _name_negations(
    formula: Formula, start: NDArray[np.bool_], entailed: NDArray[np.bool_]
) -> tuple[Formula, NDArray[np.bool_], NDArray[np.bool_]]:
    """Make every rule Horn, with a new free variable for each negated atom. The worlds are then its stable models."""
    heads = np.repeat(_heads(formula, entailed), np.diff(formula.offsets))
    places = np.flatnonzero((heads > 0) & (formula.literals > 0) & (formula.literals != heads))
    if not len(places):
        return formula, start, entailed
    atoms, which = np.unique(formula.literals[places], return_inverse=True)
    negations = formula.variables + 1 + np.arange(len(atoms))
    literals = formula.literals.copy()
    literals[places] = -negations[which]
    formula = replace(formula, literals=literals).with_clauses([negations, atoms]).with_clauses([-negations, -atoms])
    return formula, np.append(start, ~start[atoms - 1]), np.append(entailed, np.zeros(len(atoms), np.bool_))


def _horn_clauses(formula: Formula, entailed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The hard clauses that forward chaining may use: rules, and those with at most one, free, positive literal."""
    demands = formula.count(np.append(False, entailed)[formula.literals.clip(0)])
    simple = formula.hard & (formula.count(formula.literals > 0) <= 1) & (demands == 0)
    horn: NDArray[np.bool_] = simple | (_heads(formula, entailed) > 0)
    return horn
