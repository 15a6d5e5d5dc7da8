"""The evidence that curators judged, as labels and as a correction of each wording's scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rdfkbc.rdf.terms import Term
from rdfkbc.score.arrays import Floats, Groups, ints, sigmoid
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.proposals import Reviewed
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.alignment import Labels

_L2_STRENGTH = 0.3
"""The precision of the prior on a shift: one rejection takes a wording from 0.9 to 0.6, and three to 0.3."""

_STEPS = 30


class Decisions:
    def __init__(self, corpus: Corpus, properties: Sequence[Term], reviewed: Sequence[Reviewed]) -> None:
        self._corpus = corpus
        numbers = {property_: number for number, property_ in enumerate(properties)}
        rows = _rows_about(corpus, {each.fact[0] for each in reviewed}, {each.fact[2] for each in reviewed})

        def judged(holds: bool) -> Statements:
            return Statements.union(
                Statements.of(
                    (rows[occurrence], numbers[each.fact[1]], 1.0)
                    for each in reviewed
                    for occurrence in each.occurrences
                    if each.holds == holds and each.fact[1] in numbers and occurrence in rows
                )
            )

        self.confirmed = judged(True)
        # With an ambiguous mention, a passage may be wrong about one meaning and right about another.
        self.refuted = (refuted := judged(False))[~refuted.among(self.confirmed)]
        self.all = Statements.union(self.confirmed, self.refuted)

    def added_to(self, labels: Labels) -> Labels:
        """A refuted occurrence is a complete region of its own, without the fact."""
        refuted = self.refuted
        exact, loose, somewhere = (
            each[~each.among(refuted)] for each in (labels.exact, labels.loose, labels.somewhere)
        )
        complete = [
            np.union1d(region, refuted.occurrence[refuted.property == number])
            for number, region in enumerate(labels.complete)
        ]
        exact = Statements.union(exact, self.confirmed)
        return replace(labels, exact=exact, loose=loose, somewhere=somewhere, complete=complete)

    def shift(self, statements: Statements, log_odds: Floats) -> Floats:
        """The log-odds by which each wording must move to agree with the decisions on it: a random intercept.

        Fitting the classifier again would let one rejection move unrelated facts, and it ranks the rest no better.
        """
        is_right = statements.among(self.confirmed)
        # Pairs across sentences share a pattern, but no wording.
        judged = (is_right | statements.among(self.refuted)) & ~self._corpus.crosses_sentences(statements.occurrence)
        wordings = Groups(self._corpus.occurrences.pattern[statements.occurrence], statements.property).index
        wording, size = wordings[judged], wordings.max(initial=0) + 1
        curvature = np.bincount(wording, minlength=size) / 4 + _L2_STRENGTH  # an upper bound, so no step overshoots
        shift = np.zeros(size)
        for _ in range(_STEPS):
            errors = is_right[judged] - sigmoid(log_odds[judged] + shift[wording])
            shift += (np.bincount(wording, errors, size) - _L2_STRENGTH * shift) / curvature
        return shift[wordings]


def _rows_about(corpus: Corpus, subjects: set[Term], objects: set[Term]) -> dict[Term, int]:
    """The occurrences that may join one of the subjects to one of the objects, by name."""
    if not subjects:
        return {}
    is_subject, is_object = (
        ints(any(meaning.term in terms for meaning in referent.meanings) for referent in corpus.referents.items)
        for terms in (subjects, objects)
    )
    rows = np.flatnonzero(is_subject[corpus.occurrences.subject] & is_object[corpus.occurrences.object]).tolist()
    return {reading.occurrence_term(occurrence): row for row in rows for reading, occurrence in [corpus.locate(row)]}
