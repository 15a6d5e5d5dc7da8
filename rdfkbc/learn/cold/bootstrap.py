"""Learns from the statements that the cues made likely, to find those that the parser garbled or the cues missed.

The classifier's features see the words around a pair as well as its path. Each half of the documents is scored by a
model of the other half, so that no guess vouches for itself.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from rdfkbc.learn.arrays import Bools, Floats, Ints, logit, mix, sigmoid
from rdfkbc.learn.cold.sorts import Sorts
from rdfkbc.learn.corpus import Corpus
from rdfkbc.learn.features import BITS, Features
from rdfkbc.learn.statements import Statements
from rdfkbc.progress import Progress

_WORST_MISFIT = 3.0
_LIKELY, _UNLIKELY = 0.6, 0.3
_FEWEST_EXAMPLES, _MOST_EXAMPLES = 10, 2000
"""Of each kind, in each half."""

_UNJUDGED = 0.2
"""The weight, as a counter-example, of an occurrence that has no cue."""

_BATCH = 50_000


def bootstrap(
    corpus: Corpus, sorts: Sorts, features: Features, judged: Statements, caution: Floats, seed: int, progress: Progress
) -> Statements:
    """The judged statements, revised and extended for each property that has enough likely ones.

    `caution` holds, by property, how much less the classifier is trusted than the cues, in log-odds.
    """
    half = (mix(corpus.fingerprint, seed) >> 32)[corpus.occurrences.document] % 2
    likely = judged[(judged.probability > _LIKELY) & _is_usable(corpus, judged.occurrence)]
    counts = (
        np.bincount(likely.property[half[likely.occurrence] == each], minlength=judged.property.max(initial=0) + 1)
        for each in (0, 1)
    )
    numbers = np.flatnonzero(np.minimum(*counts) >= _FEWEST_EXAMPLES)
    found = [judged[~np.isin(judged.property, numbers)]]
    for done, number in enumerate(numbers.tolist()):
        progress("Learning from the first guesses", done, len(numbers))
        misfit = sorts.misfit(number, np.arange(len(half)))
        rows = np.flatnonzero(misfit < _WORST_MISFIT)
        own = judged[judged.property == number]
        guess = np.full(len(half), np.nan)
        guess[own.occurrence] = own.probability
        for each in (0, 1):
            taught = rows[(half[rows] != each) & _is_usable(corpus, rows)]
            scored = rows[half[rows] == each]
            score = _score(features, scored, *_fit(corpus, features, taught, guess[taught], seed))
            score -= misfit[scored]
            prior = logit(guess[scored])
            probability = sigmoid(
                np.where(
                    np.isnan(prior), score - caution[number] / 2, prior + (score - prior) / (2 + caution[number])
                ).round(2)
            )
            found.append(Statements(scored, np.full(len(scored), number), probability)[probability > 0.01])
    return Statements.union(*found)


def _is_usable(corpus: Corpus, rows: Ints) -> Bools:
    return np.asarray(corpus.occurrences.asserted[rows] & corpus.is_original[rows])


def _fit(corpus: Corpus, features: Features, rows: Ints, guess: Floats, seed: int) -> tuple[Floats, float]:
    order = np.argsort(mix(corpus.story[rows], seed), kind="stable")
    yes, no = order[guess[order] > _LIKELY][:_MOST_EXAMPLES], order[~(guess[order] > _UNLIKELY)][:_MOST_EXAMPLES]
    weights = np.zeros(2**BITS, np.float32)
    if not len(yes) or not len(no):
        return weights, 0.0
    chosen = np.concatenate([yes, no])
    matrix = features.matrix(rows[chosen])
    columns, counts = np.unique(matrix.indices, return_counts=True)
    columns = columns[counts >= 3]
    model = LogisticRegression(C=0.1, solver="liblinear", tol=0.03, random_state=0)
    model.fit(matrix[:, columns], guess[chosen] > _LIKELY, np.where(np.isnan(guess[chosen]), _UNJUDGED, 1))
    weights[columns] = model.coef_[0]
    return weights, float(model.intercept_[0])


def _score(features: Features, rows: Ints, weights: Floats, bias: float) -> Floats:
    scores = np.full(len(rows), bias)
    for start in range(0, len(rows), _BATCH):
        for block in features.blocks(rows[start : start + _BATCH]):
            scores[start : start + _BATCH] += (block.matrix @ weights)[block.item]
    return scores
