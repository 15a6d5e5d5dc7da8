"""One logistic regression over all signals. It starts from default weights, which examples move as far as they justify.

Each signal has two default weights: for a property without examples, and for one with many. A property has a mixture
of the two. `benchmarks/quality/fit_weights.py` fits them.

The examples then give a maximum a posteriori correction under a Gaussian prior, and boosted trees add how the signals
interact. Their inputs are held out and their loss is the log loss, so this fit is also the calibration.
"""

from collections.abc import Callable, Mapping
from itertools import starmap
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from rdfkbc.score.arrays import Bools, Column, Floats, Ints, sigmoid
from rdfkbc.score.supervision.targets import Targets
from rdfkbc.score.trees import BoostedTrees

# The prior's precisions. That of the weights is for standardised signals.
_L2_WEIGHTS, _L2_PROPERTY, _L2_BIAS, _L2_COVERAGE = 25, 3, 15, 0.3
_LEAST_SPREAD = 0.1
_BATCH = 20_000
_USUAL_COVERAGE = 1.0
"""Log-odds that a true statement is marked, outside complete regions."""
_TREE_SHARE, _TREES_TRUSTED_AT = 0.6, 200
"""The trees' greatest share in the log-odds, and the weight of positive examples at which they have half of it."""


class Inputs(NamedTuple):
    """A row for each statement."""

    log_odds: Floats
    """By the default weights, without other extractors."""
    signals: Mapping[str, Column]
    property: Ints
    claimed: Floats
    """What other extractors add to the log-odds by default."""
    remainder: Floats
    """The share that they leave to the signals."""
    extractors: Floats
    """The columns by which their shares and biases are corrected."""

    def take(self, rows: Ints | slice) -> "Inputs":
        signals = {name: each[rows] for name, each in self.signals.items()}
        return Inputs._make(signals if isinstance(each, Mapping) else each[rows] for each in self)

    def in_batches(self, answer: Callable[["Inputs"], Floats]) -> Floats:
        """A matrix of all the signals of a large corpus would take more memory than the corpus."""
        starts = range(0, max(len(self.log_odds), 1), _BATCH)
        return np.concatenate([answer(self.take(slice(start, start + _BATCH))) for start in starts])


def scaled(columns: Mapping[str, Column]) -> Floats:
    return np.column_stack(list(starmap(_scaled, columns.items())))


def _scaled(name: str, column: Column) -> Floats:
    """Counts and margins have long tails, which are drawn in."""
    return column.astype(float) if name == "score" else np.arcsinh(column, dtype=float)


def default_log_odds(columns: Mapping[str, Column], supervised: Floats, weights: Mapping[str, list[float]]) -> Floats:
    without, with_many = np.zeros((2, len(supervised)))
    for name, column in columns.items():
        if name in weights:
            without += weights[name][0] * (values := _scaled(name, column))
            with_many += weights[name][1] * values
    return np.asarray(without + supervised * (with_many - without))


class Combiner:
    def __init__(self, inputs: Inputs, targets: Targets, is_complete: Bools, properties: int, tickets: Floats) -> None:
        """`tickets` are random numbers between 0 and 1, by which the light and easy examples are sampled."""
        # Standardised on the likely statements, so that moving a weight does not move them all.
        likely = sigmoid(inputs.log_odds + inputs.claimed) + 1e-9
        columns = starmap(_scaled, inputs.signals.items())
        moments = np.array([(each @ likely, each**2 @ likely) for each in columns]).T / likely.sum()
        self._centre, self._spread = moments[0], np.sqrt((moments[1] - moments[0] ** 2).clip(0)) + _LEAST_SPREAD
        chance = np.minimum(1, 500 * targets.positive + targets.negative * (0.75 + 50 * likely))
        rows = np.flatnonzero(tickets < chance)
        sample = inputs.take(rows)
        positive, negative = (each[rows] / chance[rows] for each in targets)
        covered = self._fit_linear(sample, Targets(positive, negative), ~is_complete[rows], properties)

        self._tree_share = round(_TREE_SHARE * positive.sum() / (positive.sum() + _TREES_TRUSTED_AT), 2)
        self._trees = None
        if self._tree_share and negative.any():
            true = sigmoid(self.linear(sample)).clip(max=1 - 1e-9)
            unmarked = negative * true * (1 - covered) / (1 - true * covered)
            self._trees = BoostedTrees(self._for_trees(sample), positive + unmarked, negative - unmarked)

    def probability(self, inputs: Inputs) -> Floats:
        return inputs.in_batches(self._probability)

    def linear(self, inputs: Inputs) -> Floats:
        """The log-odds without the trees."""
        return inputs.in_batches(self._linear)

    def _probability(self, inputs: Inputs) -> Floats:
        log_odds = self._linear(inputs)
        if self._trees:
            matrix = self._for_trees(inputs)
            log_odds += self._tree_share * inputs.remainder * (self._trees.log_odds(matrix) - matrix[:, 0])
        return sigmoid(log_odds)

    def _linear(self, inputs: Inputs) -> Floats:
        return inputs.log_odds + inputs.claimed + self._design(inputs) @ self._weights + self._biases[inputs.property]

    def _design(self, inputs: Inputs) -> Floats:
        standardised = (scaled(inputs.signals) - self._centre) / self._spread
        return np.hstack([standardised * inputs.remainder[:, None], inputs.extractors])

    def _for_trees(self, inputs: Inputs) -> Floats:
        """They never see other extractors, which may have a say in few examples and yet in most other rows."""
        alone = inputs._replace(
            claimed=0 * inputs.claimed, remainder=np.ones_like(inputs.remainder), extractors=0 * inputs.extractors
        )
        return np.column_stack([self.linear(alone), scaled(inputs.signals), inputs.property])

    def _fit_linear(self, inputs: Inputs, targets: Targets, is_weak: Bools, properties: int) -> Floats:
        """Outside complete regions only a share of the true statements are marked (Elkan and Noto, KDD 2008).

        That coverage is fitted too, so that a small seed does not make every statement look false. Returns each row's.
        """
        matrix, offset, (positive, negative) = self._design(inputs), inputs.log_odds + inputs.claimed, targets
        size = matrix.shape[1]
        strength = np.repeat([_L2_WEIGHTS, _L2_PROPERTY, _L2_BIAS, _L2_COVERAGE], [size, properties, 1, 1])

        def coverage(x: Floats) -> Floats:
            return np.where(is_weak, sigmoid(x[-1] + _USUAL_COVERAGE), 1)

        def loss(x: Floats) -> tuple[float, Floats]:
            true = sigmoid(offset + matrix @ x[:size] + x[size + inputs.property] + x[-2]).clip(1e-9, 1 - 1e-9)
            marked = true * (covered := coverage(x))
            slope = negative * marked / (1 - marked) - positive
            error = slope * (1 - true)
            gradient = (
                error @ matrix,
                np.bincount(inputs.property, error, properties),
                [error.sum(), slope @ (1 - covered)],
            )
            log_loss = -positive @ np.log(marked) - negative @ np.log1p(-marked)
            return float(log_loss + strength @ x**2 / 2), np.concatenate(gradient) + strength * x

        fitted = minimize(loss, np.zeros(len(strength)), jac=True, method="L-BFGS-B").x.round(3)
        self._weights: Floats = fitted[:size]
        self._biases: Floats = fitted[size:-2] + fitted[-2]
        return coverage(fitted)
