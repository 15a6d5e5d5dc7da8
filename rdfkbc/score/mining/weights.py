"""The weights of mined rules: a logistic regression on how likely their bodies are, with the scores as its offset.

That is one mean-field step in the Markov network of the rules. A weight is the sum of what rules of its kind and
confidence share, and a part of its own, so a rule with few examples is weighed like its kin.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from rdfkbc.score.arrays import Bools, Floats, Ints, sigmoid

_L2_WEIGHTS, _L2_TRUST, _L2_BIAS = 1.0, 5.0, 20.0
_LEAST_WEIGHT = 0.1
"""Lighter rules are dropped. They would only bury the others in the list."""
_FOLDS, _STEPS = 3, 60


class Examples(NamedTuple):
    bodies: sparse.csr_array
    """By example and rule."""
    log_odds: Floats
    truth: Floats

    def where(self, rows: Bools) -> "Examples":
        return Examples(self.bodies[rows], self.log_odds[rows], self.truth[rows])


def learn_weights(examples: Examples, traits: Floats, texts: Ints) -> Floats:
    """The rules' weights, shrunk as far as they fail to predict the examples of other texts.

    `traits` has a row for each rule, and `texts` a hash for each example.
    """
    shift = np.zeros(len(texts))
    for fold in range(_FOLDS):
        is_held_out = texts % _FOLDS == fold
        weights, bias = _fit(examples.where(~is_held_out), traits)
        shift[is_held_out] = examples.bodies[is_held_out] @ weights + bias
    trust = float(_regress(examples, sparse.csr_array(shift[:, None]), _L2_TRUST)[0].clip(0, 1))
    weights = trust * _fit(examples, traits)[0]
    return np.where(abs(weights) < _LEAST_WEIGHT, 0, weights).round(2)


def fit_bias(examples: Examples, weights: Floats, prior: float = 0) -> float:
    """The log-odds to add for as many facts to be expected as are true. Few examples leave it near the prior."""
    weighed = examples._replace(log_odds=examples.log_odds + examples.bodies @ weights + prior)
    [bias] = _regress(weighed, sparse.csr_array(np.ones((len(examples.truth), 1))), _L2_BIAS)
    return round(prior + float(bias), 2)


def _fit(examples: Examples, traits: Floats) -> tuple[Floats, float]:
    rules = len(traits)
    design = sparse.hstack([examples.bodies, examples.bodies @ traits, np.ones((len(examples.truth), 1))], "csr")
    fitted = _regress(examples, design, _L2_WEIGHTS)
    return fitted[:rules] + traits @ fitted[rules:-1], float(fitted[-1])


def _regress(examples: Examples, design: sparse.csr_array, l2: float) -> Floats:
    prior = sigmoid(examples.log_odds)
    # In units of the curvature, rare and common rules converge alike.
    unit = 1 / np.sqrt(design.power(2).T @ (prior * (1 - prior)) + l2)

    def loss(x: Floats) -> tuple[float, Floats]:
        weights = unit * x
        odds = examples.log_odds + design @ weights
        log_loss = np.logaddexp(0, odds).sum() - odds @ examples.truth
        gradient = design.T @ (sigmoid(odds) - examples.truth) + l2 * weights
        return float(log_loss + l2 * weights @ weights / 2), unit * gradient

    fitted = minimize(loss, np.zeros(len(unit)), jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    return np.asarray(unit * fitted.x)
