"""The verdict that a statement would get: for choosing what to judge, and where the budget does not reach.

The classifier and the retrieval rank statements well, but their odds are not the judge's. A logistic regression on the
judged statements joins the two (stacking) with how the verdicts went on similar statements (target encoding). The
classifier is cross-fitted and a statement's own verdict is left out, so the judged ones look like any other.
"""

import numpy as np
from scipy.optimize import minimize

from rdfkbc.score.arrays import Floats, Ints, join, logit, mix, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.judging.retrieval import Retrieval
from rdfkbc.score.signals.classifier import NEVER
from rdfkbc.score.statements import Statements

_PRIOR = np.array([0.5, 0.4, 1.5, 0, 0, 0, 0, 0])
"""The weights of the classifier and of the retrieval, the bias, and those of the groups, before any verdict."""
_L2 = 10
_PRIOR_TRUTHS = 0.3
"""The weight of the mean verdict in that of a group, in true statements."""


class Imputation:
    def __init__(
        self, corpus: Corpus, retrieval: Retrieval, classified: Statements, verdicts: Statements, properties: int
    ) -> None:
        self._corpus, self._retrieval, self._classified, self._verdicts = corpus, retrieval, classified, verdicts
        matrix, size = self._columns(verdicts), len(_PRIOR)

        def loss(x: Floats) -> tuple[float, Floats]:
            odds = matrix @ (_PRIOR + x[:size]) + x[size + verdicts.property]
            error = sigmoid(odds) - verdicts.probability
            gradient = np.concatenate([error @ matrix, np.bincount(verdicts.property, error, properties)])
            log_loss = np.logaddexp(0, odds).sum() - verdicts.probability @ odds
            return float(log_loss + _L2 * x @ x / 2), np.asarray(gradient + _L2 * x)

        fitted = minimize(loss, np.zeros(size + properties), jac=True, method="L-BFGS-B").x.round(2)
        self._weights, self._biases = _PRIOR + fitted[:size], fitted[size:]

    def log_odds(self, statements: Statements) -> Floats:
        return np.asarray(self._columns(statements) @ self._weights + self._biases[statements.property])

    def _columns(self, statements: Statements) -> Floats:
        verdicts, classifier = self._verdicts, logit(self._classified.probability_of(statements)).clip(NEVER)
        columns = [classifier, self._retrieval.log_odds(statements), np.ones(len(statements))]
        usual = verdicts.probability.sum() / max(len(verdicts), 1)
        own, is_judged = verdicts.probability_of(statements), statements.among(verdicts)
        for ours, theirs in zip(self._groups(statements), self._groups(verdicts), strict=True):
            keys, index, sizes = np.unique(theirs, return_inverse=True, return_counts=True)
            rows, places = join(ours, keys)
            truths = np.bincount(rows, np.bincount(index, verdicts.probability)[places], len(ours)) - own
            expected = usual * (np.bincount(rows, sizes[places], len(ours)) - is_judged)
            columns.append(np.log((truths + _PRIOR_TRUTHS) / (expected + _PRIOR_TRUTHS)))
        return np.column_stack(columns)

    def _groups(self, statements: Statements) -> list[Ints]:
        table, label, rows = self._corpus.occurrences, self._corpus.referents.label, statements.occurrence
        parts = table.pattern[rows], label[table.subject[rows]], label[table.object[rows]]
        return [mix(*parts), *(mix(statements.property, each) for each in (*parts, mix(*parts)))]
