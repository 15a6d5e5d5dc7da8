"""How likely each occurrence is to state each property, by the best method that the examples allow."""

from dataclasses import dataclass, field, replace

import numpy as np

from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress
from rdfkbc.score.alignment import Labels
from rdfkbc.score.arrays import Bools, Floats, Groups, logit, sigmoid
from rdfkbc.score.blending import blend, read_statements
from rdfkbc.score.calibration import Bin, SeedEvidence, best_threshold, calibrated, reliability, with_seed
from rdfkbc.score.chance import SURE_LINK, Seed
from rdfkbc.score.classifier import Classifier
from rdfkbc.score.context import claims, describe, precedent
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import Entities
from rdfkbc.score.features import Features
from rdfkbc.score.folds import Folds
from rdfkbc.score.likeness import likeness
from rdfkbc.score.patterns import score_by_patterns
from rdfkbc.score.rescoring import rescore
from rdfkbc.score.rivals import without_rivals
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision import Supervision, Verdicts

_ENOUGH_FOR_CLASSIFIER = 60
"""Different facts found in the text, of all properties together."""

_ENOUGH_PER_PROPERTY = 3
_ENOUGH_WITHOUT_PATTERNS = 10

_ENOUGH_WITHOUT_PHRASES = 200
"""Facts of a seed. It holds few of those that the text states, so they teach far less than as many labels."""

_MANY_STATEMENTS, _FAINT = 300_000, 0.03
"""In a large corpus the faintest statements take most of the time, and context rescues very few of them."""

_UNPROVEN = 1.0
"""Log-odds off the reader's statements of a property that has too few examples to judge it by."""


@dataclass
class Estimate:
    statements: Statements
    thresholds: Floats
    """By property, the probability above which a statement is worth accepting."""
    is_settled: Bools
    """By property, whether it has so many examples that it needs no example phrases."""
    notes: list[str]
    reliability: list[Bin] = field(default_factory=list)
    """Of the held-out probabilities, where there are complete labels to hold them against."""


