"""Turns held-out scores into probabilities, and says where to draw the line."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from rdfkbc.score.arrays import Bools, Floats, logit, sigmoid
from rdfkbc.score.supervision import Verdicts

_STRONGEST_SEED_EVIDENCE = 10
"""A likelihood ratio. A sentence does not state a fact just because the fact is known."""

_ASSUMED_COVERAGE = 0.65
_OUT_OF_REACH, _OUT_OF_THE_READERS_REACH = 0.4, 0.1
"""Stated facts that never become candidates, for each that does."""


class SeedEvidence(NamedTuple):
    is_held: Bools
    chance: Floats


class Bin(NamedTuple):
    confidence: float
    precision: float
    examples: int


def calibrated(scores: Floats, verdicts: Verdicts, *, is_exhaustive: bool) -> Floats:
    """Platt scaling. Unless the labels are exhaustive, only a share of the true statements are marked as such.

    That share is the height at which the curve levels off (Elkan and Noto, KDD 2008), and is divided out.
    """
    truth, weight = verdicts
    start, firmness = np.array([1, 0, 20 if is_exhaustive else 1.5]), np.array([5, 0.5, 1])
    is_example = weight > 0

    def loss(x: Floats) -> float:
        marked = sigmoid(x[0] * scores[is_example] + x[1]) * sigmoid(x[2])
        return surprise(marked, truth[is_example], weight[is_example]) + float(firmness @ (x - start) ** 2)

    slope, shift, _ = minimize(loss, start, method="L-BFGS-B").x.round(3)
    return sigmoid(slope * scores + shift)


def with_seed(probability: Floats, seed: SeedEvidence, verdicts: Verdicts, is_new_text: Bools | None) -> Floats:
    """Bayes' rule for whether the seed holds each fact.

    How often it holds a false statement's fact is fitted on the negative examples. How often it holds a true one's,
    its coverage, cannot be fitted on the examples, since the seed may well have been made from them. It is estimated
    by EM on `is_new_text`, and assumed where the examples themselves came from the seed.
    """
    could_hold = seed.chance > 0
    inputs = np.column_stack([logit(seed.chance), logit(probability), np.ones(len(probability))])

    def rate(weight: Floats, start: list[float]) -> Floats:
        rows = could_hold & (weight > 0)
        known, is_held, weight = inputs[rows], seed.is_held[rows], weight[rows]

        def loss(x: Floats) -> float:
            return surprise(sigmoid(known @ x), is_held, weight) + 2 * float(((x - start) ** 2).sum())

        return sigmoid(inputs @ minimize(loss, start, method="L-BFGS-B").x.round(3))

    if_false = rate(verdicts.weight * (1 - verdicts.truth), [1, 0, 0]) * could_hold

    def posterior(coverage: Floats, accident: Floats) -> Floats:
        accident = np.clip(accident, coverage / _STRONGEST_SEED_EVIDENCE, coverage)
        ratio = np.where(seed.is_held, coverage / accident, np.where(could_hold, (1 - coverage) / (1 - accident), 1))
        return sigmoid(logit(probability) + np.log(ratio))

    if is_new_text is None:
        return posterior(np.full(len(probability), _ASSUMED_COVERAGE), np.minimum(if_false, 0.6 * _ASSUMED_COVERAGE))
    estimate = probability
    for _ in range(4):
        coverage = np.where(could_hold, rate(estimate * is_new_text, [0, 0, 0]), _ASSUMED_COVERAGE)
        estimate = posterior(coverage.clip(0.01, 0.99), if_false)
    return estimate


def best_threshold(probability: Floats, *, with_reader: bool = False) -> float:
    """With calibrated probabilities, F1 is greatest when the threshold is half that greatest F1."""
    ranked = np.sort(probability)[::-1]
    stated = (1 + (_OUT_OF_THE_READERS_REACH if with_reader else _OUT_OF_REACH)) * ranked.sum()
    expected_f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + stated)
    return round(float(expected_f1.max(initial=0)) / 2, 2)


def reliability(probability: Floats, verdicts: Verdicts) -> list[Bin]:
    """For each tenth of the scale, the examples' mean probability and how many of them are true."""
    tenth = np.where(verdicts.weight > 0, np.minimum(probability * 10, 9).astype(int), -1)
    bins = [rows for number in range(10) if len(rows := np.flatnonzero(tenth == number))]
    return [Bin(float(probability[rows].mean()), float(verdicts.truth[rows].mean()), len(rows)) for rows in bins]


def surprise(predicted: Floats, truth: Floats | Bools, weight: Floats) -> float:
    predicted = predicted.clip(1e-9, 1 - 1e-9)
    return -float((weight * (truth * np.log(predicted) + (1 - truth) * np.log(1 - predicted))).sum())
