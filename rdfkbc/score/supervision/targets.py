"""Targets and sample weights, from labels and from the seed.

Outside regions labelled complete, a pair without a fact is only unlabelled. It serves as a negative example, with a
weight that says how surely the seed or the labels would have held the fact.
"""

from typing import NamedTuple

import numpy as np

from rdfkbc.score.arrays import Floats, Groups, Ints
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import SUBJECT, Entities
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.alignment import Labels
from rdfkbc.score.supervision.distant import DistantSupervision

_SUPERVISED_AT, _TRUSTED_AT = 13, 10
"""The numbers of facts at which `supervised`, and the share of self-training, are halfway."""
_SELF_TRAINED = 0.7
"""The classifier's greatest share where it has learned only from the description."""
_WEAK_PRIOR, _LABEL_WORTH = 100, 10
"""Weak examples weigh half once the complete labels are a tenth as many as they and this prior together."""

# The weights of unlabelled pairs as negative examples.
_HAS_ANOTHER_FACT, _BACKGROUND = 0.5, 0.1
_PER_PSEUDO_LABEL, _PER_LABEL, _PER_WEAK_FACT = 5, 20, 50
"""Of all the background together: a large corpus must not drown a small seed."""


class Targets(NamedTuple):
    """What each example weighs as a positive and as a negative. A doubtful one is both, in proportion."""

    positive: Floats
    negative: Floats


def _saturating(count: Floats, half: float) -> Floats:
    """From 0 to 1, and slowly at first: a classifier learns next to nothing from a handful of examples."""
    return count**2 / (count**2 + half**2)


class Supervision:
    def __init__(
        self, corpus: Corpus, entities: Entities, labels: Labels, distant: DistantSupervision, guessed: Statements
    ) -> None:
        """`guessed` are the statements that a description, the judge or another extractor speaks for, or against."""
        self._corpus, self._entities, self.labels = corpus, entities, labels
        self.is_usable = corpus.occurrences.asserted & corpus.is_original
        aligned = distant.denoised()
        self.positive = positive = Statements.union(labels.positive, aligned[~labels.is_complete(aligned)])
        is_complete = labels.is_complete(positive)
        worth = np.where(is_complete, 1, distant.informativeness(positive))
        self.informative = positive.with_probability(positive.probability * worth)
        """The positives, each with how much it says about its wording."""

        exhaustive, weak = (self.count_facts(self.informative[rows]) for rows in (is_complete, ~is_complete))
        self.weak_weight: Floats = 1 / (1 + _LABEL_WORTH * exhaustive / (weak + _WEAK_PRIOR))
        """By property, what examples outside complete regions weigh."""

        self.support: Floats = exhaustive + weak * self.weak_weight
        """By property, the number of different facts among its examples."""

        self.supervised: Floats = _saturating(self.support, _SUPERVISED_AT)
        """By property, from 0 to 1: how far its examples replace its description."""

        guessed = guessed[~labels.is_complete(guessed) & ~guessed.among(self.positive)]
        is_likely, worth = guessed.probability > 0.5, 1 - self.supervised[guessed.property]
        self._likely = guessed[is_likely & ~corpus.is_labelled[guessed.occurrence]]
        self.pseudo = Statements.union(guessed.with_probability(guessed.probability * worth)[is_likely])
        """Pseudo-labels, with their sample weights."""
        self.pseudo_negative = Statements.union(guessed.with_probability((1 - guessed.probability) * worth)[~is_likely])

        self.size: Floats = self.support + self.count_facts(self.pseudo)
        self_trained = _SELF_TRAINED * _saturating(self.size, _TRUSTED_AT)
        self.classifier_share: Floats = self.supervised + (1 - self.supervised) * self_trained
        """By property, beside the description's."""

        self._background = _PER_PSEUDO_LABEL * (self.size - self.support) + _PER_LABEL * exhaustive
        self._background += _PER_WEAK_FACT * self.count_facts(positive[~is_complete]) * self.weak_weight
        self._candidate_counts: dict[int, int] = {}

    def candidates(self, property_: int) -> Ints:
        """The occurrences that can be examples."""
        # Pairs that only an extractor made would mislead: on text that it was trained on, they are all true.
        rows = np.flatnonzero(self.is_usable & ~self._corpus.occurrences.claimed_only)
        rows = rows[self._entities.admits(property_, rows, blind=True)]
        self._candidate_counts[property_] = len(rows)
        return rows

    def _candidate_count(self, property_: int) -> int:
        counts = self._candidate_counts
        return counts[property_] if property_ in counts else len(self.candidates(property_))

    def targets(self, statements: Statements) -> Targets:
        table, truth = self._corpus.occurrences, self.positive.probability_of(statements)
        weight = np.zeros(len(statements))
        for number, rows in statements.by_property():
            occurrences = statements.occurrence[rows]
            stated = self.positive.occurrence[self.positive.property == number]
            has_value = (self._entities.seed_count(number, SUBJECT, elsewhere=False) > 0)[table.subject[occurrences]]
            # Without these, a property with few examples would claim every wording of others that join the same sorts.
            is_taken = np.isin(occurrences, self.positive.occurrence, kind="table")
            is_beside = np.isin(table.sentence[occurrences], table.sentence[stated], kind="table")
            weak = self.weak_weight[number] * np.maximum(
                is_beside, _HAS_ANOTHER_FACT * np.maximum(has_value * self.supervised[number], is_taken)
            )
            background = min(_BACKGROUND, self._background[number] / max(self._candidate_count(number), 1))
            weight[rows] = np.maximum(weak, background * ~statements[rows].among(self._likely))
        weight[self.labels.is_complete(statements) | statements.among(self.labels.positive)] = 1
        weight *= self.is_usable[statements.occurrence]
        return Targets(weight * truth, weight * (1 - truth))

    def count_facts(self, statements: Statements) -> Floats:
        statements = statements[self.is_usable[statements.occurrence]]
        sides = self._corpus.meanings(statements.occurrence)
        is_best = Groups(statements.property, np.minimum(*sides), np.maximum(*sides)).is_best(statements.probability)
        return np.bincount(statements.property, is_best * statements.probability, len(self.labels.complete)).astype(
            float
        )