class Estimator:
    def __init__(self, knowledge: Knowledge, corpus: Corpus, entities: Entities, labels: Labels) -> None:
        self._knowledge, self._corpus, self._entities = knowledge, corpus, entities
        self._seed = Seed(knowledge, corpus, entities)
        self._guesses, self._refuted = self._seed.trust(), Statements.of([])
        self.supervision = Supervision(corpus, entities, labels, self._guesses)
        self._is_symmetric = np.array([each.symmetric for each in knowledge.properties.values()], bool)

    def add_verdicts(self, confirmed: Statements, refuted: Statements) -> None:
        """A curator's verdicts teach where examples are scarce. Elsewhere they would only shake every score."""
        self._refuted = refuted
        _, is_settled = self._methods()
        if len(wanted := confirmed[~is_settled[confirmed.property]]):
            labels = replace(self.supervision.labels, exact=Statements.union(self.supervision.labels.exact, wanted))
            self.supervision = Supervision(self._corpus, self._entities, labels, self._guesses)

    def estimate(self, seed: int, progress: Progress) -> Estimate:
        support, (is_classified, is_settled) = self.supervision.support, self._methods()
        is_scarce = (support > 0) & ~is_settled
        found = score_by_patterns(
            self._knowledge, self._corpus, self._entities, self.supervision, is_scarce, self._refuted
        )
        read = self._entities.admitted(read_statements(self._corpus, list(self._knowledge.properties)), blind=False)
        unproven = read[~is_classified[read.property]]
        found = Statements.union(found, unproven.with_probability(sigmoid(logit(unproven.probability) - _UNPROVEN)))
        is_settled &= self.supervision.is_exhaustive | (support >= _ENOUGH_WITHOUT_PHRASES)
        estimate = Estimate(found, np.full(len(support), 0.5), is_settled, self._notes(is_classified))
        if is_classified.any():
            folds = Folds(self._corpus, self.supervision, seed)
            features = Features(self._knowledge, self._corpus, self._entities)
            properties = np.flatnonzero(is_classified)
            classifier = Classifier(self._corpus, features, self.supervision, folds, properties, seed, progress)
            alone = self._entities.admitted(classifier.score(progress), blind=True)
            alone = alone[~self._corpus.occurrences.claimed_only[alone.occurrence]]
            if len(alone) > _MANY_STATEMENTS:
                alone = alone[alone.probability > _FAINT]
            alone = without_rivals(self._corpus, alone, self._is_symmetric)
            progress("Weighing the evidence of each document")
            if len(alone):
                self._add_calibrated(estimate, self._in_context(alone, folds, seed), read[is_classified[read.property]])
        # Where example phrases find the plain statements, the doubtful ones that are left are mostly wrong.
        has_phrases = np.array([bool(each.phrases) for each in self._knowledge.properties.values()], bool)
        estimate.thresholds[is_scarce | (has_phrases & ~is_settled)] = 0.5
        return estimate

    def _methods(self) -> tuple[Bools, Bools]:
        """By property, whether it has examples enough for the classifier, and enough to need no patterns."""
        support = self.supervision.support
        is_classified = (support >= _ENOUGH_PER_PROPERTY) & (support.sum() >= _ENOUGH_FOR_CLASSIFIER)
        return is_classified, is_classified & (support >= _ENOUGH_WITHOUT_PATTERNS)

    def _in_context(self, alone: Statements, folds: Folds, seed: int) -> Statements:
        """A claim's best occurrence gets the score of the claim, and the others less, as the classifier ranks them."""
        same_claim = claims(self._corpus, alone)
        is_best = same_claim.is_best(alone.probability)
        columns = describe(self._corpus, self._entities, alone, is_best)
        verdicts = self.supervision.judge_all(best := alone[is_best])
        is_sure = self.supervision.is_exhaustive[best.property] & (verdicts.weight > 0)
        columns["+precedent"] = precedent(self._corpus, best, verdicts.truth, is_sure)
        if not self.supervision.labels.facts:  # labelled names are the seed's own, so they would look too like it
            columns["+object likeness"] = likeness(self._knowledge, self._corpus, best)
        scores = rescore(columns, best, verdicts, folds, seed)
        return _rescaled(alone, same_claim, is_best, sigmoid(scores))

    def _add_calibrated(self, estimate: Estimate, scored: Statements, read: Statements) -> None:
        """Calibrates each claim of a document, and fills in the thresholds of their properties."""
        if len(read):
            is_read = np.isin(scored.property, read.property)
            blended = blend(self._corpus, self.supervision, scored[is_read], read)
            if blended is None:
                read = Statements.of([])
                estimate.notes.append("The reader added nothing on its held-out text, so its scores are unused.")
            else:
                scored = without_rivals(self._corpus, Statements.union(scored[~is_read], blended), self._is_symmetric)
        same_claim = claims(self._corpus, scored)
        is_best = same_claim.is_best(scored.probability)
        best = scored[is_best]
        truth, weight = self.supervision.judge_all(best)
        is_fair = ~np.isin(best.property, read.property)
        if len(read):
            is_fair |= self._corpus.is_unseen[best.occurrence]
        scores, is_exhaustive = logit(best.probability), self.supervision.is_exhaustive[best.property]

        probability = np.zeros(len(best))
        for exhaustive in (True, False):
            rows = np.flatnonzero(is_exhaustive == exhaustive)
            if not len(rows):
                continue
            verdicts, statements = Verdicts(truth[rows], weight[rows]), best[rows]
            held_out = verdicts._replace(weight=verdicts.weight * is_fair[rows])
            by_text = calibrated(scores[rows], held_out, is_exhaustive=exhaustive)
            is_sure = self._corpus.link_prior(statements.occurrence) >= SURE_LINK
            is_held, chance = statements.among(self._seed.aligned), self._seed.chance(statements)
            evidence = SeedEvidence(is_held & is_sure, chance * is_sure)
            is_new_text = ~self._corpus.is_labelled[statements.occurrence] if exhaustive else None
            probability[rows] = with_seed(by_text, evidence, verdicts, is_new_text)
            # New facts are the aim, so the line is drawn for them.
            threshold = best_threshold(probability[rows[~is_held]], with_reader=exhaustive and len(read) > 0)
            estimate.thresholds[statements.property] = max(threshold, 0.2 if exhaustive else 0.28)
            if exhaustive:
                estimate.reliability = reliability(by_text, held_out)

        probability *= self._corpus.belief(best.occurrence)
        scored = _rescaled(scored, same_claim, is_best, probability)
        scored = scored.with_probability(scored.probability.round(4))
        estimate.statements = Statements.union(estimate.statements, self._entities.admitted(scored, blind=False))

    def _notes(self, is_classified: Bools) -> list[str]:
        supervision = self.supervision
        facts = int(supervision.support.sum())
        if not facts:
            if not self._knowledge.facts and not supervision.labels.facts:
                # The cold start has a note of its own, and a tagger needs no property.
                if self._knowledge.properties or any(reading.tags for reading in self._corpus.readings):
                    return []
                return ["There is no property to extract. Load an ontology, such as `starter`."]
            return [
                "No seed fact or labelled fact was found in the documents, so they taught no pattern. "
                "A fact teaches when one sentence names both its subject and its object."
            ]
        if not is_classified.any():
            return [
                f"Patterns were learned from {facts} known fact{'s' * (facts != 1)} found in the text. "
                f"Confidences are not calibrated: that takes {_ENOUGH_FOR_CLASSIFIER} or more."
            ]
        taught = np.count_nonzero(supervision.support)
        if unlabelled := taught - np.count_nonzero(supervision.is_exhaustive):
            return [
                f"For {unlabelled} of {taught} properties there are too few labels in complete regions to calibrate "
                "on. Their confidences are estimated from held-out known facts, and may be too high or too low."
            ]
        return []


def _rescaled(statements: Statements, same_claim: Groups, is_best: Bools, probability: Floats) -> Statements:
    """Gives each claim's best statement the probability, and keeps the others in proportion."""
    gain = np.zeros(len(statements))
    gain[is_best] = probability / statements.probability[is_best]
    return statements.with_probability(same_claim.max(gain) * statements.probability)
