"""Gathers the signals about each statement, and has the combiner turn them into a probability."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rdfkbc.evidence.reading import Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress, silent
from rdfkbc.score.arrays import Bools, Column, ints, logit, lottery, sigmoid
from rdfkbc.score.calibration import Bin, decision_threshold, reliability
from rdfkbc.score.combiner import Combiner, Inputs, default_log_odds, scaled
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import Entities
from rdfkbc.score.proposals import Reviewed
from rdfkbc.score.signals.claims import Claims
from rdfkbc.score.signals.classifier import NEVER, classify
from rdfkbc.score.signals.context import describe, document_facts, precedent
from rdfkbc.score.signals.features import Features
from rdfkbc.score.signals.patterns import pattern_precision
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.alignment import align_labels
from rdfkbc.score.supervision.decisions import Decisions
from rdfkbc.score.supervision.distant import DistantSupervision
from rdfkbc.score.supervision.targets import Supervision, Targets
from rdfkbc.score.suppression import suppress
from rdfkbc.score.zero_shot.matching import match_descriptions
from rdfkbc.score.zero_shot.similarity import UNMATCHED

_PRUNED = -4.5
"""Context rescues very few statements from lower log-odds, and they would take most of the time."""

_WEAK, _DECIDED = 0.3, 0.1
"""Sample weights in the combiner, beside a complete label. The seed is noisy, and curators choose what to decide."""


class Signals(NamedTuple):
    """The columns have a row for each fact that a document may state, which its best statement stands for."""

    statements: Statements
    """With the probabilities of the first pass."""
    is_best: Bools
    columns: dict[str, Column]
    claims: Claims

    @property
    def best(self) -> Statements:
        return self.statements[self.is_best]


class Scores(NamedTuple):
    statements: Statements
    threshold: float
    reliability: list[Bin]
    """Of the held-out probabilities, where there are complete labels to hold them against."""
    held_out: Statements
    """The best statement of each fact of a document, scored without the classifier having seen its label."""


class Scorer:
    def __init__(
        self,
        knowledge: Knowledge,
        corpus: Corpus,
        *,
        examples: Sequence[Reading] = (),
        reviewed: Sequence[Reviewed] = (),
        cache: Path | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> None:
        """`examples` are the readings of the ontology's example phrases."""
        self._knowledge, self._corpus, self._seed, self.notes = knowledge, corpus, seed % 2**32, list[str]()
        self._has_phrases = ints(bool(each.phrases) for each in knowledge.properties.values())
        self._entities = entities = Entities(knowledge, corpus)
        self._distant = DistantSupervision(knowledge, corpus, entities)
        self.claims = Claims(corpus, list(knowledge.properties))
        self.decisions = Decisions(corpus, list(knowledge.properties), reviewed)
        described, self._types = match_descriptions(knowledge, corpus, entities, examples, cache, self.notes, progress)
        self._described = described
        odds = logit(described.probability) - self._types.penalties(described, blind=False)
        guessed = suppress(knowledge, corpus, described.with_probability(sigmoid(odds))[odds > 0])
        self.supervision = Supervision(corpus, entities, align_labels(knowledge, corpus), self._distant, guessed)
        share, features = self.supervision.classifier_share, Features(knowledge, corpus, entities)
        needed = UNMATCHED + (_PRUNED - UNMATCHED) / share.clip(1e-3)
        self._classified = classify(
            corpus, entities, features, self.supervision, described, needed, self._seed, progress
        )

    def scores(self) -> Scores:
        signals, bins = self.signals(held_out=False), list[Bin]()
        inputs = self._inputs(signals)
        probability = sigmoid(inputs.log_odds + inputs.claimed)
        labels, unseen = self.supervision.labels, Statements.union()
        has_examples = len(self.supervision.positive) or len(self.decisions.all) or any(map(len, labels.complete))
        if has_examples and len(probability) and len((held_out := self.signals(held_out=True)).best):
            combiner, bins = self._fit(held_out)
            probability = combiner.probability(inputs)
            if any(map(len, labels.complete)):
                unseen = held_out.best.with_probability(combiner.probability(self._inputs(held_out)))
        # A fact's other statements lag behind its best one by half as much as in the first pass.
        statements, half = signals.statements, logit(signals.statements.probability) / 2
        shift = np.full(len(statements), -np.inf)
        shift[signals.is_best] = logit(probability) - half[signals.is_best]
        scored = sigmoid(half + document_facts(self._corpus, statements).max(shift)).round(4)
        is_usable = self.supervision.is_usable[signals.best.occurrence]
        threshold = decision_threshold(probability[is_usable], *labels.reach, float(self._has_phrases.mean()))
        return Scores(statements.with_probability(scored), threshold, bins, unseen)

    def signals(self, *, held_out: bool) -> Signals:
        """With `held_out`, no column gives a row's own label away, so that the combiner can learn from it."""
        knowledge, corpus, entities, supervision = self._knowledge, self._corpus, self._entities, self.supervision
        claims = Claims(corpus, list(knowledge.properties), held_out=True) if held_out else self.claims
        found, columns = self._first_pass(claims, held_out=held_out)
        odds = logit(found.probability) + claims.opinions(found, logit(found.probability), supervision.supervised).total
        is_kept = (odds > _PRUNED) | found.among(claims.imported)
        kept = suppress(knowledge, corpus, found.with_probability(sigmoid(odds.round(3)))[is_kept])
        is_best = document_facts(corpus, kept).is_best(kept.probability)
        rows = np.searchsorted(found.keys(), kept.keys())
        best = found[rows[is_best]]
        columns = {name: each[rows[is_best]] for name, each in columns.items()}
        columns |= describe(corpus, entities, found[rows], is_best)
        is_sure = supervision.labels.is_complete(best) & supervision.is_usable[best.occurrence]
        columns["precedent"] = precedent(corpus, best, supervision.positive.probability_of(best), is_sure)
        columns["seed"] = np.zeros(len(best)) if held_out else self._distant.agreement(best, is_sure)
        columns["belief"] = np.log(corpus.belief(best.occurrence))
        columns["bias"] = np.ones(len(best))
        return Signals(kept, is_best, columns, claims)

    def _first_pass(self, claims: Claims, *, held_out: bool) -> tuple[Statements, dict[str, Column]]:
        """Pools what speaks of each occurrence alone, to prune, to rank, and to describe the context by."""
        supervision = self.supervision
        patterns = pattern_precision(
            self._knowledge, self._corpus, self._entities, self._types, supervision, held_out=held_out
        )
        found = Statements.union(self._described, self._classified, patterns, claims.all)
        found = Statements.union(self._entities.admitted(found, blind=held_out), claims.imported)
        unsupervised, share = 1 - supervision.supervised[found.property], supervision.classifier_share[found.property]
        description = logit(self._described.probability_of(found)).clip(UNMATCHED)
        classifier = logit(self._classified.probability_of(found)).clip(NEVER)
        penalty = self._types.penalties(found, blind=held_out)
        pooled = description + share * (classifier - description) - unsupervised * penalty
        # Users vouch for their example phrases, so only complete labels can lower their weight.
        by_phrase = (self._has_phrases * supervision.weak_weight)[found.property] * sigmoid(description - penalty)
        score = np.maximum(pooled, logit(np.maximum(by_phrase, unsupervised * patterns.probability_of(found))))
        is_vague = self._types.is_vague[found.property]
        return found.with_probability(sigmoid(score.round(3))), {
            "description": share * (description - classifier),
            "unmatched": (description == UNMATCHED) * share * (classifier - NEVER),
            "classifier share": share,
            "pattern": score - pooled,
            "type penalty": penalty,
            "high score": (score + 1).clip(0),
            "rare": unsupervised * supervision.supervised.mean(),
            "vague": is_vague,
            "vague score": is_vague * score.clip(0),
        }

    def _inputs(self, signals: Signals) -> Inputs:
        best, supervised = signals.best, self.supervision.supervised
        odds = default_log_odds(signals.columns, supervised[best.property])
        odds += self.decisions.shift(best, odds)
        return Inputs(odds, scaled(signals.columns), best.property, *signals.claims.opinions(best, odds, supervised))

    def _fit(self, held_out: Signals) -> tuple[Combiner, list[Bin]]:
        supervision, best, inputs = self.supervision, held_out.best, self._inputs(held_out)
        is_complete, is_decided = supervision.labels.is_complete(best), best.among(self.decisions.all)
        # Where the seed would align by chance, it would only teach that much-listed things are likely.
        weak = _WEAK * supervision.supervised[best.property] * (1 - np.sqrt(self._distant.chance(best))) ** 2
        weight = np.where(is_complete, 1, weak)
        positive, negative = (weight * each for each in supervision.targets(best))
        is_right = best.among(self.decisions.confirmed)
        targets = Targets(
            np.where(is_decided, _DECIDED * is_right, positive), np.where(is_decided, _DECIDED * ~is_right, negative)
        )
        tickets = lottery(self._corpus.story[best.occurrence] + best.property, self._seed)
        combiner = Combiner(inputs, targets, is_complete | is_decided, len(self._knowledge.properties), tickets)
        is_sure = is_complete & (positive + negative > 0)
        return combiner, reliability(sigmoid(combiner.linear(inputs))[is_sure], positive[is_sure] > 0)
