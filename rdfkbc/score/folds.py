"""Cross-fitting: text that gave examples is scored by a model that did not see it.

So the scores of training text look like those of new text, and each later step is fitted on held-out scores.
"""

import numpy as np

from rdfkbc.score.arrays import Ints, mix
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.supervision import Supervision

FOLDS = 4
ALL = FOLDS
"""In place of a fold: the average of all the folds' models."""

_LONGEST_PART = 30


class Folds:
    def __init__(self, corpus: Corpus, supervision: Supervision, seed: int) -> None:
        table = corpus.occurrences
        # Long documents are dealt out in parts, so that a corpus of one book still fills every fold.
        length = int(np.clip(len(corpus.sentences.items) // 50, 1, _LONGEST_PART))
        part = mix(corpus.fingerprint[table.document], corpus.sentences.position[table.sentence] // length, seed)
        self.held_out: Ints = (part >> 32) % FOLDS
        """By occurrence, the model that is not trained on it."""

        teaches = corpus.is_labelled | np.isin(table.document, table.document[supervision.positive.occurrence])
        self.scorer: Ints = np.where(teaches, self.held_out, ALL)
        """By occurrence, the model that scores it."""
