"""Verdicts are imputed from the classifier and the retrieval, as the judged statements teach."""

from types import SimpleNamespace

import numpy as np

from rdfkbc.score.arrays import sigmoid
from rdfkbc.score.judging.imputation import Imputation
from rdfkbc.score.statements import Statements

SIZE = 6000
CORPUS = SimpleNamespace(
    occurrences=SimpleNamespace(pattern=np.arange(SIZE) % 51, subject=np.zeros(SIZE, int), object=np.zeros(SIZE, int)),
    referents=SimpleNamespace(label=np.zeros(1, int)),
)


def test_it_finds_the_judges_odds_on_statements_that_it_has_not_seen():
    random = np.random.default_rng(0)
    classifier, retrieved = random.uniform(-4, 2, SIZE), random.uniform(-4, 0, SIZE)
    classified = Statements(np.arange(SIZE), np.arange(SIZE) % 2, sigmoid(classifier))
    classified = Statements.union(classified)
    rows = classified.occurrence
    odds = 1.1 * classifier[rows] + 0.2 * retrieved[rows] - 1.5 * classified.property
    retrieval = SimpleNamespace(log_odds=lambda statements: retrieved[statements.occurrence])
    is_judged = rows < SIZE / 2

    imputation = Imputation(CORPUS, retrieval, classified, classified.with_probability(sigmoid(odds))[is_judged], 2)

    assert abs(sigmoid(imputation.log_odds(classified[~is_judged])) - sigmoid(odds[~is_judged])).mean() < 0.02


def test_without_verdicts_the_classifier_still_ranks():
    classified = Statements(np.arange(3), np.zeros(3, int), np.array([0.1, 0.5, 0.9]))
    retrieval = SimpleNamespace(log_odds=lambda statements: np.zeros(len(statements)))
    assert (np.diff(Imputation(CORPUS, retrieval, classified, Statements.union(), 1).log_odds(classified)) > 0).all()


def test_a_wording_that_the_judge_believed_is_believed_where_it_was_not_judged():
    classified = Statements(np.arange(SIZE), np.zeros(SIZE, int), np.full(SIZE, 0.2))
    retrieval = SimpleNamespace(log_odds=lambda statements: np.zeros(len(statements)))
    is_true, is_judged = CORPUS.occurrences.pattern < 10, np.arange(SIZE) < SIZE / 2
    imputation = Imputation(CORPUS, retrieval, classified, classified.with_probability(is_true * 1.0)[is_judged], 1)
    assert ((imputation.log_odds(classified[~is_judged]) > 0) == is_true[~is_judged]).all()
