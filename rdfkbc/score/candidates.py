"""Turns scored statements into the candidates and triples that the reasoner reads (see `rules/evidence.ttl`)."""

import numpy as np

from rdfkbc.documents.document import Span
from rdfkbc.evidence.reading import Reading, Referent, meaning_weights, pattern_term
from rdfkbc.rdf.terms import Term, digest, iri, literal
from rdfkbc.rdf.vocabulary import KBC, RDF, XSD
from rdfkbc.score.arrays import Bools, Groups, logit
from rdfkbc.score.calibration import Bin
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.proposals import Passage, Proposals
from rdfkbc.score.statements import Statements

_PROMISING = 0.15
_PATTERN_RULE_WEIGHT = 0.1
"""That of the pattern rules in `rules/evidence.ttl`."""


def _decimal(value: float) -> Term:
    return literal(f"{round(value, 3) + 0.0:g}", XSD.decimal)


def add_referent(proposals: Proposals, referent: Referent, document: str) -> None:
    if rivals := meaning_weights(referent):
        proposals.weighted.update(rivals)
        proposals.mention_names[referent.term] = f"“{referent.name}” in {document}"
    else:
        proposals.certain.append((referent.term, KBC.means, referent.meanings[0].term))
    for meaning in referent.meanings:
        if meaning.is_new:
            names = referent.name, proposals.new_names.get(meaning.term, referent.name)
            proposals.new_names[meaning.term] = min(names, key=lambda name: (-len(name), name))


def give_benefit_of_doubt(proposals: Proposals, occurrence: Term, property_: Term, weight: float, least: float) -> None:
    """Between the threshold and even odds a statement only just wins, so that many weak ones stay weak."""
    wanted = _PATTERN_RULE_WEIGHT + min(weight - least, 2) / 20
    if least < weight < wanted:
        node = iri(f"urn:rdfkbc:benefit:{digest(occurrence, property_)}")
        proposals.certain += [
            (node, KBC.favours, occurrence),
            (node, KBC.forProperty, property_),
            (node, KBC.leniency, _decimal(weight - wanted)),
        ]


class CandidateEmitter:
    def __init__(self, corpus: Corpus, properties: list[Term], proposals: Proposals) -> None:
        self._corpus, self._properties, self._proposals = corpus, properties, proposals
        self._terms: dict[int, Term] = {}
        self._referents: set[Term] = set()
        self._patterns: set[str] = set()
        self._found: dict[str, dict[Span, list[Term]]] = {}

    def add_occurrence(self, row: int) -> Term:
        """Hand over an occurrence with its pattern and meanings, once."""
        if row in self._terms:
            return self._terms[row]
        reading, occurrence = self._corpus.locate(row)
        proposals = self._proposals
        term = self._terms[row] = reading.occurrence_term(occurrence)
        proposals.certain += reading.occurrence_triples(occurrence)
        spans = reading.mentions[occurrence.left].span, reading.mentions[occurrence.right].span
        proposals.passages[term] = Passage(reading.document.id, *spans, reading.quote(occurrence))
        if models := {model for span in spans for model in self._finders(reading).get(span, ())}:
            proposals.attributions[term] = models
        if occurrence.pattern not in self._patterns:
            self._patterns.add(occurrence.pattern)
            proposals.certain.append((pattern_term(occurrence.pattern), RDF.type, KBC.ScoredPattern))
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
        statements = statements[(statements.probability > _PROMISING) | statements.among(required)]
        is_asserted = self._corpus.occurrences.asserted[statements.occurrence] | statements.among(vouched)
        self._record_unasserted(statements[~is_asserted & (statements.probability > threshold)])
        statements = self._without_copies(self._pruned(statements[is_asserted], threshold, required))
        has_pattern = self._add_patterns(statements, threshold)
        odds, least = logit(statements.probability).round(2), float(logit(np.array(threshold)))
        for row, number, weight, is_linked in zip(
            statements.occurrence.tolist(), statements.property, odds.tolist(), has_pattern, strict=True
        ):
            term, property_ = self.add_occurrence(row), self._properties[number]
            self._proposals.weighted[term, KBC.states, property_] = weight
            if is_linked:
                self._proposals.certain.append((term, KBC.mayState, property_))
            give_benefit_of_doubt(self._proposals, term, property_, weight, least)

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

    def _pruned(self, statements: Statements, threshold: float, required: Statements) -> Statements:
        """Below the threshold, keep only a fact's best statement: unlikely ones would add up to a likely fact."""
        facts = Groups(statements.property, *self._corpus.meanings(statements.occurrence))
        return statements[
            facts.is_best(statements.probability) | (statements.probability > threshold) | statements.among(required)
        ]

    def _without_copies(self, statements: Statements) -> Statements:
        """One statement of a story is a candidate. Its copies follow from it, so they are cited but weigh nothing."""
        stories = Groups(self._corpus.story[statements.occurrence])
        is_best = stories.is_best(statements.probability)
        original = stories.max(np.where(is_best, statements.occurrence, -1)).astype(np.int64)
        is_copy = original != statements.occurrence
        for copy, source in sorted(
            set(zip(statements.occurrence[is_copy].tolist(), original[is_copy].tolist(), strict=True))
        ):
            self._proposals.certain.append((self.add_occurrence(copy), KBC.copyOf, self.add_occurrence(source)))
        return statements[~is_copy]

    def _add_patterns(self, statements: Statements, threshold: float) -> Bools:
        """Propose the patterns whose occurrences mostly state a property. Returns which statements have one."""
        table, rows = self._corpus.occurrences, statements.occurrence
        pattern = table.pattern[rows]
        uses = np.bincount(table.pattern[table.asserted & self._corpus.is_original], minlength=len(table.patterns))
        groups = Groups(pattern, statements.property)
        precision = groups.sum(statements.probability) / np.maximum(uses[pattern], groups.size())
        is_likely = statements.probability > threshold
        facts = Groups(pattern, statements.property, *self._corpus.meanings(rows))
        support = groups.sum(facts.is_best(statements.probability) & is_likely).astype(np.int64)
        is_proposed = (precision > 0.5) & (support > 1) & ~self._corpus.crosses_sentences(rows)
        for index in np.flatnonzero((support > 1) & groups.is_first()):
            text, property_ = table.patterns[pattern[index]], self._properties[statements.property[index]]
            if is_proposed[index]:
                weight = float(logit(precision[index]).round(2))
                self._proposals.weighted[pattern_term(text), KBC.isPatternFor, property_] = weight
            node = iri(f"urn:rdfkbc:learned:{digest(text, property_)}")
            self._proposals.records += [
                (node, RDF.type, KBC.LearnedPattern),
                (node, KBC.pattern, pattern_term(text)),
                (node, KBC.path, literal(text)),
                (node, KBC.forProperty, property_),
                (node, KBC.support, literal(str(support[index]), XSD.integer)),
                (node, KBC.precision, _decimal(precision[index])),
            ]
        return np.asarray(is_proposed)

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
