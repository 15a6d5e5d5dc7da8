"""Scores each occurrence alone, by one logistic regression per property over sparse features."""

import warnings
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from rdfkbc.progress import Progress
from rdfkbc.score.arrays import Ints, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.examples import Examples, draw_examples
from rdfkbc.score.features import BITS, Features, narrowed
from rdfkbc.score.folds import FOLDS, Folds
from rdfkbc.score.scoring import scores_of
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision import Supervision

_MOST_EXAMPLES = 150_000
"""Of all properties together."""

_PENALTIES = ((1.0, 0.8), (0.0, 0.17))
"""The L1 share and inverse strength of two fits, which are averaged: L1 finds the decisive features, and L2 keeps
the many weak ones. That works like an elastic net, whose solvers are far slower."""

_POSITIVE_WEIGHT = 3.0
_LEAST_WEIGHT = 0.005
_LEAST_SCORE = -4.5
_NEVER = -20.0


class Classifier:
    def __init__(
        self,
        corpus: Corpus,
        features: Features,
        supervision: Supervision,
        folds: Folds,
        properties: Ints,
        seed: int,
        progress: Progress,
    ) -> None:
        self._features, self._folds, self._properties = features, folds, properties
        shares = np.sqrt(supervision.support[properties])
        limits = (_MOST_EXAMPLES * np.minimum(shares / shares.sum(), 0.25)).astype(int)
        samples = [draw_examples(corpus, supervision, *each, seed) for each in zip(properties, limits, strict=True)]
        used = np.unique(np.concatenate([sample.occurrence for sample in samples]))
        matrix = features.matrix(used)

        weights: list[list[Any]] = [[] for _ in range(FOLDS)]
        biases = np.zeros((FOLDS, len(properties)))
        for index, sample in enumerate(samples):
            progress("Learning weights", index, len(samples))
            rows = matrix[np.searchsorted(used, sample.occurrence)]
            columns = _useful_columns(rows, sample)
            rows = narrowed(rows, columns)
            for fold in range(FOLDS):
                seen = folds.held_out[sample.occurrence] != fold
                fitted, biases[fold, index] = _fit(rows[seen], sample.chosen(seen), seed)
                kept = np.flatnonzero(abs(fitted) >= _LEAST_WEIGHT)
                weights[fold].append(csr_array((fitted[kept], columns[kept], [0, len(kept)]), (1, 2**BITS)))
        models = [vstack(rows).T.tocsr().astype(np.float32) for rows in weights]
        self._weights = [*models, sum(models) / FOLDS]
        self._biases = [*biases, biases.mean(axis=0)]

    def score(self, progress: Progress) -> Statements:
        """All statements but the hopeless."""
        found, done = [], 0
        for fold, (weights, bias) in enumerate(zip(self._weights, self._biases, strict=True)):
            chosen = np.flatnonzero(self._folds.scorer == fold)
            for rows, scores in scores_of(self._features, chosen, weights, bias):
                progress("Scoring occurrences", done, len(self._folds.scorer))
                row, column = np.nonzero(scores > _LEAST_SCORE)
                found.append(Statements(rows[row], self._properties[column], sigmoid(scores[row, column].round(3))))
                done += len(rows)
        return Statements.union(*found)


def _useful_columns(rows: Any, sample: Examples) -> Ints:
    """Features of positive examples, and common ones. A rare feature of negatives alone would only cost time."""
    is_useful = np.bincount(rows.indices, minlength=2**BITS) >= 10
    is_useful[rows[sample.is_true].indices] = True
    return np.flatnonzero(is_useful)


def _fit(rows: Any, sample: Examples, seed: int) -> tuple[Any, float]:
    if sample.is_true.all() or not sample.is_true.any():
        return np.zeros(rows.shape[1]), 0 if sample.is_true.any() else _NEVER
    weight = sample.weight * np.where(sample.is_true, _POSITIVE_WEIGHT, 1)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        models = [
            LogisticRegression(
                C=strength, l1_ratio=l1, solver="liblinear", tol=0.1, intercept_scaling=5, random_state=seed
            ).fit(rows, sample.is_true, weight)
            for l1, strength in _PENALTIES
        ]
    bias = np.mean([model.intercept_[0] for model in models]) - np.log(_POSITIVE_WEIGHT)
    return np.mean([model.coef_[0] for model in models], axis=0), float(bias)
