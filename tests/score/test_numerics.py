import numpy as np
import pytest

from rdfkbc.score.arrays import Groups, join, ranges, sigmoid
from rdfkbc.score.calibration import SeedEvidence, best_threshold, calibrated, reliability, with_seed
from rdfkbc.score.examples import Examples
from rdfkbc.score.supervision import Verdicts


@pytest.fixture
def chance():
    return np.random.default_rng(0)


def test_groups_agree_with_loops(chance):
    first, second, values = chance.integers(6, size=(3, 100))
    groups = Groups(first, second)
    for row in range(100):
        same = [other for other in range(100) if (first[other], second[other]) == (first[row], second[row])]
        assert groups.size()[row] == len(same)
        assert groups.sum(values)[row] == sum(values[same])
        assert groups.is_first()[row] == (row == same[0])
        assert groups.is_best(values)[row] == (row == max(same, key=values.__getitem__))
        assert groups.best_other(values, -1)[row] == max((values[other] for other in same if other != row), default=-1)


def test_ranges_and_joins_agree_with_loops(chance):
    first, second = chance.integers(9, size=(2, 30))
    assert list(zip(*ranges(first, second), strict=True)) == [
        (row, number) for row in range(30) for number in range(first[row], second[row])
    ]
    second.sort()
    assert list(zip(*join(first, second), strict=True)) == [
        (a, b) for a in range(30) for b in range(30) if first[a] == second[b]
    ]


def test_a_sample_keeps_the_total_weight(chance):
    examples = Examples.of(np.arange(20_000), chance.random(20_000), np.ones(20_000))
    sample = examples.sampled(examples.weight, 4000, chance.random(40_000))
    assert len(sample.weight) == pytest.approx(4000, rel=0.05)
    assert sample.weight[sample.is_true].sum() == pytest.approx(10_000, rel=0.05)


@pytest.mark.parametrize("coverage", [1, 0.5])
def test_calibration_recovers_the_probability_from_distorted_scores(chance, coverage):
    log_odds = chance.normal(0, 3, 20_000)
    is_marked = chance.random(20_000) < coverage * sigmoid(log_odds)
    found = calibrated(log_odds / 2 - 1, Verdicts(is_marked * 1.0, np.ones(20_000)), is_exhaustive=coverage == 1)
    assert abs(found - sigmoid(log_odds)).max() < 0.04


def test_a_seed_made_from_the_labels_does_not_mislead(chance):
    """It holds every labelled fact but only 60% of the new ones, and 10% of the false ones."""
    probability, is_new = chance.random(40_000), np.arange(40_000) % 2 == 1
    is_true = chance.random(40_000) < probability
    is_held = chance.random(40_000) < np.where(is_true, np.where(is_new, 0.6, 1), 0.1)
    verdicts = Verdicts(is_true * ~is_new * 1.0, ~is_new * 1.0)
    found = with_seed(probability, SeedEvidence(is_held, np.full(40_000, 0.1)), verdicts, is_new)
    for rows in (is_new & is_held, is_new & ~is_held):
        assert found[rows].mean() == pytest.approx(is_true[rows].mean(), abs=0.04)


def test_the_threshold_is_about_the_best_for_f1(chance):
    probability = chance.beta(0.3, 0.6, 50_000)
    is_true = chance.random(50_000) < probability

    def f1(threshold):
        return 2 * (is_true & (probability > threshold)).sum() / ((probability > threshold).sum() + 1.4 * is_true.sum())

    assert f1(best_threshold(probability)) > max(map(f1, np.linspace(0, 1, 50))) - 0.002


def test_reliability_counts_only_examples():
    verdicts = Verdicts(np.array([1.0, 0, 1, 1]), np.array([1.0, 1, 0, 1]))
    assert reliability(np.array([0.5, 0.5, 0.5, 1]), verdicts) == [(0.5, 0.5, 2), (1, 1, 1)]
