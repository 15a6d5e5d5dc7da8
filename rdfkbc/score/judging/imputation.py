"""The verdict that a statement would get, where the budget does not reach it.

The classifier and the retrieval rank statements well, but their odds are not the judge's. A logistic regression on the
judged statements joins the two (stacking). The classifier is cross-fitted, so its odds there are as good as elsewhere.
"""

import numpy as np
from scipy.optimize import minimize

from rdfkbc.score.arrays import Floats, logit, sigmoid
from rdfkbc.score.judging.retrieval import Retrieval
from rdfkbc.score.signals.classifier import NEVER
from rdfkbc.score.statements import Statements

_PRIOR = np.array([0.5, 0.4, 1.5])
"""The weights of the classifier and of the retrieval, and the bias, before any verdict."""
_L2 = 10


class Imputation:
    def __init__(self, retrieval: Retrieval, classified: Statements, verdicts: Statements, properties: int) -> None:
        self._retrieval, self._classified = retrieval, classified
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
        classifier = logit(self._classified.probability_of(statements)).clip(NEVER)
        return np.column_stack([classifier, self._retrieval.log_odds(statements), np.ones(len(statements))])
