"""Training examples, from labels where a property has enough of them and otherwise from the seed.

Outside regions labelled complete, a pair without a fact is only unknown. It serves as a negative example, with a
weight that says how surely the seed or the labels would have held the fact.
"""

from typing import NamedTuple

import numpy as np

from rdfkbc.score.alignment import Labels
from rdfkbc.score.arrays import Bools, Floats, Groups, Ints
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import SUBJECT, Entities
from rdfkbc.score.statements import Statements

_FEWEST_LABELS = 10
_SUBJECT_HAS_VALUE = _HAS_ANOTHER_FACT = 0.5


class _Background(NamedTuple):
    """What pairs weigh about which nothing is known."""

    each: float
    per_fact: float
    """All together, for each positive fact: a large corpus must not drown a small seed."""


_BESIDE_LABELS, _BESIDE_SEED = _Background(0.02, 10), _Background(0.1, 50)


class Verdicts(NamedTuple):
    truth: Floats
    """The probability that the example is positive."""
    weight: Floats
    """1 for a sure example, 0 for none."""


class Supervision:
    def __init__(self, corpus: Corpus, entities: Entities, labels: Labels, guesses: Statements) -> None:
        """`guesses` are the positives of distant supervision, each with how far it can be trusted."""
        self._corpus, self._entities, self.labels = corpus, entities, labels
        self._usable = corpus.occurrences.asserted & corpus.is_original
        labelled, guesses = labels.positive, guesses[~labels.is_complete(guesses)]
        from_labels = self._count_facts(labelled[labels.is_complete(labelled)])
        self.is_exhaustive: Bools = (from_labels >= _FEWEST_LABELS) & (10 * from_labels >= self._count_facts(guesses))
        """By property, whether labels in complete regions are enough to learn it without the guesses."""

        self.positive = Statements.union(labelled, guesses[~self.is_exhaustive[guesses.property]])
        self.support = self._count_facts(self.positive)
        """By property, the number of different facts among its examples."""

    def candidates(self, property_: int) -> Ints:
        """The occurrences that can be examples."""
        # The reader's own pairs would mislead: on the text that it was trained on, they are all true.
        rows = np.flatnonzero(self._usable & ~self._corpus.occurrences.claimed_only)
        return rows[self._entities.admits(property_, rows, blind=True)]

    def judge(self, property_: int, occurrences: Ints) -> Verdicts:
        table = self._corpus.occurrences
        positive = self.positive[self.positive.property == property_]
        truth = np.zeros(len(table))
        truth[positive.occurrence] = positive.probability
        truth = truth[occurrences]

        background = _BESIDE_LABELS if self.is_exhaustive[property_] else _BESIDE_SEED
        share = background.per_fact * self.support[property_] / max(len(self.candidates(property_)), 1)
        weight = np.full(len(occurrences), min(background.each, share))
        is_sure = (truth > 0) | np.isin(occurrences, self.labels.complete[property_], kind="table")
        if not self.is_exhaustive[property_]:
            has_value = self._entities.seed_count(property_, SUBJECT, elsewhere=False) > 0
            weight[has_value[table.subject[occurrences]]] = _SUBJECT_HAS_VALUE
            # Without these, a property with few examples would claim every wording of others that join the same sorts.
            # Labels that are incomplete often give a pair just one of its properties.
            is_taken = np.isin(occurrences, self.positive.occurrence, kind="table")
            weight[is_taken & ~self._corpus.is_labelled[occurrences]] = _HAS_ANOTHER_FACT
            is_sure |= np.isin(table.sentence[occurrences], table.sentence[positive.occurrence], kind="table")
        weight[is_sure] = 1
        return Verdicts(truth, weight * self._usable[occurrences])

    def judge_all(self, statements: Statements) -> Verdicts:
        """Where labels are exhaustive, they alone count."""
        verdicts = Verdicts(np.zeros(len(statements)), np.zeros(len(statements)))
        for number, rows in statements.by_property():
            verdicts.truth[rows], verdicts.weight[rows] = self.judge(number, statements.occurrence[rows])
        verdicts.weight[self.is_exhaustive[statements.property] & (verdicts.weight < 1)] = 0
        return verdicts

    def _count_facts(self, statements: Statements) -> Ints:
        statements = statements[self._usable[statements.occurrence]]
        sides = self._corpus.meanings(statements.occurrence)
        facts = Groups(statements.property, np.minimum(*sides), np.maximum(*sides))
        return np.bincount(statements.property[facts.firsts], minlength=len(self.labels.complete))
