"""Applying linear models to many occurrences."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from rdfkbc.score.arrays import Floats, Ints
from rdfkbc.score.features import BITS, Features

_BATCH = 50_000
_MODELS_AT_ONCE = 32


def scores_of(features: Features, occurrences: Ints, weights: Any, biases: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Batches of occurrences, each with a column of log-odds for each column of the sparse weights."""
    models = [_Models(weights[:, start : start + _MODELS_AT_ONCE]) for start in range(0, len(biases), _MODELS_AT_ONCE)]
    for start in range(0, len(occurrences), _BATCH):
        rows = occurrences[start : start + _BATCH]
        blocks = features.blocks(rows)
        yield rows, biases + sum(np.hstack([each(block.matrix) for each in models])[block.item] for block in blocks)


class _Models:
    """Dense weights for just the features that have some, which multiply many times faster than sparse ones."""

    def __init__(self, weights: Any) -> None:
        used = np.flatnonzero(np.diff(weights.indptr))
        self._weights = np.pad(weights[used].toarray(), ((0, 1), (0, 0)))
        self._places = np.full(2**BITS, len(used), np.int32)
        self._places[used] = np.arange(len(used))

    def __call__(self, matrix: Any) -> Any:
        shape = matrix.shape[0], len(self._weights)
        return csr_array((matrix.data, self._places[matrix.indices], matrix.indptr), shape) @ self._weights
