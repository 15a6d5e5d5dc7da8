"""Kernel ridge regression from a role's asked entities to their answers.

Unlike a vote it weighs the precedents against each other, and so finds which of their likenesses matter.
"""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.words import Ints

_MOST_PRECEDENTS = 1_500
_SHARPNESS = 3
_RIDGE = 2.5
_LEAST_SHARE = 0.002


class Regression:
    def __init__(self, catalogue: Catalogue, answers: csr_array) -> None:
        self._vectors, self._spellings = torch.from_numpy(catalogue.vectors)[:, 0], catalogue.overlap.spellings
        known = np.flatnonzero(np.diff(answers.indptr))
        if len(known) > _MOST_PRECEDENTS:
            known = known[np.linspace(0, len(known) - 1, _MOST_PRECEDENTS, dtype=np.int64)]
        self._size, self._given = catalogue.size, np.unique(answers[known].indices)
        self._answers = answers[known][:, self._given]
        self._known_vectors, self._known_spellings = self._vectors[known], self._spellings[known].T.tocsr()
        self._factor = torch.linalg.cholesky(self._kernel(known) + _RIDGE * torch.eye(len(known)))

    def shares(self, asked: Ints) -> csr_array:
        """The asked entities by their answers, each with an estimate of its probability."""
        weights = torch.cholesky_solve(self._kernel(asked).T, self._factor).T.numpy()
        shares = weights @ self._answers
        rows, places = np.nonzero(shares > _LEAST_SHARE)
        return csr_array((shares[rows, places], (rows, self._given[places])), (len(asked), self._size))

    def _kernel(self, asked: Ints) -> Tensor:
        meaning = (_SHARPNESS * (self._vectors[asked] @ self._known_vectors.T - 1)).exp()
        return 1 + meaning + torch.from_numpy((self._spellings[asked] @ self._known_spellings).toarray()) / 2
