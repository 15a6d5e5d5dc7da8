"""Learns from the statements that the cues made likely, to find those that the parser garbled or the cues missed.

The classifier's features see the words around a pair as well as its path. Each half of the documents is scored by a
model of the other half, so that no guess vouches for itself.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression

from rdfkbc.progress import Progress
from rdfkbc.score.arrays import Floats, Ints, logit, mix, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.features import BITS, Features, narrowed
from rdfkbc.score.scoring import scores_of
from rdfkbc.score.statements import Statements
from rdfkbc.score.zero_shot.sorts import WORST_MISFIT, Sorts

_LIKELY, _UNLIKELY = 0.6, 0.3
_FEWEST_EXAMPLES, _MOST_EXAMPLES, _MOST_COUNTER_EXAMPLES = 10, 400, 2000
"""In each half."""

_UNJUDGED = 0.2
"""The weight, as a counter-example, of an occurrence that has no cue."""


def bootstrap(
    corpus: Corpus, sorts: Sorts, features: Features, judged: Statements, caution: Floats, seed: int, progress: Progress
) -> Statements:
    """The judged statements, revised and extended for each property that has enough likely ones.

    `caution` holds, by property, how much less the classifier is trusted than the cues, in log-odds.
    """
    half = (mix(corpus.fingerprint, seed) >> 32)[corpus.occurrences.document] % 2
    is_usable = corpus.occurrences.asserted & corpus.is_original
    likely = judged[(judged.probability > _LIKELY) & is_usable[judged.occurrence]]
    counts = np.zeros((2, len(caution)))
    np.add.at(counts, (half[likely.occurrence], likely.property), 1)
    numbers = np.flatnonzero(counts.min(axis=0) >= _FEWEST_EXAMPLES).tolist()
    if not numbers:
        return judged
    found = [judged[~np.isin(judged.property, numbers)]]
    guesses = [judged[judged.property == number] for number in numbers]
    for each in (0, 1):
        progress("Learning from the first guesses", each, 2)
        taught = np.flatnonzero((half != each) & is_usable)
        taught = taught[np.argsort(mix(corpus.story[taught], seed), kind="stable")]
        fitting = [taught[sorts.misfit(number, taught) < WORST_MISFIT] for number in numbers]
        weights, biases = _fit(features, [_sample(rows, own) for rows, own in zip(fitting, guesses, strict=True)])
        scored = np.flatnonzero((half == each) & sorts.is_possible)
        for rows, scores in scores_of(features, scored, weights, biases):
            for number, own, score in zip(numbers, guesses, scores.T, strict=True):
                misfit = sorts.misfit(number, rows)
                fits = misfit < WORST_MISFIT
                probability = _blend(logit(_guess(rows[fits], own)), (score - misfit)[fits], caution[number])
                found.append(Statements(rows[fits], np.full(fits.sum(), number), probability)[probability > 0.01])
    return Statements.union(*found)


def _guess(rows: Ints, guesses: Statements) -> Floats:
    """NaN for an occurrence that was not judged."""
    places = np.searchsorted(guesses.occurrence, rows).clip(max=len(guesses) - 1)
    return np.where(guesses.occurrence[places] == rows, guesses.probability[places], np.nan)


def _sample(shuffled: Ints, guesses: Statements) -> tuple[Ints, Floats]:
    guess = _guess(shuffled, guesses)
    yes, no = np.flatnonzero(guess > _LIKELY), np.flatnonzero(~(guess > _UNLIKELY))
    chosen = np.concatenate([yes[:_MOST_EXAMPLES], no[:_MOST_COUNTER_EXAMPLES]])
    return shuffled[chosen], guess[chosen]


def _fit(features: Features, samples: list[tuple[Ints, Floats]]) -> tuple[Any, Floats]:
    """A sparse column of weights for each sample, and its bias."""
    used = np.unique(np.concatenate([rows for rows, _ in samples]))
    matrix = features.matrix(used)
    weights, biases = [], []
    for rows, guess in samples:
        sample, is_true = matrix[np.searchsorted(used, rows)], guess > _LIKELY
        columns, counts = np.unique(sample.indices, return_counts=True)
        columns = columns[counts >= 3]
        coefficients, bias = np.zeros(len(columns)), 0.0
        if is_true.any() and not is_true.all():
            model = LogisticRegression(C=0.1, solver="liblinear", tol=0.03, random_state=0)
            model.fit(narrowed(sample, columns), is_true, np.where(np.isnan(guess), _UNJUDGED, 1))
            coefficients, bias = model.coef_[0], model.intercept_[0]
        weights.append(csr_array((coefficients, columns, [0, len(columns)]), (1, 2**BITS)))
        biases.append(bias)
    return vstack(weights).T.tocsr().astype(np.float32), np.array(biases)


def _blend(prior: Floats, score: Floats, caution: float) -> Floats:
    """The probability, from the log-odds of the cue, if there is one, and of the classifier."""
    return sigmoid(np.where(np.isnan(prior), score - caution / 2, prior + (score - prior) / (2 + caution)).round(2))
