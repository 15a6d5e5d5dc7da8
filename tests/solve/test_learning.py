import math
from dataclasses import replace

import numpy as np
import pytest

from rdfkbc.solve import Formula, learn_weights, learning, markov

SCALE = 1000


def random_case(oracle, seed):
    """A formula, its features and factors, a part of a possible world, and the log-likelihood by enumeration."""
    formula, entailed = oracle.reasoner_formula(seed, 6, 3, negation=seed % 3 == 0)
    rng = np.random.default_rng(seed)
    features = rng.integers(-1, 3, len(formula.hard), np.int32)
    factors = rng.choice([1, 0.5, 2], len(formula.hard))
    worlds = oracle.stable_worlds(formula, entailed)
    observed = (2 * np.array(worlds[rng.integers(len(worlds))]) - 1) * (rng.random(formula.variables) < 0.6)
    agrees = ((2 * np.array(worlds) - 1) * observed >= 0).all(axis=1)

    def log_likelihood(weights):
        weighted = replace(
            formula, weights=np.where(features >= 0, weights[features] * factors, formula.weights / SCALE)
        )
        odds = np.array([math.exp(-oracle.cost(weighted, world)) for world in worlds])
        return math.log(odds[agrees].sum() / odds.sum())

    return (formula, features, factors, np.array([0.5, -1, 1.5]), observed.astype(np.int8)), entailed, log_likelihood


def slopes(function, point):
    return np.array([(function(point + step) - function(point - step)) / 2e-5 for step in 1e-5 * np.eye(len(point))])


@pytest.mark.parametrize("seed", range(15))
def test_the_gradient_matches_enumeration(oracle, seed):
    arguments, entailed, log_likelihood = random_case(oracle, seed)
    likelihood = learning.Likelihood(*arguments, entailed=entailed, scale=SCALE, seed=0)
    point = np.array([-0.3, 0.8, 1.1])
    assert likelihood.gradient(point, 0) == pytest.approx(slopes(log_likelihood, point), abs=1e-6)


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_the_sampled_gradient_matches_enumeration(oracle, monkeypatch, seed):
    monkeypatch.setattr(markov, "LEAST_STEPS", 0)
    monkeypatch.setattr(markov, "SPARE_STEPS", 0)
    monkeypatch.setattr(learning, "EFFORT", 1)
    arguments, entailed, log_likelihood = random_case(oracle, seed)
    likelihood = learning.Likelihood(*arguments, entailed=entailed, scale=SCALE, seed=0)
    assert likelihood.gradient(arguments[3], 0) == pytest.approx(slopes(log_likelihood, arguments[3]), abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_learning_ends_where_the_posterior_is_flat(oracle, seed):
    arguments, entailed, log_likelihood = random_case(oracle, seed)
    learned = learn_weights(*arguments, entailed=entailed, scale=SCALE)
    prior_slope = (arguments[3] - learned) / learning.PRIOR_DEVIATION**2
    assert slopes(log_likelihood, learned) + prior_slope == pytest.approx(np.zeros(3), abs=0.01)


@pytest.mark.parametrize("joined", [False, True], ids=["enumerated", "sampled"])
def test_a_rule_that_is_right_four_times_in_five_learns_those_odds(joined):
    size = 1500
    hard = [[size + v, -v] for v in range(1, size + 1)]
    hard += [[2 * size + 1, -size - v] for v in range(1, size + 1) if joined]
    formula = Formula.from_lists(2 * size + 1, hard, [(0, [v]) for v in range(1, size + 1)])
    observed = np.zeros(formula.variables, np.int8)
    observed[size : size + 1000] = np.tile([1, 1, 1, 1, -1], 200)
    features, entailed = np.where(formula.hard, -1, 0), np.arange(formula.variables) >= size
    learned = learn_weights(
        formula, features, np.ones(len(features)), np.array([-1.0, 0.7]), observed, entailed=entailed, scale=SCALE
    )
    assert learned == pytest.approx([math.log(4), 0.7], abs=0.02)


def test_impossible_observations_are_ignored():
    formula = Formula.from_lists(3, [[-2]], [(0, [1]), (0, [2])])
    arguments = formula, np.array([-1, 0, 0], np.int32), np.ones(3), np.zeros(1)
    options = {"entailed": np.array([False, False, True]), "scale": SCALE}
    expected = learn_weights(*arguments, np.array([1, 0, 0], np.int8), **options)
    assert expected[0] > 0.5
    assert learn_weights(*arguments, np.array([1, 1, 1], np.int8), **options) == pytest.approx(expected)
