"""What follows from calibrated probabilities: the decision threshold, and the reliability diagram."""

from typing import NamedTuple

import numpy as np

from rdfkbc.score.arrays import Bools, Floats

_LEAST_IF_FAST, _LEAST_IF_JUDGED, _LEAST_IF_CALIBRATED = (0.24, 0.3), (0.28, 0.62), 0.2
"""Most real text states no fact, so its many faint statements would drag an uncalibrated threshold down. The pairs are
without and with example phrases: users who list those have asked for less guessing."""
_OUT_OF_REACH, _PRIOR_FACTS = 0.3, 200
"""Stated facts that never become candidates, for each that does, and how many labels that guess is worth."""


class Bin(NamedTuple):
    confidence: float
    precision: float
    examples: int


def decision_threshold(
    probability: Floats, reached: float, missed: float, phrased: float = 0, *, is_judged: bool = False
) -> float:
    """With calibrated probabilities, F1 is greatest when the threshold is half that greatest F1.

    Of the facts in complete regions, so many were `reached` by a candidate, and so many `missed`.
    `phrased` is the share of the properties that rest on example phrases rather than on known facts.
    """
    out_of_reach = (missed + _OUT_OF_REACH * _PRIOR_FACTS) / (reached + _PRIOR_FACTS)
    ranked = np.sort(probability)[::-1]
    expected_f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + (1 + out_of_reach) * ranked.sum())
    least = float(np.interp(phrased, (0, 1), _LEAST_IF_JUDGED if is_judged else _LEAST_IF_FAST))
    least += (_LEAST_IF_CALIBRATED - least) * reached / (reached + _PRIOR_FACTS)
    return round(max(float(expected_f1.max(initial=0)) / 2, least), 2)


def reliability(probability: Floats, is_true: Bools) -> list[Bin]:
    """For each tenth of the scale, the examples' mean probability and how many of them are true."""
    tenth = np.minimum(probability * 10, 9).astype(int)
    bins = [rows for number in range(10) if len(rows := np.flatnonzero(tenth == number))]
    return [Bin(float(probability[rows].mean()), float(is_true[rows].mean()), len(rows)) for rows in bins]
