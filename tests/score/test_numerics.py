import numpy as np
import pytest

from rdfkbc.score.arrays import Groups, join, ranges, sigmoid
from rdfkbc.score.calibration import decision_threshold, reliability
from rdfkbc.score.combiner import Combiner, Inputs
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.targets import Targets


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


def test_looking_statements_up_agrees_with_a_dictionary(chance):
    known = {(row, number): chance.random() for row, number in chance.integers(6, size=(20, 2)).tolist()}
    wanted = [(row, number) for row in range(7) for number in range(7)]
    table = Statements.union(Statements.of((*key, value) for key, value in known.items()))
    assert table.probability_of(Statements.of((*key, 1) for key in wanted)).tolist() == [
        known.get(key, 0) for key in wanted
    ]


def combined(chance, log_odds, default, coverage):
    """What the combiner makes of default log-odds, if that share of the true statements is marked."""
    size = len(log_odds)
    is_marked = chance.random(size) < coverage * sigmoid(log_odds)
    signals = {"score": default, "noise": chance.normal(size=size)}
    unclaimed = np.zeros(size), np.ones(size), np.zeros((size, 0))
    inputs = Inputs(default, signals, np.zeros(size, int), *unclaimed)
    targets = Targets(is_marked * 1.0, ~is_marked * 1.0)
    return Combiner(inputs, targets, np.full(size, coverage == 1), 1, chance.random(size)).probability(inputs)


@pytest.mark.parametrize("coverage", [1, 0.5])
def test_many_examples_recover_the_probability_from_distorted_defaults(chance, coverage):
    log_odds = chance.normal(0, 3, 40_000)
    assert abs(combined(chance, log_odds, log_odds / 2 - 1, coverage) - sigmoid(log_odds)).mean() < 0.02


def test_each_example_moves_the_defaults_a_little(chance):
    def remaining_error(size):
        log_odds = chance.normal(0, 2, size)
        return (sigmoid(log_odds) - combined(chance, log_odds, log_odds - 2, 1)).mean() / (
            sigmoid(log_odds) - sigmoid(log_odds - 2)
        ).mean()

    few, some, many = map(remaining_error, (2, 40, 2000))
    assert few > 0.7 and 0.1 < some < 0.6 and abs(many) < 0.1


def test_a_sparse_seed_does_not_make_every_statement_look_false(chance):
    log_odds = chance.normal(0, 3, 5000)
    assert combined(chance, log_odds, log_odds, 0.02).mean() == pytest.approx(sigmoid(log_odds).mean(), abs=0.1)


@pytest.mark.parametrize("missed", [0, 0.5])
def test_the_threshold_is_about_the_best_for_f1(chance, missed):
    probability = chance.beta(0.3, 0.6, 50_000)
    is_true = chance.random(50_000) < probability

    def f1(threshold):
        accepted = probability > threshold
        return 2 * (is_true & accepted).sum() / (accepted.sum() + (1 + missed) * is_true.sum())

    assert f1(decision_threshold(probability, 10_000, 10_000 * missed)) > max(map(f1, np.linspace(0, 1, 50))) - 0.002


def test_reliability_gives_each_tenth_its_precision():
    assert reliability(np.array([0.5, 0.5, 1]), np.array([True, False, True])) == [(0.5, 0.5, 2), (1, 1, 1)]
