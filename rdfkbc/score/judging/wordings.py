"""What the verdicts so far say of each wording: a dependency path between two types of entity.

The retrieval goes by words, so it overlooks that "Tarn, Ohio" states "located in". A few verdicts on a common wording
show that, and make all of its occurrences likelier. The counts are those of a gamma-Poisson model.
"""

import numpy as np

from rdfkbc.score.arrays import Floats, Groups, Ints, join, mix
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.statements import Statements

_PRIOR_TRUTHS = 0.3
"""The weight of the retrieval's own estimate, in true statements."""


class Wordings:
    def __init__(self, corpus: Corpus) -> None:
        table, label = corpus.occurrences, corpus.referents.label
        groups = Groups(table.pattern, label[table.subject], label[table.object])
        self.number: Ints = groups.index
        """By occurrence."""
        self.frequency: Floats = groups.sum(corpus.is_original).clip(1)
        """By occurrence, how common its wording is."""

    def keys(self, statements: Statements) -> Ints:
        return mix(self.number[statements.occurrence], statements.property)

    def total(self, statements: Statements, over: Statements) -> Floats:
        """For each of the first, the summed probabilities of the others of its wording and property."""
        keys, index = np.unique(self.keys(over), return_inverse=True)
        rows, places = join(self.keys(statements), keys)
        return np.bincount(rows, np.bincount(index, over.probability)[places], len(statements)).astype(float)

    def shift(self, statements: Statements, expected: Statements, observed: Statements) -> Floats:
        """In log-odds, by how far the verdicts on the same wording and property have beaten expectation."""
        truths, guesses = (self.total(statements, each) + _PRIOR_TRUTHS for each in (observed, expected))
        return np.log(truths / guesses)

    def like(self, examples: Statements) -> Statements:
        """All statements with the wording and the property of an example."""
        examples = examples[Groups(self.keys(examples)).firsts]
        order = np.argsort(self.number, kind="stable")
        rows, places = join(self.number[examples.occurrence], self.number[order])
        return Statements(order[places], examples.property[rows], np.zeros(len(rows)))
