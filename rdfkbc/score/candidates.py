"""Turns scored statements into the candidates and triples that the reasoner reads (see `rules/`)."""

from collections.abc import Iterator

import numpy as np

from rdfkbc.documents.document import Span
from rdfkbc.evidence.reading import Reading, Referent, meaning_weights, pattern_term
from rdfkbc.link.names import fullest_name
from rdfkbc.logic.rules import bundled_rules
from rdfkbc.rdf.terms import Term, digest, iri, is_literal, literal
from rdfkbc.rdf.vocabulary import KBC, RDF, XSD
from rdfkbc.score.arrays import Groups, logit, sigmoid
from rdfkbc.score.calibration import Bin
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.proposals import Passage, Proposals
from rdfkbc.score.statements import Statements

_LEAST_PROBABILITY = 0.15
"""Statements below it are pruned, unless they are required or above the threshold."""

_PATTERN_SCALE = 0.1
"""The share of their weight that the pattern rules have on scored statements."""


def _decimal(value: float) -> Term:
    return literal(f"{round(value, 3) + 0.0:g}", XSD.decimal)


def _rule_weight(name: Term) -> float:
    [weight] = (rule.weight for rule in bundled_rules() if rule.name == name)
    assert isinstance(weight, float)
    return weight


def add_referent(proposals: Proposals, referent: Referent, document: str) -> None:
    if rivals := meaning_weights(referent):
        proposals.weighted.update(rivals)
        proposals.mention_names[referent.term] = f"“{referent.name}” in {document}"
    else:
        proposals.certain.append((referent.term, KBC.means, referent.meanings[0].term))
    for meaning in referent.meanings:
        if meaning.is_new:
            earlier = proposals.new_names.get(meaning.term, referent.name)
            proposals.new_names[meaning.term] = fullest_name(referent.name, earlier)


