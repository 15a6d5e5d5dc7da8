"""Scores each occurrence alone, by one logistic regression per property over sparse features.

It is cross-fitted: text is scored by a model that did not see it, so that no example vouches for itself.
"""

import warnings
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from rdfkbc.progress import Progress
from rdfkbc.score.arrays import Bools, Floats, Groups, Ints, lottery, mix, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import Entities
from rdfkbc.score.signals.features import BITS, Block, Features, Narrowing
from rdfkbc.score.signals.shards import Shards
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.targets import Supervision

_FOLDS, _LONGEST_PART = 4, 30
_MOST_EXAMPLES = 150_000
"""Of all properties together."""

_L1_C, _L2_C, _SELF_TRAINED_C = 0.8, 0.17, 0.06
"""The inverse strengths of two fits, which are averaged: L1 finds the decisive features, and L2 keeps the many weak
ones. That works like an elastic net, whose solvers are far slower. Noisy pseudo-labels get a firm L2 alone."""

_POSITIVE_WEIGHT, _WRONG_BOUNDARY = 3.0, 0.3
_LEAST_WEIGHT = 0.005
_BATCH = 100_000
"""Of a shard's occurrences, since a document may be a book."""
NEVER = -7.0


def classify(
    corpus: Corpus,
    entities: Entities,
    shards: Shards,
    supervision: Supervision,
    wanted: Statements,
    least: Floats,
    seed: int,
    progress: Progress,
) -> Statements:
    """The `wanted` statements, and all others whose log-odds exceed their property's `least`."""
    found = []
    if supervision.size.any():
        classifier = _Classifier(corpus, shards, supervision, seed, progress)
        numbers, shape = classifier.properties, (len(corpus.occurrences), len(least))
        is_wanted = csr_array((np.ones(len(wanted), bool), (wanted.occurrence, wanted.property)), shape)[:, numbers]
        jobs = ((classifier.model[rows], is_wanted[rows]) for rows in shards.rows)
        scored = shards.map(partial(classifier.models.scored, least[numbers]), jobs)
        for rows, (row, column, scores) in zip(shards.rows, scored, strict=True):
            progress("Scoring occurrences", rows.start, len(corpus.occurrences))
            batch = Statements(rows.start + row, numbers[column], sigmoid(scores.round(3)))
            found.append(Statements.union(entities.admitted(batch, blind=True)))
    return Statements.joined(*found)


class _Models:
    """One for each fold, and their average. Each has a column of weights for each property."""

    def __init__(self, weights: list[Any], biases: Floats) -> None:
        weights = [*weights, sum(weights) / len(weights)]
        self._narrowed = Narrowing(np.flatnonzero(sum(np.diff(each.indptr) for each in weights)))
        self._weights = [each[self._narrowed.columns] for each in weights]
        self._biases = [*biases, biases.mean(axis=0)]

    def scored(self, least: Floats, features: Features, job: tuple[Ints, Any]) -> tuple[Ints, Ints, Floats]:
        """Rows, columns and log-odds, where those exceed `least` or are wanted. The job has each row's model."""
        models, is_wanted = job
        found = []
        for start in range(0, len(models), _BATCH):
            batch = np.arange(start, min(start + _BATCH, len(models)))
            blocks = [Block(self._narrowed(matrix), item) for matrix, item in features.blocks(batch)]
            for model in np.unique(models[batch]):
                # Dense weights for just the features that have some multiply many times faster than sparse ones.
                own, dense = np.flatnonzero(models[batch] == model), self._weights[model].toarray()
                items = (np.unique(block.item[own], return_inverse=True) for block in blocks)
                parts = ((block.matrix[used] @ dense)[item] for block, (used, item) in zip(blocks, items, strict=True))
                scores = self._biases[model] + sum(parts)
                row, column = np.nonzero((scores > least) | is_wanted[batch[own]].toarray())
                found.append((batch[own[row]], column, scores[row, column]))
        rows, columns, scores = map(np.concatenate, zip(*found, strict=True))
        return rows, columns, scores


