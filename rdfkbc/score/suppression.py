"""Non-maximum suppression, among statements that read the same words in different ways."""

import numpy as np

from rdfkbc.knowledge import Knowledge
from rdfkbc.score.arrays import Groups, ints
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.statements import Statements


def suppress(knowledge: Knowledge, corpus: Corpus, statements: Statements) -> Statements:
    """Of statements of one property whose mentions overlap on both sides, keep the likeliest.

    The words "her son Ben" state a child and a parent, but are one witness. So the two directions of a symmetric
    property compete too, as do inverses. The reasoner entails the other.
    """
    mentions, cluster = corpus.mentions, corpus.mentions.cluster
    numbers = {iri: number for number, iri in enumerate(knowledge.properties)}
    first = ints(numbers[min((each.inverses | {iri}) & numbers.keys())] for iri, each in knowledge.properties.items())
    is_symmetric = np.array([each.symmetric for each in knowledge.properties.values()], bool)
    property_ = first[statements.property]
    left, right = corpus.occurrences.left[statements.occurrence], corpus.occurrences.right[statements.occurrence]
    swapped = np.where(
        is_symmetric[property_], mentions.first[left] > mentions.first[right], property_ != statements.property
    )
    left, right = np.where(swapped, right, left), np.where(swapped, left, right)
    kept, open_ = np.zeros(len(statements), bool), np.arange(len(statements))
    while len(open_):
        groups = Groups(property_[open_], cluster[left[open_]], cluster[right[open_]])
        is_best = groups.is_best(statements.probability[open_])
        kept[open_[is_best]] = True
        best = groups.max(np.where(is_best, open_, -1)).astype(np.int64)
        open_ = open_[~(mentions.overlap(left[open_], left[best]) & mentions.overlap(right[open_], right[best]))]
    return statements[kept]
