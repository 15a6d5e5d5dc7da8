"""Joins the trained reader's opinion of each statement to the classifier's.

The reader knows the sentences that it was trained on by heart. So how far to trust it is fitted on the text that it
held out, starting from equal trust.
"""

import numpy as np
from scipy.optimize import minimize

from rdfkbc.rdf.terms import Term
from rdfkbc.score.arrays import Floats, Ints, join, logit, mix, sigmoid
from rdfkbc.score.calibration import surprise
from rdfkbc.score.context import claims
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.rivals import clusters
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision import Supervision

_SILENCE = -5.5
"""The log-odds of a statement that a scorer did not find worth listing."""

_START = np.array([0.4, 0.5, 0.0, 0.0, 0.0, 0.0])
"""The weights of the inputs, before any are fitted."""

_FIRMNESS = np.array([5, 5, 30, 3, 3, 1])
_INCOMPLETE = 0.03
"""What an example weighs where labels are incomplete, since there a scorer that is right may well seem wrong."""

_LEAST_SAY = 1 / 3
"""The reader's weight beside the classifier's. With less it adds too little to pay for calibrating on less text."""

_OWN_BOUNDS = 0.01
"""Where both read the same words, the reader's bounds win. Labels cannot tell: their names are known already."""


def read_statements(corpus: Corpus, properties: list[Term]) -> Statements:
    """What the reader found, where extraction has an occurrence for it."""
    numbers = {term: number for number, term in enumerate(properties)}
    return Statements.union(
        Statements.of(
            (offset + claim.occurrence, numbers[claim.property], claim.confidence or 0.5)
            for reading, offset in zip(corpus.readings, corpus.occurrences.offsets.tolist(), strict=False)
            for claim in reading.claims
            if claim.property in numbers
        )
    )


def blend(corpus: Corpus, supervision: Supervision, classified: Statements, read: Statements) -> Statements | None:
    """The statements of both, each with one probability. None if the classifier is better left alone."""
    both = Statements.union(classified, read)
    by_classifier, by_reader = _nearest_odds(corpus, both, classified), _nearest_odds(corpus, both, read)
    same_claim, crosses = claims(corpus, both), corpus.crosses_sentences(both.occurrence)
    # Where one of them could not look, the other speaks for it.
    is_new = (by_classifier == _SILENCE) & corpus.occurrences.claimed_only[both.occurrence]
    is_far = (by_reader == _SILENCE) & crosses
    by_classifier, by_reader = (
        np.where(is_new, by_reader - 2, by_classifier),
        np.where(is_far, by_classifier, by_reader),
    )
    elsewhere = same_claim.max(by_reader) - by_reader
    inputs = np.column_stack([by_classifier, by_reader, elsewhere, is_new, is_far, np.ones(len(both))])

    rows = np.flatnonzero(corpus.is_unseen[both.occurrence] & same_claim.is_best(inputs @ _START))
    truth, weight = supervision.judge_all(both[rows])
    weight *= np.where(supervision.is_exhaustive[both.property[rows]], 1, _INCOMPLETE)

    def loss(x: Floats) -> float:
        return surprise(sigmoid(inputs[rows] @ x), truth, weight) + float(_FIRMNESS @ (x - _START) ** 2)

    fitted = minimize(loss, _START, method="L-BFGS-B", bounds=[(0, None)] * 3 + [(None, None)] * 3).x.round(2)
    if fitted[1] < _LEAST_SAY * fitted[0]:
        return None
    odds = (inputs @ fitted).clip(-12, 12).round(3)
    return both.with_probability(sigmoid(odds + _OWN_BOUNDS * both.among(read)))


def _nearest_odds(corpus: Corpus, statements: Statements, scored: Statements) -> Floats:
    """For each statement, the best log-odds among those of its property whose mentions overlap its own."""
    table, mentions, cluster = corpus.occurrences, corpus.mentions, clusters(corpus)

    def keys(each: Statements) -> Ints:
        return mix(each.property, cluster[table.left[each.occurrence]], cluster[table.right[each.occurrence]])

    scored = scored[np.argsort(keys(scored))]
    ours, theirs = join(keys(statements), keys(scored))
    overlap = np.ones(len(ours), bool)
    for side in (table.left, table.right):
        overlap &= mentions.overlap(side[statements.occurrence[ours]], side[scored.occurrence[theirs]])
    odds = np.full(len(statements), _SILENCE)
    np.maximum.at(odds, ours[overlap], logit(scored.probability[theirs[overlap]]))
    return odds
