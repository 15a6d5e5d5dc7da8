"""SOFIE's way to learn, which needs only a handful of facts: a pattern that joins a fact's sides expresses it."""

import numpy as np

from rdfkbc.knowledge import Knowledge
from rdfkbc.score.arrays import Bools, Floats, Groups, Ints, code, ints, join, mix
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import SUBJECT, Entities
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.targets import Supervision
from rdfkbc.score.zero_shot.entity_types import EntityTypes

_DOUBT, _LONGER_PATH = 0.3, 4.0
"""Weighs like this many counter-examples, so that one example gives 0.77 and three give 0.91. It grows by a factor for
each link past the second, since a long path often joins two things by accident."""

_TURNED = str.maketrans("<>", "><")
_OTHER_VALUE = 0.3


def pattern_precision(
    knowledge: Knowledge,
    corpus: Corpus,
    entities: Entities,
    types: EntityTypes,
    supervision: Supervision,
    *,
    held_out: bool,
) -> Statements:
    """Each occurrence is as likely as its pattern's examples outweigh its counter-examples.

    With `held_out`, an example's own fact does not count for it.
    """
    table, examples = corpus.occurrences, supervision.positive
    examples = examples[supervision.is_usable[examples.occurrence] & ~corpus.crosses_sentences(examples.occurrence)]
    credit = _credit(corpus, examples) * supervision.informative.probability_of(examples)
    taught, order = Groups(table.pattern[examples.occurrence], examples.property).firsts, np.argsort(table.pattern)
    owners, places = join(table.pattern[examples.occurrence[taught]], table.pattern[order])
    found = Statements(order[places], examples.property[taught[owners]], np.zeros(len(places)))
    found = entities.admitted(found, blind=held_out)
    rows, is_example = found.occurrence, found.among(examples)
    wording = Groups(table.pattern[rows], found.property)
    fact = Groups(wording.index, *corpus.meanings(rows))
    own = examples.with_probability(credit).probability_of(found)
    support = wording.sum(own) - held_out * fact.sum(own)

    # "Born in Tarn" does not vouch for "born in poverty".
    penalty = types.penalties(found, blind=True)
    resemblance = np.exp(-(penalty - wording.max(penalty * is_example)).clip(0))
    against = np.zeros(len(found))
    for number, own_rows in found.by_property():
        has_value = entities.seed_count(number, SUBJECT, elsewhere=False) > 0
        against[own_rows] = _OTHER_VALUE * has_value[table.subject[rows[own_rows]]]
    against[supervision.labels.is_complete(found) | np.isin(rows, examples.occurrence)] = 1
    against *= resemblance * table.asserted[rows]
    sentences = mix(table.sentence[examples.occurrence], examples.property)
    against *= ~np.isin(mix(table.sentence[rows], found.property), sentences)
    paths = [table.patterns[each].split()[1:-1] for each in table.pattern[rows[wording.firsts]]]
    links = ints((len(path) + 1) // 2 for path in paths)[wording.index]
    # A path that reads the same both ways cannot tell subject from object.
    is_undirected = ints(path == [step.translate(_TURNED) for step in reversed(path)] for path in paths)[wording.index]
    is_undirected *= ints(not each.symmetric for each in knowledge.properties.values())[found.property]
    doubt = _DOUBT * _LONGER_PATH ** (links - 2).clip(0) + is_undirected
    doubt += wording.sum(against * fact.is_best(against)) - held_out * fact.max(against)
    return Statements.union(found.with_probability((support / (support + doubt) * resemblance).round(4)))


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
    credit = explained**2.5 * (strength / facts) ** 2
    # A sentence states its fact once, however many paths join the two sides in it.
    in_sentence = Groups(table.sentence[rows], fact).sum(
        credit * Groups(table.sentence[rows], pattern, fact).is_first()
    )
    return np.asarray(is_distinct * credit / in_sentence.clip(1))


def _has_content(corpus: Corpus, patterns: Ints) -> Bools:
    """Whether each has a verb, noun or adjective. "X and Y" and "X of Y" join anything."""
    tokens = corpus.tokens
    content = set(np.unique(tokens.lemma[tokens.is_pos("VERB", "NOUN", "ADJ", "PROPN")]).tolist())
    content -= {code("be")}
    steps = (corpus.occurrences.patterns[pattern].split()[1:-1] for pattern in patterns)
    return ints(any(code(step) in content for step in path) for path in steps).astype(bool)
