"""SOFIE's way to learn, which needs only a handful of facts: a pattern that joins a fact's sides expresses it."""

from collections import Counter

import numpy as np

from rdfkbc.evidence.reading import Source
from rdfkbc.knowledge import Knowledge
from rdfkbc.score.arrays import Bools, Floats, Groups, Ints, code, ints, mix
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import OBJECT, SUBJECT, Entities
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision import Supervision

_DOUBT = 0.3
"""Weighs like this many counter-examples, so that one example gives 0.77 and three give 0.91."""

_SMALL_SEED = 20
"""In a seed of fewer facts, which were probably chosen to teach, a repeated value says little."""


def score_by_patterns(
    knowledge: Knowledge,
    corpus: Corpus,
    entities: Entities,
    supervision: Supervision,
    wanted: Bools,
    refuted: Statements,
) -> Statements:
    """Each occurrence of a pattern is as likely as the pattern's examples outweigh its counter-examples."""
    if not wanted.any():
        return Statements.union()
    table = corpus.occurrences
    examples = supervision.positive
    examples = examples[table.asserted[examples.occurrence] & ~corpus.crosses_sentences(examples.occurrence)]
    credit = _credit(corpus, examples) * _informativeness(knowledge, corpus, entities, supervision, examples)
    functional = [each.functional for each in knowledge.properties.values()]
    found = []
    for number in np.flatnonzero(wanted).tolist():
        own = examples.property == number
        taught = examples.occurrence[own]
        support = np.bincount(table.pattern[taught], credit[own], len(table.patterns))
        rows = np.flatnonzero(support[table.pattern] > 0)
        rows = rows[entities.admits(number, rows)]
        resemblance = _resemblance(corpus, entities, rows, taught)

        has_other_value = (entities.seed_count(number, SUBJECT, elsewhere=False) > 0)[table.subject[rows]]
        is_ruled_out = np.isin(rows, supervision.labels.complete[number]) | np.isin(rows, examples.occurrence)
        is_ruled_out |= np.isin(rows, refuted.occurrence[refuted.property == number])
        against = np.where(is_ruled_out, 1, has_other_value * (0.4 if functional[number] else 0.15)) * resemblance
        against *= table.asserted[rows] & ~np.isin(table.sentence[rows], table.sentence[taught])
        # A wording that joins the same two the other way round as well cannot tell subject from object.
        against[np.isin(mix(table.right[rows], table.left[rows]), mix(table.left[taught], table.right[taught]))] = 1
        against[np.isin(rows, taught)] = 0
        pairs = Groups(table.pattern[rows], *corpus.meanings(rows))
        doubt = _DOUBT + np.bincount(table.pattern[rows], against * pairs.is_best(against), len(support))
        probability = (support / (support + doubt))[table.pattern[rows]] * resemblance
        found.append(Statements(rows, np.full(len(rows), number), probability.round(4)))
    return Statements.union(*found)


def _credit(corpus: Corpus, examples: Statements) -> Floats:
    """What each example adds to its pattern: up to 1 for each different fact.

    A fact that a better pattern explains says little for a pattern that happens to join it too, and a pattern that
    mostly goes with one property says little for another that happens to hold as well.
    """
    table, rows = corpus.occurrences, examples.occurrence
    pattern, fact = table.pattern[rows], mix(examples.property, *corpus.meanings(rows))
    is_distinct = Groups(pattern, fact).is_first()
    facts = Groups(pattern, examples.property).sum(is_distinct)
    strength = facts * np.where(_has_content(corpus, pattern), 1, 0.3)
    explained = strength / Groups(fact).max(strength) * facts / Groups(rows).max(facts)
    return np.asarray(is_distinct * explained**2.5 * (strength / facts) ** 2)


def _informativeness(
    knowledge: Knowledge, corpus: Corpus, entities: Entities, supervision: Supervision, examples: Statements
) -> Floats:
    """Where most of the seed has one value, any wording that puts that value near a known name aligns.

    Such alignments come by the dozen in a large corpus, so the fall is steep.
    """
    sizes, share = Counter(predicate for _, predicate, _ in knowledge.facts), np.zeros(len(examples))
    iris, objects = list(knowledge.properties), corpus.occurrences.object[examples.occurrence]
    for number, rows in examples.by_property():
        facts = entities.seed_count(number, OBJECT, elsewhere=False)[objects[rows]]
        share[rows] = np.maximum(facts - 1, 0) / (sizes[iris[number]] + _SMALL_SEED)
    return np.where(examples.among(supervision.labels.positive), 1, (1 - share) ** 4)


def _has_content(corpus: Corpus, patterns: Ints) -> Bools:
    """Whether each has a verb, noun or adjective. "X and Y" and "X of Y" join anything."""
    tokens = corpus.tokens
    content = set(np.unique(tokens.lemma[tokens.is_pos("VERB", "NOUN", "ADJ", "PROPN")]).tolist())
    content -= {code("be")}
    steps = (corpus.occurrences.patterns[pattern].split()[1:-1] for pattern in patterns)
    return ints(any(code(step) in content for step in path) for path in steps).astype(bool)


def _resemblance(corpus: Corpus, entities: Entities, rows: Ints, examples: Ints) -> Floats:
    """Up to 1 where the mentions are like the examples': "born in Tarn" does not vouch for "born in poverty"."""
    mentions = corpus.mentions
    is_name = (mentions.source & ~Source.PHRASE.value) > 0
    is_listed = (mentions.source & Source.NAME.value) > 0
    is_proper = corpus.tokens.is_pos("PROPN")[mentions.head]
    resemblance = np.ones(len(rows))
    for side in (corpus.occurrences.left, corpus.occurrences.right):
        new, seen = side[rows], side[examples]
        is_like = np.isin(is_proper[new], is_proper[seen])
        resemblance *= np.where(is_name[new] | is_like, 1, 0.3)
        resemblance *= np.where(is_listed[new] | np.isin(mentions.label[new], mentions.label[seen]), 1, 0.95)
        # Between overlapping mentions, this prefers the whole name to a part of it.
        resemblance *= 1 - 0.01 / (mentions.stop[new] - mentions.first[new])
    return resemblance
