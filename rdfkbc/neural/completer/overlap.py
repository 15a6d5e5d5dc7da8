"""How many words, stems and letters two entities' texts share. Rare ones count for more."""

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from rdfkbc.neural.completer.language import Floats
from rdfkbc.neural.completer.words import Ints, Words, membership

_STEM_LETTERS = 4
_COMMON = 500
"""A stem that so many texts have does not help to find an answer, and would make the search quadratic."""


class Overlap:
    NAMES = (
        *("name_in_text", "text_has_name", "texts", "names"),
        *("name_stems_in_text", "text_has_name_stems", "text_stems", "name_stems"),
        "name_letters",
    )

    def __init__(self, words: Words, size: int) -> None:
        texts, names = (words.incidence(names_only=only)[:size] for only in (False, True))
        stems = membership([word[:_STEM_LETTERS]] for word in words.vocabulary)
        letters = membership(map(_trigrams, words.vocabulary))
        self.texts, self.rarity = texts, _rarity(texts)
        self._factors: list[tuple[csr_array, csr_array]] = []
        for text, name in ((texts, names), ((texts @ stems).sign(), (names @ stems).sign())):
            weights = diags_array(_rarity(text))
            shares, unit_text, unit_name = _scaled(name @ weights, 1), _scaled(text @ weights), _scaled(name @ weights)
            self._factors += [(text, shares), (shares, text), (unit_text, unit_text), (unit_name, unit_name)]
        spelled = (names @ letters).sign()
        spelled = _scaled(spelled @ diags_array(_rarity(spelled)))
        self._factors += [(spelled, spelled)]
        self.spellings = csr_array(hstack([_scaled(texts @ diags_array(self.rarity)), spelled]))
        """Entities by the words of their texts and the trigrams of their names, each part of unit length."""
        rare = diags_array((text.sum(0) <= _COMMON).astype(np.float32))
        self._asking = csr_array(hstack([text @ rare, shares @ rare]))
        self._answering = csr_array(hstack([shares, text]).T)

    def search(self, asked: Ints) -> csr_array:
        """For each of these and every entity: how much of each one's name is in the other's text."""
        return self._asking[asked] @ self._answering

    def between(self, asked: Ints, answers: Ints) -> list[Floats]:
        """Each of `NAMES`, for each asked entity and its row of answers."""
        lefts, rights = np.repeat(asked, answers.shape[1]), answers.ravel()
        return [left[lefts].multiply(right[rights]).sum(1).reshape(answers.shape) for left, right in self._factors]


def _trigrams(word: str) -> list[str]:
    return [f" {word} "[start : start + 3] for start in range(len(word))]


def _rarity(matrix: csr_array) -> Floats:
    return np.asarray(np.log1p(matrix.shape[0] / (1 + matrix.sum(0))), np.float32)


def _scaled(matrix: csr_array, norm: int = 2) -> csr_array:
    """With rows of unit norm."""
    scaled = csr_array(diags_array(np.maximum(matrix.power(norm).sum(1), 1e-9) ** (-1 / norm)) @ matrix)
    scaled.sort_indices()
    return scaled
