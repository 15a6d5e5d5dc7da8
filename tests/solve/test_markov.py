import math

import numpy as np
import pytest

from rdfkbc.solve import Formula, marginals, markov, solve

SCALE = 1000


def infer(formula, entailed, **options):
    start = solve(formula, counted=entailed).values
    return marginals(formula, start, entailed=entailed, scale=SCALE, **options)


@pytest.fixture
def sampled(monkeypatch):
    """Leave even the smallest component to the sampler."""
    monkeypatch.setattr(markov, "LEAST_STEPS", 0)
    monkeypatch.setattr(markov, "SPARE_STEPS", 0)


def test_small_problems_are_exact(oracle):
    cases = [oracle.reasoner_formula(seed, 5, 4, negation=seed % 2) for seed in range(60)]
    for seed in range(200):
        formula = oracle.random_formula(seed)
        formula.weights[:] *= 400
        cases.append((formula, np.random.default_rng(seed).random(formula.variables) < 0.4))
    checked = 0
    for formula, entailed in cases:
        if (expected := oracle.marginals(formula, entailed, SCALE)) is not None:
            assert infer(formula, entailed) == pytest.approx(expected, abs=1e-9)
            checked += 1
    assert checked > 150


@pytest.mark.usefixtures("sampled")
@pytest.mark.parametrize("seed", range(8))
def test_the_sampler_matches_enumeration(oracle, seed):
    formula, entailed = oracle.reasoner_formula(seed, 7, 4, negation=seed % 4 == 0)
    assert infer(formula, entailed) == pytest.approx(oracle.marginals(formula, entailed, SCALE), abs=0.025)


def test_lone_candidates_keep_their_probability_when_a_type_joins_them():
    size = 2000
    hard = [clause for v in range(1, size + 1) for clause in ([size + v, -v], [2 * size + 1, -size - v])]
    formula = Formula.from_lists(2 * size + 1, hard, [(round(SCALE * math.log(9)), [v]) for v in range(1, size + 1)])
    assert infer(formula, np.arange(2 * size + 1) >= size) == pytest.approx([0.9] * 2 * size + [1], abs=1e-4)


@pytest.mark.usefixtures("sampled")
def test_rival_symmetric_pairs_share_their_probability():
    hard = [clause for v in range(1, 7) for clause in ([v, -v - 6], [v + 6, -v])]
    soft = [(5000 + 300 * v, [v]) for v in range(1, 7)] + [(5000, [v]) for v in range(7, 13)]
    odds = np.exp(10 + 0.3 * np.arange(1, 7))
    formula = Formula.from_lists(12, hard, soft, [(1, range(1, 7))])
    assert infer(formula, np.zeros(12, bool)) == pytest.approx(np.tile(odds / (1 + odds.sum()), 2), abs=0.025)


def test_rival_types_with_many_facts_each_take_turns():
    hard = [[41 + (v > 20), -v] for v in range(1, 41)] + [[-41, -42]]
    formula = Formula.from_lists(42, hard, [(3000, [v]) for v in range(1, 41)])
    assert infer(formula, np.arange(42) >= 40)[40:] == pytest.approx([0.5, 0.5], abs=0.08)


def test_thousands_of_rival_candidates_with_their_types_are_exact():
    size = 5000
    weights = np.random.default_rng(0).integers(-2000, 5000, size)
    hard = [[head, -v] for v in range(1, size + 1) for head in (size + v, 2 * size + 1)]
    soft = [(int(weight), [v]) for v, weight in enumerate(weights, 1)]
    formula = Formula.from_lists(2 * size + 1, hard, soft, [(1, range(1, size + 1))])
    shares = np.exp(weights / SCALE) / (1 + np.exp(weights / SCALE).sum())
    assert infer(formula, np.arange(2 * size + 1) >= size) == pytest.approx([*shares, *shares, shares.sum()])


def test_a_strong_value_among_thousands_of_rivals_gets_its_share():
    size = 2000
    soft = [(10_000 if v == 1 else 3000, [v]) for v in range(1, size + 1)]
    hard = [[size + v, -v] for v in range(1, size + 1)]
    formula = Formula.from_lists(2 * size, hard, soft, [(1, range(size + 1, 2 * size + 1))])
    share = math.exp(10) / (1 + math.exp(10) + (size - 1) * math.exp(3))
    probabilities = infer(formula, np.arange(2 * size) >= size)
    assert probabilities[0] == pytest.approx(share, abs=0.08)
    assert probabilities[1:size].max() < 0.02


@pytest.mark.parametrize("exact", [True, False])
def test_huge_weights_do_not_overflow(request, exact):
    if not exact:
        request.getfixturevalue("sampled")
    formula = Formula.from_lists(3, soft=[(10**13, [1]), (10**13, [2]), (2000, [3])], groups=[(1, [1, 2, 3])])
    assert infer(formula, np.zeros(3, bool)) == pytest.approx([0.5, 0.5, 0], abs=0.03)


def test_a_seed_repeats_its_result(oracle, monkeypatch):
    monkeypatch.setattr(markov, "MOST_SWEEPS", 100)
    formula, entailed = oracle.reasoner_formula(0, 200, 100)
    first, again, other = (infer(formula, entailed, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_an_infeasible_start_is_refused():
    with pytest.raises(ValueError, match="start violates"):
        marginals(Formula.from_lists(2, [[1, 2]]), np.zeros(2, bool), entailed=np.zeros(2, bool), scale=SCALE)
