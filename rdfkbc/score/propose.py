"""From readings to weighted candidates."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from rdfkbc.evidence.reading import Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress, silent
from rdfkbc.score.alignment import Labels, align_labels
from rdfkbc.score.candidates import CandidateEmitter
from rdfkbc.score.context import claims
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import Entities
from rdfkbc.score.estimate import Estimator
from rdfkbc.score.proposals import Proposals, Reviewed
from rdfkbc.score.reviews import Reviews
from rdfkbc.score.rivals import without_rivals
from rdfkbc.score.statements import Statements
from rdfkbc.score.zero_shot.start import cold_start

_LABELLED, _REFUTED = 0.999, 0.16


def propose(
    knowledge: Knowledge,
    readings: Sequence[Reading],
    *,
    examples: Sequence[Reading] = (),
    cache: Path | None = None,
    reviewed: Sequence[Reviewed] = (),
    seed: int = 0,
    all_occurrences: bool = False,
    progress: Progress = silent,
) -> Proposals:
    """Learn from the seed and the labels which occurrences state which property, and weigh each guess.

    A property without either starts cold. `examples` holds the readings of the ontology's example phrases.
    Only promising occurrences are handed over, unless `all_occurrences` asks for all, as users' own rules may.
    """
    if not any(reading.occurrences for reading in readings):
        return Proposals()
    progress("Aligning facts with the text")
    corpus = Corpus(readings)
    reviews = Reviews(corpus, list(knowledge.properties), reviewed)
    labels = align_labels(knowledge, corpus)
    entities = Entities(knowledge, corpus)
    # These problems are too small to gain from threads, and one thread sums in one order on every machine.
    with threadpool_limits(1):
        estimator = Estimator(knowledge, corpus, entities, labels)
        estimator.add_verdicts(reviews.confirmed, reviews.refuted)
        estimated = estimator.estimate(seed % 2**32, progress)
        guessed, notes = cold_start(
            knowledge, corpus, entities, examples, estimated, cache=cache, seed=seed, progress=progress
        )
    labels = reviews.added_to(labels)
    proposals = Proposals(notes=estimated.notes + notes)
    emitter = CandidateEmitter(corpus, list(knowledge.properties), proposals)
    statements = _as_labelled(corpus, reviews.corrected(Statements.union(estimated.statements, guessed)), labels)
    is_symmetric = np.array([each.symmetric for each in knowledge.properties.values()], bool)
    statements = without_rivals(corpus, statements, is_symmetric)
    threshold = min(float(np.median(estimated.thresholds[statements.property])), 0.45) if len(statements) else 0.45
    refuted = reviews.refuted.with_probability(np.full(len(reviews.refuted), _REFUTED))
    emitter.add_statements(statements, threshold, required=refuted, vouched=labels.exact)
    emitter.add_labelled(estimated.statements[labels.is_complete(estimated.statements)], holds=False)
    emitter.add_labelled(Statements.union(labels.exact, labels.somewhere), holds=True)
    emitter.add_reliability(estimated.reliability)
    if labels.unmatched:
        proposals.notes.append(
            f"{labels.unmatched} of {labels.facts} labelled facts taught nothing, "
            "because extraction found no pair of mentions for their subject and object."
        )
    if all_occurrences:
        for row in range(len(corpus.occurrences)):
            emitter.add_occurrence(row)
    return proposals


def _as_labelled(corpus: Corpus, statements: Statements, labels: Labels) -> Statements:
    """Labels overrule scores. A fact labelled without spans goes to its likeliest occurrence, else the shortest."""
    somewhere = labels.somewhere[corpus.occurrences.asserted[labels.somewhere.occurrence]]
    closeness = 1e-6 / (2 + np.maximum(corpus.distance(somewhere.occurrence), 0))
    somewhere = Statements.union(somewhere.with_probability(closeness), statements[statements.among(somewhere)])
    labelled = Statements.union(labels.exact, somewhere[claims(corpus, somewhere).is_best(somewhere.probability)])
    is_open = ~labels.is_complete(statements) | statements.among(somewhere)
    return Statements.union(statements[is_open], labelled.with_probability(np.full(len(labelled), _LABELLED)))
