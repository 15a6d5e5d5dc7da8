"""Gathers the signals about each statement, and has the combiner turn them into a probability."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rdfkbc.evidence.reading import Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.pretrained.encoder import Encoder
from rdfkbc.progress import Progress, silent
from rdfkbc.score.arrays import Bools, Column, Floats, ints, logit, lottery, sigmoid
from rdfkbc.score.calibration import Bin, decision_threshold, reliability
from rdfkbc.score.combiner import Combiner, Inputs, default_log_odds
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import Entities
from rdfkbc.score.judging.imputation import Imputation
from rdfkbc.score.judging.inquiry import Inquiry, Judging
from rdfkbc.score.judging.judge import Judge
from rdfkbc.score.judging.retrieval import Retrieval
from rdfkbc.score.judging.teacher import Teacher
from rdfkbc.score.proposals import Reviewed
from rdfkbc.score.signals.claims import Claims
from rdfkbc.score.signals.classifier import NEVER, classify
from rdfkbc.score.signals.context import describe, document_facts, precedent
from rdfkbc.score.signals.patterns import pattern_precision
from rdfkbc.score.signals.shards import Shards
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.alignment import align_labels
from rdfkbc.score.supervision.decisions import Decisions
from rdfkbc.score.supervision.distant import DistantSupervision
from rdfkbc.score.supervision.targets import Supervision, Targets
from rdfkbc.score.suppression import suppress
from rdfkbc.score.weights import WEIGHTS
from rdfkbc.score.zero_shot.matching import available_encoder, match_descriptions
from rdfkbc.score.zero_shot.similarity import UNMATCHED
from rdfkbc.workers import ALONE, WorkerPool

_PRUNED = -4.5
"""Context rescues very few statements from lower log-odds, and they would take most of the time."""

_PROPOSED = 3.0
"""The log-odds that an answer of the span proposer adds to a statement's place in the queue."""
_MOST_VETO = 1.0
"""The log-odds that the classifier can take from a place in the queue, since it misses what is unlike its examples.
Complete labels raise that."""
_SHARPENING = 2.0
"""The classifier learns best from verdicts that are made firmer, and a little more generous, than they are."""
_STUDENT, _TAUGHT = 0.7, 0.65
"""The greatest share of what examples have taught, beside an expected verdict and beside a real one."""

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
        judging: Judging | None = None,
        pool: WorkerPool = ALONE,
        progress: Progress = silent,
    ) -> None:
        """`examples` are the readings of the ontology's example phrases. Without `judging`, no large model runs."""
        self._knowledge, self._corpus, self._seed, self.notes = knowledge, corpus, seed % 2**32, list[str]()
        self._has_phrases = ints(bool(each.phrases) for each in knowledge.properties.values())
        self._entities = entities = Entities(knowledge, corpus)
        self._distant, self._labels = DistantSupervision(knowledge, corpus, entities), align_labels(knowledge, corpus)
        self._shards, self._progress = Shards(knowledge, corpus, entities, pool), progress
        self.claims = Claims(corpus, list(knowledge.properties))
        self.decisions = Decisions(corpus, list(knowledge.properties), reviewed)
        encode = Encoder(cache, progress) if judging else available_encoder(cache, self.notes, progress)
        described, self._types = match_descriptions(knowledge, corpus, entities, examples, encode, self.notes)
        self._described, self.judge = described, None
        if judging:
            self.retrieval = Retrieval(knowledge, corpus, self._types, described, judging.templates, encode)
            inquiry = Inquiry(corpus, self._types, judging, cache, progress)
            self.judge = Judge(knowledge, corpus, self.retrieval, inquiry, progress)
            self._learn_from(self.judge, Teacher(corpus, self.retrieval, self.judge, judging.budget, self._seed))
        else:
            odds = logit(described.probability) - self._types.penalties(described, blind=False)
            guessed = Statements.union(described.with_probability(sigmoid(odds))[odds > 0], self.claims.in_prose)
            self._learn(suppress(knowledge, corpus, guessed), described)

    def _learn(self, guessed: Statements, wanted: Statements) -> None:
        """Trains the classifier, and has it score the `wanted` statements and all that may be likely."""
        corpus, entities = self._corpus, self._entities
        self.supervision = Supervision(corpus, entities, self._labels, self._distant, guessed)
        needed = UNMATCHED + (_PRUNED - UNMATCHED) / self.supervision.classifier_share.clip(1e-3)
        self._classified = classify(
            corpus, entities, self._shards, self.supervision, wanted, needed, self._seed, self._progress
        )

    def _learn_from(self, judge: Judge, teacher: Teacher) -> None:
        def belief(statements: Statements, odds: Floats) -> Floats:
            classifier = logit(self._classified.probability_of(statements)).clip(NEVER)
            share = _STUDENT * self.supervision.supervised[statements.property]
            odds = np.maximum(
                odds + share * (classifier - odds),
                odds - _MOST_VETO / self.supervision.weak_weight[statements.property],
            )
            odds += _PROPOSED * statements.among(self.claims.proposed)
            return np.asarray(odds + self.claims.opinions(statements, odds, self.supervision.supervised).total)

        def learn(wanted: Statements) -> None:
            judged = judge.verdicts().statements
            sharpened = judged.with_probability(sigmoid(_SHARPENING * logit(judged.probability) + 1))
            self._learn(
                Statements.union(sharpened, claimed[~claimed.among(judge.seen)]), Statements.union(wanted, judged)
            )
            properties = len(self._knowledge.properties)
            self._imputation = Imputation(self._corpus, self.retrieval, self._classified, sharpened, properties)

        claimed, proposed = self.claims.in_prose, self.claims.proposed
        teacher.explore()
        wanted = Statements.union(self._described, teacher.retrieved, proposed)
        self._learn(Statements.union(), wanted)
        teacher.judge_sample(Statements.union(self._classified, claimed, proposed), belief)
        learn(wanted := Statements.union(wanted, teacher.retrieved))
        doubtful = Statements.union(self._classified, self._described, claimed, proposed)
        teacher.judge_doubtful(doubtful, self._imputation, belief)
        learn(Statements.union(wanted, judge.seen))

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
        phrased = float((self._has_phrases * (1 - self.supervision.supervised)).mean())
        threshold = decision_threshold(probability[is_usable], *labels.reach, phrased, is_judged=bool(self.judge))
        return Scores(statements.with_probability(scored), threshold, bins, unseen)

    def signals(self, *, held_out: bool) -> Signals:
        """With `held_out`, no column gives a row's own label away, so that the combiner can learn from it."""
        knowledge, corpus, entities, supervision = self._knowledge, self._corpus, self._entities, self.supervision
        claims = Claims(corpus, list(knowledge.properties), held_out=True) if held_out else self.claims
        found, columns = self._first_pass(claims, held_out=held_out)
        odds = logit(found.probability)
        odds += claims.opinions(found, odds, supervision.supervised, columns.get("judged", False)).total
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
        judged, _, verdict = self.judge.verdicts() if self.judge else (Statements.union(), {}, {})
        found = Statements.union(self._described, self._classified, patterns, claims.all, judged)
        found = Statements.union(self._entities.admitted(found, blind=held_out), claims.imported)
        unsupervised, share = 1 - supervision.supervised[found.property], supervision.classifier_share[found.property]
        description = logit(self._described.probability_of(found)).clip(UNMATCHED)
        classifier = logit(self._classified.probability_of(found)).clip(NEVER)
        penalty = self._types.penalties(found, blind=held_out)
        pooled = description + share * (classifier - description) - unsupervised * penalty
        # Users vouch for their example phrases, so only complete labels can lower their weight.
        by_phrase = (self._has_phrases * supervision.weak_weight)[found.property] * sigmoid(description - penalty)
        least = logit(np.maximum(by_phrase, unsupervised * patterns.probability_of(found)))
        score = np.maximum(pooled, least)
        is_vague = self._types.is_vague[found.property]
        columns: dict[str, Column] = {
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
        if not self.judge:
            return found.with_probability(sigmoid(score.round(3))), columns
        # A verdict, or else an imputed one, replaces the description, but only a part of what examples have taught.
        is_judged, rows = found.among(judged), np.searchsorted(judged.keys(), found.keys())
        score = np.where(is_judged, score.clip(_PRUNED), score)
        imputed = np.maximum(self._imputation.log_odds(found), least)
        gap = np.where(is_judged, logit(judged.probability_of(found)), imputed) - score
        say = 1 - np.where(is_judged, _TAUGHT, 1) * (1 - unsupervised)
        score = (score + say * gap).round(3)
        columns = {name: each * (1 - say) for name, each in columns.items()} | {
            "rare": columns["rare"],
            "phrased": self._has_phrases[found.property],
            **{name: is_judged * np.append(each, 0)[rows] for name, each in verdict.items()},
            "judged": is_judged,
            "verdict": is_judged * gap,
            "student": is_judged * share * (classifier - score),
            "sure verdict": is_judged * (score + 1).clip(0),
            "judged type penalty": is_judged * penalty,
        }
        # Other bounds for the same words would get round the verdict.
        is_kept = found.among(
            suppress(self._knowledge, self._corpus, found.with_probability(sigmoid(score) + is_judged))
        )
        return found.with_probability(sigmoid(score))[is_kept], {name: each[is_kept] for name, each in columns.items()}

    def _inputs(self, signals: Signals) -> Inputs:
        best, supervised = signals.best, self.supervision.supervised
        odds = default_log_odds(signals.columns, supervised[best.property], WEIGHTS["judged" if self.judge else "fast"])
        odds += self.decisions.shift(best, odds)
        opinions = signals.claims.opinions(best, odds, supervised, signals.columns.get("judged", False))
        return Inputs(odds, signals.columns, best.property, *opinions)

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
