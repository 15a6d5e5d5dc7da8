"""Gradient-boosted trees on soft targets."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from rdfkbc.score.arrays import Column, Floats

_BINS = 63


class BoostedTrees:
    def __init__(self, matrix: Floats, positive: Floats, negative: Floats) -> None:
        """Each row has a weight as a positive and as a negative example. The log-odds rise with the first column."""
        # The trees would bin the columns too, but far more slowly with weighted examples.
        self._edges = np.quantile(matrix, np.linspace(0, 1, _BINS + 1)[1:-1], 0, method="lower").T
        weight = np.concatenate([positive, negative])
        rows = np.flatnonzero(weight > 0)
        self._model = HistGradientBoostingClassifier(
            learning_rate=0.07,
            max_iter=120,
            max_leaf_nodes=12,
            l2_regularization=5,
            max_features=0.3,
            monotonic_cst=np.arange(matrix.shape[1]) == 0,
            early_stopping=False,
            random_state=0,
        ).fit(self._binned(matrix)[rows % len(matrix)], rows < len(matrix), sample_weight=weight[rows])

    def log_odds(self, matrix: Floats) -> Floats:
        return np.asarray(self._model.decision_function(self._binned(matrix)))

    def _binned(self, matrix: Floats) -> Column:
        pairs = zip(self._edges, matrix.T, strict=True)
        return np.column_stack([np.searchsorted(edges, column).astype(np.uint8) for edges, column in pairs])
