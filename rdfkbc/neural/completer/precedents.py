"""What the entities whose answers are known suggest for others like them."""

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from rdfkbc.neural.completer.catalogue import Catalogue
from rdfkbc.neural.completer.words import Ints

_MOST_PRECEDENTS = 20_000
_NEIGHBOURS = 48
_LEAST_SHARE = 0.02


class Precedents:
    """Each method gives the asked entities by their suggested answers."""

    def __init__(self, catalogue: Catalogue, answers: csr_array) -> None:
        self._vectors, self._texts = torch.from_numpy(catalogue.vectors)[:, 0], catalogue.overlap.texts
        known = np.flatnonzero(np.diff(answers.indptr))
        known = known[:: len(known) // _MOST_PRECEDENTS + 1]
        self._answers, self._known_vectors = answers[known], self._vectors[known]
        self._by_word = shares_by_word(self._texts[known], self._answers)

    def by_meaning(self, asked: Ints) -> list[csr_array]:
        """The answers of the most similar entities: of the very closest, and of a wider circle."""
        shape = len(asked), self._answers.shape[0]
        nearest = (self._vectors[asked] @ self._known_vectors.T).topk(min(_NEIGHBOURS, shape[1]))
        places = np.arange(len(asked)).repeat(nearest.indices.shape[1]), nearest.indices.flatten().numpy()
        weights = ((sharpness * nearest.values).softmax(1).flatten().numpy() for sharpness in (30, 8))
        return [(csr_array((each, places), shape) @ self._answers).sorted_indices() for each in weights]

    def by_words(self, asked: Ints) -> csr_array:
        return (self._texts[asked] @ self._by_word).sorted_indices()


def shares_by_word(texts: csr_array, answers: csr_array) -> csr_array:
    """Words by answers: the square of the share of the texts with that word that have that answer."""
    shares = csr_array(diags_array(1 / (texts.sum(0) + 1)) @ (texts.T @ answers))
    return csr_array(shares.multiply(shares > _LEAST_SHARE).power(2))


def mean_texts(catalogue: Catalogue, weights: csr_array) -> Tensor:
    """For each row of weights of entities, the direction of their texts' vectors."""
    ids, starts = (torch.from_numpy(each).long() for each in (weights.indices, weights.indptr[:-1]))
    table = torch.from_numpy(catalogue.vectors).flatten(0, 1)
    sums = embedding_bag(2 * ids, table, starts, mode="sum", per_sample_weights=torch.from_numpy(weights.data))
    return normalize(sums)
