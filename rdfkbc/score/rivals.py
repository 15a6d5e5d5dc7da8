"""Chooses between statements that read the same words in different ways."""

import numpy as np

from rdfkbc.score.arrays import Bools, Groups, Ints
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.statements import Statements


def clusters(corpus: Corpus) -> Ints:
    """By mention, a number that chains of overlapping mentions share."""
    mentions = corpus.mentions
    order = np.argsort(mentions.first, kind="stable")
    reach = np.maximum.accumulate(mentions.stop[order])
    numbers = np.zeros(len(order), np.int64)
    numbers[order[1:]] = np.cumsum(mentions.first[order[1:]] >= reach[:-1])
    return numbers


def without_rivals(corpus: Corpus, statements: Statements, is_symmetric: Bools) -> Statements:
    """Of statements of one property whose mentions overlap on both sides, keep the likeliest.

    The two directions of a symmetric property are rivals too.
    """
    mentions, cluster = corpus.mentions, clusters(corpus)
    left, right = corpus.occurrences.left[statements.occurrence], corpus.occurrences.right[statements.occurrence]
    swapped = is_symmetric[statements.property] & (mentions.first[left] > mentions.first[right])
    left, right = np.where(swapped, right, left), np.where(swapped, left, right)
    kept, open_ = np.zeros(len(statements), bool), np.arange(len(statements))
    while len(open_):
        groups = Groups(statements.property[open_], cluster[left[open_]], cluster[right[open_]])
        is_best = groups.is_best(statements.probability[open_])
        kept[open_[is_best]] = True
        best = groups.max(np.where(is_best, open_, -1)).astype(np.int64)
        open_ = open_[~(mentions.overlap(left[open_], left[best]) & mentions.overlap(right[open_], right[best]))]
    return statements[kept]