class CandidateEmitter:
    def __init__(self, corpus: Corpus, properties: list[Term], proposals: Proposals) -> None:
        self._corpus, self._properties, self._proposals = corpus, properties, proposals
        self.terms: dict[int, Term] = {}
        """Of the occurrences that were emitted, by row."""
        self._referents: set[Term] = set()
        self._patterns: set[str] = set()
        self._found: dict[str, dict[Span, list[Term]]] = {}

    def add_occurrence(self, row: int) -> Term:
        """Emit an occurrence with its pattern and meanings, once."""
        if row in self.terms:
            return self.terms[row]
        reading, occurrence = self._corpus.locate(row)
        proposals = self._proposals
        term = self.terms[row] = reading.occurrence_term(occurrence)
        proposals.certain += reading.occurrence_triples(occurrence)
        spans = reading.mentions[occurrence.left].span, reading.mentions[occurrence.right].span
        proposals.passages[term] = Passage(reading.document.id, *spans, reading.quote(occurrence))
        if models := {model for span in spans for model in self._finders(reading).get(span, ())}:
            proposals.attributions[term] = models
        if occurrence.pattern not in self._patterns:
            self._patterns.add(occurrence.pattern)
            proposals.certain.append((pattern_term(occurrence.pattern), KBC.scale, _decimal(_PATTERN_SCALE)))
        for referent in map(reading.referent_of, (occurrence.left, occurrence.right)):
            if referent.term in self._referents:
                continue
            self._referents.add(referent.term)
            add_referent(proposals, referent, reading.document.id)
        return term

    def add_statements(
        self, statements: Statements, threshold: float, *, required: Statements, vouched: Statements
    ) -> None:
        """Emit calibrated statements, of which those above the threshold are worth accepting.

        The `required` ones are never pruned; where `statements` lacks one, its own probability counts.
        The `vouched` ones are labelled by their spans, which overrules what extraction made of their modality.
        """
        statements = Statements.union(statements, required[~required.among(statements)])
        is_kept = statements.among(required) | (statements.probability > threshold)
        is_near = is_kept | (statements.probability > _LEAST_PROBABILITY)
        statements, is_kept = statements[is_near], is_kept[is_near]
        rows, has_modality = statements.occurrence, ~self._corpus.occurrences.asserted[statements.occurrence]
        is_vouched = Groups(self._corpus.story[rows], statements.property).max(statements.among(vouched)) > 0
        is_asserted = ~has_modality | is_vouched
        self._record_unasserted(statements[~is_asserted & (statements.probability > threshold)])
        # A fact with only unlikely statements keeps its best one, to be rejected with a quote.
        facts = Groups(statements.property, is_asserted, *self._corpus.meanings(rows))
        is_kept |= is_asserted & facts.is_best(statements.probability)

        for occurrence, property_, _ in self._spelled(statements[has_modality & is_vouched & is_kept]):
            self._proposals.certain.append((occurrence, KBC.labelledWith, property_))
        statements = self._without_copies(statements[is_kept])
        for occurrence, property_, weight in self._spelled(statements):
            self._proposals.weighted[occurrence, KBC.states, property_] = weight
            self._proposals.thresholds[property_] = threshold
        self._add_patterns(statements[self._corpus.occurrences.asserted[statements.occurrence]], threshold)

    def add_labelled(self, statements: Statements, *, holds: bool) -> None:
        table, referents = self._corpus.occurrences, self._corpus.referents.items
        for row, number in zip(statements.occurrence, statements.property, strict=True):
            subject, object_ = (referents[side[row]].meanings[0].term for side in (table.subject, table.object))
            self._proposals.labelled[subject, self._properties[number], object_] = holds

    def add_reliability(self, bins: list[Bin]) -> None:
        for each in bins:
            node = iri(f"urn:rdfkbc:calibration:{int(10 * min(each.confidence, 0.95))}")
            self._proposals.records += [
                (node, RDF.type, KBC.CalibrationBin),
                (node, KBC.confidence, _decimal(each.confidence)),
                (node, KBC.precision, _decimal(each.precision)),
                (node, KBC.support, literal(str(each.examples), XSD.integer)),
            ]

    def _finders(self, reading: Reading) -> dict[Span, list[Term]]:
        """By mention, the trained models that found it."""
        if reading.tags and reading.document.id not in self._found:
            finders = self._found[reading.document.id] = {}
            for tag in reading.tags:
                finders.setdefault(tag.span, []).append(tag.extractor)
        return self._found.get(reading.document.id, {})

    def _spelled(self, statements: Statements) -> Iterator[tuple[Term, Term, float]]:
        """Each statement's occurrence, property and log-odds."""
        weights = logit(statements.probability).round(2).tolist()
        for row, number, weight in zip(statements.occurrence.tolist(), statements.property, weights, strict=True):
            yield self.add_occurrence(row), self._properties[number], weight

    def _without_copies(self, statements: Statements) -> Statements:
        """One statement of a story is a candidate. Its copies follow from it, so they are cited but weigh nothing."""
        stories = Groups(self._corpus.story[statements.occurrence])
        is_best = stories.is_best(statements.probability)
        original = stories.max(np.where(is_best, statements.occurrence, -1)).astype(np.int64)
        is_copy = original != statements.occurrence
        for copy, source in sorted(
            set(zip(statements.occurrence[is_copy].tolist(), original[is_copy].tolist(), strict=True))
        ):
            term = self.add_occurrence(copy)
            self._proposals.certain += [(term, KBC.copyOf, self.add_occurrence(source)), (term, KBC.count, _decimal(0))]
        return statements[~is_copy]

    def _add_patterns(self, statements: Statements, threshold: float) -> None:
        """Record each pattern that states several facts, and propose it if most of its occurrences do.

        Under the pattern rules it is then put to the vote of all its occurrences. Its own weight stands for those
        that were pruned, and `kbc:expectedSupport` for what the rules give back to a statement if the vote goes
        as the scores predict.
        """
        table, rows = self._corpus.occurrences, statements.occurrence
        pattern = table.pattern[rows]
        groups = Groups(pattern, statements.property)
        # "Born in 1950" does not count against "born in" as a pattern for places.
        is_value = np.array([is_literal(each.meanings[0].term) for each in self._corpus.referents.items], bool)
        uses = Groups(table.pattern, is_value[table.object]).sum(table.asserted & self._corpus.is_original)
        emitted, expected = groups.size(), groups.sum(statements.probability)
        uses = np.maximum(groups.max(uses[rows]), emitted)
        precision = expected / uses
        facts = Groups(pattern, statements.property, *self._corpus.meanings(rows))
        is_likely = statements.probability > threshold
        support = groups.sum(facts.is_best(statements.probability) & is_likely).astype(np.int64)
        is_proposed = (precision > 0.5) & ~self._corpus.crosses_sentences(rows)

        deduce, apply = _rule_weight(KBC.deducePattern), _rule_weight(KBC.applyPattern)
        weight = _PATTERN_SCALE * (apply * emitted - (deduce + apply) * uses / 2)
        chance = sigmoid(_PATTERN_SCALE * (deduce + apply) * (expected - uses / 2))
        expected_support = apply * chance - deduce * (1 - chance)
        for index in np.flatnonzero((support > 1) & groups.is_first()):
            text, property_ = table.patterns[pattern[index]], self._properties[statements.property[index]]
            node = iri(f"urn:rdfkbc:learned:{digest(text, property_)}")
            about = [(node, KBC.pattern, pattern_term(text)), (node, KBC.forProperty, property_)]
            if is_proposed[index]:
                self._proposals.weighted[pattern_term(text), KBC.isPatternFor, property_] = round(weight[index], 2)
                self._proposals.certain += [*about, (node, KBC.expectedSupport, _decimal(expected_support[index]))]
            self._proposals.records += [
                *about,
                (node, RDF.type, KBC.LearnedPattern),
                (node, KBC.path, literal(text)),
                (node, KBC.support, literal(str(support[index]), XSD.integer)),
                (node, KBC.precision, _decimal(precision[index])),
            ]

    def _record_unasserted(self, statements: Statements) -> None:
        for row, number in zip(statements.occurrence.tolist(), statements.property, strict=True):
            reading, occurrence = self._corpus.locate(row)
            subject, object_ = reading.referent_of(occurrence.left), reading.referent_of(occurrence.right)
            term, property_ = reading.occurrence_term(occurrence), self._properties[number]
            node = iri(f"urn:rdfkbc:unasserted:{digest(term, property_)}")
            self._proposals.records += [
                (node, RDF.type, KBC.Unasserted),
                (node, RDF.subject, subject.meanings[0].term),
                (node, RDF.predicate, property_),
                (node, RDF.object, object_.meanings[0].term),
                (node, KBC.modality, KBC[occurrence.modality]),
                (node, KBC.occurrence, term),
                (node, KBC.inDocument, literal(reading.document.id)),
                (node, KBC.quote, literal(reading.document.text[slice(*reading.quote(occurrence))])),
            ]
