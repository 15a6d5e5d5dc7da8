"""From readings to weighted candidates."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from rdfkbc.evidence.reading import Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress, silent
from rdfkbc.rdf.terms import Term
from rdfkbc.score.candidates import CandidateEmitter
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.judging.inquiry import Judging
from rdfkbc.score.mining.miner import MinedRules
from rdfkbc.score.notes import notes_on
from rdfkbc.score.proposals import Proposals, Reviewed
from rdfkbc.score.scorer import Scorer
from rdfkbc.score.signals.context import document_facts
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.alignment import Labels
from rdfkbc.score.suppression import suppress
from rdfkbc.workers import ALONE, WorkerPool

_LABELLED = 0.999


def propose(
    knowledge: Knowledge,
    readings: Sequence[Reading],
    *,
    examples: Sequence[Reading] = (),
    cache: Path | None = None,
    reviewed: Sequence[Reviewed] = (),
    seed: int = 0,
    judging: Judging | None = None,
    all_occurrences: bool = False,
    settled_rules: Collection[Term] = (),
    pool: WorkerPool = ALONE,
    progress: Progress = silent,
) -> Proposals:
    """Weigh which occurrences state which property. `examples` holds the readings of the ontology's example phrases.

    Only promising occurrences become candidates, unless `all_occurrences` asks for all, as users' own rules may.
    `settled_rules` are not mined, since the user has adopted or vetoed them.
    """
    if not knowledge.properties:  # a tagger needs none
        is_idle = not any(reading.tags for reading in readings)
        return Proposals(notes=["There is no property to extract. Load an ontology, such as `starter`."] * is_idle)
    if not any(reading.occurrences for reading in readings):
        return Proposals()
    progress("Aligning facts with the text")
    corpus, properties = Corpus(readings), list(knowledge.properties)
    # These problems are too small to gain from threads, and one thread sums in one order on every machine.
    with threadpool_limits(1):
        scorer = Scorer(
            knowledge,
            corpus,
            examples=examples,
            reviewed=reviewed,
            cache=cache,
            seed=seed,
            judging=judging,
            pool=pool,
            progress=progress,
        )
        progress("Weighing the evidence of each document")
        scores = scorer.scores()
        progress("Mining rules")
        mined = MinedRules(
            knowledge, corpus, scorer.supervision.labels, scores.held_out, left_out=settled_rules, seed=seed
        )
        scores = scores._replace(statements=mined.applied_to(scores.statements))
    labels = scorer.decisions.added_to(scorer.supervision.labels)
    statements = suppress(knowledge, corpus, _as_labelled(corpus, scores.statements, labels))
    # What a curator or another extractor has spoken of keeps its quote, however low it scores.
    claimed = scorer.claims.imported
    required = Statements.union(scorer.decisions.refuted, claimed[claimed.among(scores.statements)])

    proposals = Proposals(notes=[*scorer.notes, *notes_on(knowledge, scorer.supervision, scorer.judge)])
    emitter = CandidateEmitter(corpus, properties, proposals)
    emitter.add_statements(
        statements, scores.threshold, required=required.with_probability(1 - _LABELLED), vouched=labels.exact
    )
    emitter.add_labelled(scores.statements[labels.is_complete(scores.statements)], holds=False)
    emitter.add_labelled(Statements.union(labels.exact, labels.somewhere), holds=True)
    emitter.add_reliability(scores.reliability)
    proposals.records += mined.records()
    proposals.records += mined.effects(statements[statements.probability != _LABELLED], emitter.terms)
    if len(mined):
        proposals.notes.append(f"Rules mined from the known facts and applied: {len(mined):,}. `rules` lists them.")
    if all_occurrences:
        for row in range(len(corpus.occurrences)):
            emitter.add_occurrence(row)
    return proposals


def _as_labelled(corpus: Corpus, statements: Statements, labels: Labels) -> Statements:
    """Labels overrule scores. A fact labelled without spans goes to its likeliest occurrence, else the shortest."""
    somewhere = labels.somewhere[corpus.occurrences.asserted[labels.somewhere.occurrence]]
    closeness = 1e-6 / (2 + np.maximum(corpus.distance(somewhere.occurrence), 0))
    somewhere = Statements.union(somewhere.with_probability(closeness), statements[statements.among(somewhere)])
    labelled = Statements.union(
        labels.exact, somewhere[document_facts(corpus, somewhere).is_best(somewhere.probability)]
    )
    is_open = ~labels.is_complete(statements) | statements.among(somewhere)
    return Statements.union(statements[is_open], labelled.with_probability(_LABELLED))
