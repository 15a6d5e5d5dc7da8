"""Draws the classifier's training sample for a property."""

from typing import NamedTuple

import numpy as np

from rdfkbc.score.arrays import Bools, Floats, Groups, Ints, lottery
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.supervision import Supervision

_WRONG_BOUNDARY = 0.3
"""The weight of a negative example that overlaps a labelled fact."""


class Examples(NamedTuple):
    occurrence: Ints
    is_true: Bools
    weight: Floats

    @classmethod
    def of(cls, rows: Ints, truth: Floats, weight: Floats) -> "Examples":
        """A doubtful example is both positive and negative, in proportion."""
        weights = np.concatenate([weight * truth, weight * (1 - truth)])
        return cls(np.tile(rows, 2), np.repeat([True, False], len(rows)), weights).chosen(weights > 0)

    def chosen(self, rows: Bools) -> "Examples":
        return Examples(self.occurrence[rows], self.is_true[rows], self.weight[rows])

    def sampled(self, importance: Floats, limit: int, tickets: Floats) -> "Examples":
        """At most about `limit`, each kept with a chance that follows its importance, and weighted to make up."""
        scale = 1.0
        for _ in range(8):
            scale *= min(1, limit / max(np.minimum(1, scale * importance).sum(), 1))
        chance = np.minimum(1, scale * importance)
        return self._replace(weight=self.weight / chance).chosen(tickets < chance)


def draw_examples(corpus: Corpus, supervision: Supervision, property_: int, limit: int, seed: int) -> Examples:
    table, labels = corpus.occurrences, supervision.labels
    rows = supervision.candidates(property_)
    truth, weight = supervision.judge(property_, rows)
    is_exact, is_loose = (
        np.isin(rows, each.occurrence[each.property == property_], kind="table")
        for each in (labels.exact, labels.loose)
    )
    is_loose &= ~is_exact
    truth[is_loose], weight[is_loose] = 0, _WRONG_BOUNDARY

    # A document states its fact at least once, and most likely where the two sides are close.
    closeness = _closeness(corpus, rows)
    pairs = Groups(table.subject[rows], table.object[rows], truth > 0)
    weight *= np.where(is_exact, 1, closeness / pairs.sum(closeness) * np.sqrt(pairs.size()))
    # The two sides of a famous fact meet in many documents, mostly for other reasons.
    guessed = np.flatnonzero((truth > 0) & ~corpus.is_labelled[rows])
    weight[guessed] /= np.sqrt(Groups(*corpus.meanings(rows[guessed])).sum(1 / pairs.size()[guessed]).clip(1))

    examples = Examples.of(rows, truth, weight)
    telling = np.where(examples.is_true, 15, 0.4 + 10 * _closeness(corpus, examples.occurrence))
    return examples.sampled(examples.weight * telling, limit, lottery(corpus.story[examples.occurrence], seed))


def _closeness(corpus: Corpus, rows: Ints) -> Floats:
    return 1 / (3.0 + np.maximum(corpus.distance(rows), 0))
