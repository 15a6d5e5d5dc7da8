"""Scores each claim from its description in `context.py`, by models that all properties share.

Boosted trees find how the columns interact. A linear model is steadier where examples are few, and ranks the faint
claims better. Their log-odds are averaged.
"""

import warnings
from collections.abc import Iterable

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from rdfkbc.score.arrays import Column, Floats, Ints, logit, lottery
from rdfkbc.score.examples import Examples
from rdfkbc.score.folds import ALL, FOLDS, Folds
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision import Verdicts

_FEWEST_EXAMPLES = 30
_MOST_EXAMPLES = 40_000
_MOST_AVERAGED = 50_000
_BINS = 62
_LINEAR_SHARE = 0.4


def rescore(columns: dict[str, Column], best: Statements, verdicts: Verdicts, folds: Folds, seed: int) -> Floats:
    """Held-out log-odds. Where there is nothing to tell apart, the classifier's own."""
    examples = Examples.of(np.arange(len(best)), *verdicts)
    importance = examples.weight * np.where(examples.is_true, 1000, 100)
    examples = examples.sampled(importance, _MOST_EXAMPLES, lottery(best.keys()[examples.occurrence], seed))
    held_out, scorer = folds.held_out[best.occurrence], folds.scorer[best.occurrence]
    samples = [examples.chosen(held_out[examples.occurrence] != fold) for fold in range(FOLDS)]
    if any(min(sample.is_true.sum(), (~sample.is_true).sum()) < _FEWEST_EXAMPLES for sample in samples):
        return logit(best.probability)
    if np.count_nonzero(scorer == ALL) > _MOST_AVERAGED:
        scorer = held_out

    binned = np.column_stack([_binned(column, examples.occurrence) for column in columns.values()])
    scores = np.zeros(len(best))
    for fold, sample in enumerate(samples):
        if len(rows := np.flatnonzero((scorer == fold) | (scorer == ALL))):
            by_trees, by_line = _by_trees(columns, binned, sample, rows, seed), _by_line(columns, sample, rows)
            scores[rows] += (by_trees + _LINEAR_SHARE * (by_line - by_trees)) / np.where(scorer[rows] == ALL, FOLDS, 1)
    return scores.round(3)


def _by_trees(names: Iterable[str], binned: Column, sample: Examples, rows: Ints, seed: int) -> Floats:
    model = HistGradientBoostingClassifier(
        learning_rate=0.08,
        max_iter=75,
        max_leaf_nodes=12,
        l2_regularization=5,
        max_features=0.3,
        max_bins=_BINS,
        monotonic_cst=[int(name.startswith("+")) for name in names],
        early_stopping=False,
        random_state=seed,
    ).fit(binned[sample.occurrence], sample.is_true, sample_weight=sample.weight)
    return np.asarray(model.decision_function(binned[rows]))


def _by_line(columns: dict[str, Column], sample: Examples, rows: Ints) -> Floats:
    def inputs(chosen: Ints) -> Floats:
        """Counts have long tails, which are drawn in."""
        values = ((name, column[chosen].astype(float)) for name, column in columns.items())
        return np.column_stack([each if name == "+score" else np.arcsinh(each) for name, each in values])

    seen = inputs(sample.occurrence)
    mean, spread = seen.mean(axis=0), seen.std(axis=0) + 0.01
    # Newton's method converges fully, so that rounding errors cannot steer it.
    model = LogisticRegression(C=0.02, solver="newton-cholesky", tol=1e-8)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit((seen - mean) / spread, sample.is_true, sample.weight)
    weights = model.coef_[0] / spread
    return np.asarray(inputs(rows) @ weights + model.intercept_[0] - mean @ weights)


def _binned(column: Column, examples: Ints) -> Column:
    """The trees would bin it too, but far more slowly with weighted examples."""
    edges = np.quantile(column[examples].astype(float), np.linspace(0, 1, _BINS + 1)[1:-1], method="lower")
    return np.searchsorted(np.unique(edges), column).astype(np.uint8)