class _Classifier:
    def __init__(self, corpus: Corpus, shards: Shards, supervision: Supervision, seed: int, progress: Progress) -> None:
        self.properties = np.flatnonzero(supervision.size)
        shares = np.sqrt(supervision.size[self.properties])
        limits = _MOST_EXAMPLES * np.minimum(shares / shares.sum(), 0.25)
        samples = [
            _sample(corpus, supervision, *each, seed) for each in zip(self.properties.tolist(), limits, strict=True)
        ]
        used = np.unique(np.concatenate([rows for rows, _, _ in samples]))
        in_shards = (used[slice(*np.searchsorted(used, [rows.start, rows.stop]))] - rows.start for rows in shards.rows)
        matrix, fold = vstack(list(shards.map(Features.matrix, in_shards)), "csr"), _folds(corpus, seed)

        weights: list[list[Any]] = [[] for _ in range(_FOLDS)]
        biases = np.zeros((_FOLDS, len(samples)))
        for index, (occurrences, is_true, weight) in enumerate(samples):
            progress("Learning weights", index, len(samples))
            rows = matrix[np.searchsorted(used, occurrences)]
            # A rare feature of negatives alone would only cost time.
            columns, counts = np.unique(rows.indices, return_counts=True)
            columns = np.union1d(columns[counts >= 10], rows[is_true].indices)
            rows, supervised = Narrowing(columns)(rows), supervision.supervised[self.properties[index]]
            for each in range(_FOLDS):
                seen = fold[occurrences] != each
                fitted, biases[each, index] = _fit(rows[seen], is_true[seen], weight[seen], supervised, seed)
                kept = np.flatnonzero(abs(fitted) >= _LEAST_WEIGHT)
                weights[each].append(csr_array((fitted[kept], columns[kept], [0, len(kept)]), (1, 2**BITS)))
        self.models = _Models([vstack(rows).T.tocsr().astype(np.float32) for rows in weights], biases)
        table = corpus.occurrences
        taught = np.concatenate([rows[is_true] for rows, is_true, _ in samples])
        self.model = np.where(corpus.is_labelled | np.isin(table.document, table.document[taught]), fold, _FOLDS)
        """By occurrence. Documents without an example get the average of the folds' models."""


def _folds(corpus: Corpus, seed: int) -> Ints:
    """By occurrence. Long documents are dealt out in parts, so that a corpus of one book still fills every fold."""
    table, length = corpus.occurrences, int(np.clip(len(corpus.sentences.items) // 50, 1, _LONGEST_PART))
    part = mix(corpus.fingerprint[table.document], corpus.sentences.position[table.sentence] // length, seed)
    return (part >> 32) % _FOLDS


def _sample(
    corpus: Corpus, supervision: Supervision, property_: int, limit: float, seed: int
) -> tuple[Ints, Bools, Floats]:
    """About `limit` examples at most, by importance sampling: their occurrences, classes and sample weights."""
    table, labels, rows = corpus.occurrences, supervision.labels, supervision.candidates(property_)
    statements = Statements(rows, np.full(len(rows), property_), np.zeros(len(rows)))
    positive, negative = supervision.targets(statements)
    is_exact = statements.among(labels.exact)
    is_loose = statements.among(labels.loose) & ~is_exact
    positive[is_loose], negative[is_loose] = 0, _WRONG_BOUNDARY

    # A document states its fact at least once, and most likely where the two sides are close.
    closeness = 1 / (3.0 + np.maximum(corpus.distance(rows), 0))
    pairs = Groups(table.subject[rows], table.object[rows], positive > 0)
    share = np.where(is_exact, 1, closeness / pairs.sum(closeness) * np.sqrt(pairs.size()))
    # The two sides of a famous fact meet in many documents, mostly for other reasons.
    aligned = np.flatnonzero((positive > 0) & ~corpus.is_labelled[rows])
    share[aligned] /= np.sqrt(Groups(*corpus.meanings(rows[aligned])).sum(1 / pairs.size()[aligned]).clip(1))

    for_, against = (each.probability_of(statements) for each in (supervision.pseudo, supervision.pseudo_negative))
    weight = np.concatenate([positive * share + for_, np.maximum(negative * share, against)])
    importance, scale = weight * np.concatenate([np.full(len(rows), 15), 0.4 + 10 * closeness]), 1.0
    for _ in range(8):
        scale *= min(1, limit / max(np.minimum(1, scale * importance).sum(), 1))
    chance = np.minimum(1, scale * importance)
    drawn = np.flatnonzero(np.tile(lottery(corpus.story[rows], seed), 2) < chance)
    return np.tile(rows, 2)[drawn], drawn < len(rows), weight[drawn] / chance[drawn]


def _fit(rows: Any, is_true: Bools, weight: Floats, supervised: float, seed: int) -> tuple[Any, float]:
    if is_true.all() or not is_true.any():
        return np.zeros(rows.shape[1]), 0 if is_true.any() else NEVER
    weight = weight * np.where(is_true, _POSITIVE_WEIGHT, 1)
    fits = (
        (1.0, _L1_C, supervised / 2),
        (0.0, _SELF_TRAINED_C + supervised * (_L2_C - _SELF_TRAINED_C), 1 - supervised / 2),
    )
    coefficients, bias = np.zeros(rows.shape[1]), -np.log(_POSITIVE_WEIGHT)
    for l1, strength, share in (each for each in fits if each[2]):
        model = LogisticRegression(
            C=strength, l1_ratio=l1, solver="liblinear", tol=0.02, intercept_scaling=5, random_state=seed
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(rows, is_true, weight)
        coefficients, bias = coefficients + share * model.coef_[0], bias + share * model.intercept_[0]
    return coefficients, float(bias)
