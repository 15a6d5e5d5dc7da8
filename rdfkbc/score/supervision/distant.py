"""What it says about a statement that the seed holds its fact.

The seed is incomplete: it holds only a share of the facts that texts state. And it aligns by chance: where every
product has a hundred parts, a product and a part in one sentence are often a seed fact, whatever the sentence says.
"""

from collections import Counter

import numpy as np

from rdfkbc.evidence.reading import Source
from rdfkbc.knowledge import Knowledge
from rdfkbc.score.arrays import Bools, Floats, Groups, Ints
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import OBJECT, SUBJECT, Entities
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.alignment import align_seed

_ACROSS_SENTENCES = 0.25
"""The odds of a statement across sentences, relative to one within a sentence."""

_SURE_LINK = 0.95
"""Below this prior, the linker may have chosen a meaning because it fits the seed, so the fit proves little."""

_GUESSED_LINK = 0.1
_VARIANT_NAME = 0.3
_SMALL_SEED = 20
"""In a seed of fewer facts, which were probably chosen to teach, a repeated value says little."""
_STRONGEST_RATIO = 10
"""A sentence does not state a fact just because the fact is known."""


class DistantSupervision:
    def __init__(self, knowledge: Knowledge, corpus: Corpus, entities: Entities) -> None:
        self._corpus, self._entities = corpus, entities
        self.aligned = align_seed(knowledge, corpus)
        sizes = Counter(predicate for _, predicate, _ in knowledge.facts)
        self._sizes = [sizes[iri] for iri in knowledge.properties]

    def chance(self, statements: Statements) -> Floats:
        """That the seed would join the two sides if its other facts were dealt out at random."""
        held, chance = statements.among(self.aligned), np.zeros(len(statements))
        for number, rows in statements.by_property():
            chance[rows] = self._chance(number, statements.occurrence[rows], held[rows])
        return chance

    def denoised(self) -> Statements:
        """The alignments, each with the probability that it is no accident, before its wording is looked at.

        It rises with how far alignments outnumber chance, how unlikely this one is by chance, and how prominent its
        two sides are beside those of the document's other alignments.
        """
        corpus, table, aligned = self._corpus, self._corpus.occurrences, self.aligned
        rows = aligned.occurrence
        rate = np.zeros(len(aligned))
        pairs = Groups(table.subject, table.object).firsts
        pairs = pairs[corpus.link_prior(pairs) >= _SURE_LINK]
        for number, chosen in aligned.by_property():
            held = np.isin(pairs, rows[chosen], kind="table")
            chance = self._chance(number, pairs, held)
            beyond_chance, possible = held[chance > 0].sum() - chance.sum(), np.count_nonzero(chance) - chance.sum()
            rate[chosen] = np.clip((beyond_chance + 2) / (possible + 2), 0.05, 0.999)
        weight = corpus.things.frequency + 2 * (corpus.things.earliest == 0)
        salience = weight[table.left[rows]] * weight[table.right[rows]]
        salience = salience * np.where(corpus.crosses_sentences(rows), _ACROSS_SENTENCES, 1)
        salience = salience * np.where(corpus.link_prior(rows) < _SURE_LINK, _GUESSED_LINK, 1)
        is_variant = corpus.mentions.source & (Source.NAME | Source.VARIANT).value == Source.VARIANT.value
        salience = salience * np.where(is_variant[table.left[rows]] | is_variant[table.right[rows]], _VARIANT_NAME, 1)
        salience /= Groups(table.document[rows], aligned.property).max(salience)
        on_purpose = rate * salience
        return aligned.with_probability(on_purpose / (on_purpose + (1 - rate) * np.sqrt(self.chance(aligned))))

    def informativeness(self, statements: Statements) -> Floats:
        """From 1 down. Where most of the seed has one value, any wording that puts it near a known name aligns.

        Such alignments come by the dozen in a large corpus, so the fall is steep.
        """
        share, objects = np.zeros(len(statements)), self._corpus.occurrences.object[statements.occurrence]
        for number, rows in statements.by_property():
            facts = self._entities.seed_count(number, OBJECT, elsewhere=False)[objects[rows]]
            share[rows] = np.maximum(facts - 1, 0) / (self._sizes[number] + _SMALL_SEED)
        return (1 - share) ** 4

    def agreement(self, statements: Statements, is_complete: Bools) -> Floats:
        """The log likelihood ratio of the seed's holding each fact, or not, if the statement is true.

        How much of the truth the seed covers is estimated outside complete regions, since it may be made from them.
        """
        corpus, chance = self._corpus, self.chance(statements)
        is_sure = corpus.link_prior(statements.occurrence) >= _SURE_LINK
        is_held = statements.among(self.aligned) & is_sure
        expected = statements.probability * (chance > 0) * is_sure * ~is_complete
        same_property = Groups(statements.property)
        coverage = (same_property.sum(expected * is_held) + 1) / (same_property.sum(expected) + 5)
        accident = np.clip(chance, coverage / _STRONGEST_RATIO, coverage)
        return np.log(
            np.where(is_held, coverage / accident, np.where(is_sure & (chance > 0), (1 - coverage) / (1 - accident), 1))
        )

    def _chance(self, property_: int, occurrences: Ints, held: Bools) -> Floats:
        table = self._corpus.occurrences
        subjects, objects = (
            np.maximum(self._entities.seed_count(property_, side, elsewhere=False)[referent[occurrences]] - held, 0)
            for side, referent in ((SUBJECT, table.subject), (OBJECT, table.object))
        )
        expected = subjects * objects / max(self._sizes[property_], 1)
        return np.asarray(expected / (1 + expected))
