"""The evidence that curators judged, as labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rdfkbc.learn.alignment import Labels
from rdfkbc.learn.arrays import Ints, ints, mix
from rdfkbc.learn.corpus import Corpus
from rdfkbc.learn.proposals import Reviewed
from rdfkbc.learn.statements import Statements
from rdfkbc.rdf.terms import Term

_GUESS = 2
"""A guess weighs like this many verdicts."""

_CITED = 0.16
"""Just enough for a refuted statement to be handed over, so that the rejected fact keeps its quote."""


class Reviews:
    def __init__(self, corpus: Corpus, properties: Sequence[Term], reviewed: Sequence[Reviewed]) -> None:
        self._patterns = corpus.occurrences.pattern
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

        self._confirmed = judged(True)
        # With an ambiguous mention, a passage may be wrong about one meaning and right about another.
        self._refuted = (refuted := judged(False))[~refuted.among(self._confirmed)]

    def added_to(self, labels: Labels) -> Labels:
        """A refuted occurrence is a complete region of its own, without the fact."""
        refuted = self._refuted
        exact, loose, somewhere = (
            each[~each.among(refuted)] for each in (labels.exact, labels.loose, labels.somewhere)
        )
        complete = [
            np.union1d(region, refuted.occurrence[refuted.property == number])
            for number, region in enumerate(labels.complete)
        ]
        exact = Statements.union(exact, self._confirmed)
        return replace(labels, exact=exact, loose=loose, somewhere=somewhere, complete=complete)

    def corrected(self, guesses: Statements) -> Statements:
        """For guesses that were made without labels: the verdicts on a pattern pull its other occurrences along."""

        def alike(judged: Statements) -> Ints:
            keys = np.sort(mix(self._patterns[judged.occurrence], judged.property))
            wanted = mix(self._patterns[guesses.occurrence], guesses.property)
            return keys.searchsorted(wanted, "right") - keys.searchsorted(wanted, "left")

        right, wrong = alike(self._confirmed), alike(self._refuted)
        return guesses.with_probability((_GUESS * guesses.probability + right) / (_GUESS + right + wrong))

    def cited(self, statements: Statements) -> Statements:
        return Statements.union(statements, self._refuted.with_probability(np.full(len(self._refuted), _CITED)))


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
