"""`reason`: learn, ground, select, weigh, and write the world back."""

from contextlib import nullcontext
from pathlib import Path

from rdfkbc.claims.candidates import ClaimCandidates
from rdfkbc.collector import release_memory, uncollected
from rdfkbc.evidence.reading import Reading
from rdfkbc.link.minting import Minter
from rdfkbc.logic.atoms import atoms_query
from rdfkbc.logic.given import create_given
from rdfkbc.logic.grounding import ground
from rdfkbc.logic.inference import infer
from rdfkbc.logic.problem import SCALE, pose
from rdfkbc.logic.program import complete_program, vetoed_rules
from rdfkbc.logic.rule_weights import with_learned_weights
from rdfkbc.logic.rules import Rule
from rdfkbc.pipeline.corpus import StoredCorpus
from rdfkbc.pipeline.datatypes import settle_datatypes
from rdfkbc.pipeline.identity import settle_identities
from rdfkbc.pipeline.periods import period_atoms
from rdfkbc.pipeline.publishing import publish
from rdfkbc.pipeline.quantities import settle_quantities
from rdfkbc.pretrained.vector_cache import keeping_only_used
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.results.records import Records
from rdfkbc.review.curation import Curation
from rdfkbc.score.proposals import Proposals
from rdfkbc.score.zero_shot.descriptions import example_documents
from rdfkbc.solve import write_wcnf
from rdfkbc.sources.loading import rules_of
from rdfkbc.sources.predictions import predicted_atoms
from rdfkbc.store.documents import text_counts
from rdfkbc.store.manifest import Manifest
from rdfkbc.store.transaction import Transaction
from rdfkbc.workers import WorkerPool

_TEXT_LEVEL = {KBC.occurs, KBC.left, KBC.right, KBC.means, KBC.modality}


@uncollected()
def reason(
    transaction: Transaction,
    *,
    seed: int,
    time_limit: float | None,
    wcnf: Path | None,
    pool: WorkerPool,
    progress: Progress,
    corpus: StoredCorpus | None = None,
) -> list[str]:
    """Returns what changed, in words."""
    tables, manifest = transaction.tables, transaction.manifest
    progress("Reading the store")
    corpus = corpus or StoredCorpus(transaction, pool, progress)
    corpus.refresh()  # extraction catches up with what was loaded since; all that follows reads the evidence graph
    vetoed = vetoed_rules(tables)
    own_rules = [rule for rule in rules_of(tables, manifest) if rule.name not in vetoed]
    minter = Minter.of(manifest)
    curation = Curation(transaction.root, tables, minter)
    documents = {document.id: document for document in corpus.documents}
    readings = curation.relinked(corpus.readings(curation.cite(documents))) if documents else []
    with keeping_only_used(corpus.cache) if manifest.erasure_due else nullcontext():
        proposals = (
            _propose(corpus, readings, manifest, own_rules, vetoed, curation, seed, progress)
            if documents
            else Proposals()
        )
    if manifest.erasure_due:
        corpus.forget_other_documents()
        transaction.start_afresh, manifest.erasure_due = True, False
    claimed = ClaimCandidates(tables, corpus.claims, readings)
    settle_identities(tables, corpus, minter, readings, proposals, claimed, curation)
    if readings:
        settle_datatypes(corpus.knowledge, readings, proposals)
        settle_quantities(tables, corpus.knowledge, readings, proposals)
    cited = curation.passages(readings)
    del readings, curation.parted
    release_memory()
    counts = text_counts(tables)
    loaded = curation.loaded_atoms()
    axiom_rules = create_given(
        tables,
        loaded,
        atoms_query(tables, "proposed", proposals.certain, proposals.weighted.items()),
        claimed.atoms,
        period_atoms(tables, corpus, proposals, curation.examples(), loaded, claimed.atoms),
        predicted_atoms(tables),
        curation.decided_atoms(),
        new_entities=proposals.new_names,
    )

    problem = pose(ground(tables, complete_program(axiom_rules, own_rules), progress))
    with curation.naming_conflicts():
        if any(rule.learnable for rule in own_rules):
            progress("Learning the weights of rules")
            problem = with_learned_weights(problem, tables, proposals.labelled, seed)
        inference = infer(problem, tables, proposals.thresholds, seed=seed, time_limit=time_limit, progress=progress)
    if wcnf:
        write_wcnf(inference.world.formula, wcnf)

    progress("Recording the reasons")
    records = Records(tables, manifest.settings, inference, proposals, documents, cited)
    changes = publish(transaction, records.quads(curation.records()))
    manifest.counts = counts | records.counts()
    manifest.notes = [*proposals.notes, *claimed.notes(), *records.notes()]
    solution = inference.least_proved
    manifest.cost, manifest.lower_bound = solution.cost / SCALE, solution.lower_bound / SCALE
    manifest.optimal, manifest.decisions = solution.optimal, curation.fingerprint
    manifest.reasoned_base, manifest.out_of_date = manifest.settings.base, False
    return changes


def _propose(
    corpus: StoredCorpus,
    readings: list[Reading],
    manifest: Manifest,
    own_rules: list[Rule],
    vetoed: set[Term],
    curation: Curation,
    seed: int,
    progress: Progress,
) -> Proposals:
    from rdfkbc.score.named_patterns import add_named_patterns
    from rdfkbc.score.propose import propose  # scikit-learn is slow to import
    from rdfkbc.score.typings import add_typings

    in_rules = {term for rule in own_rules for term in rule.terms}
    knowledge = corpus.knowledge
    proposals = propose(
        knowledge,
        readings,
        examples=corpus.read_by_rules(example_documents(knowledge)),
        cache=corpus.cache,
        reviewed=curation.examples(),
        seed=seed,
        judging=corpus.models.judging(),
        all_occurrences=bool(in_rules & _TEXT_LEVEL),
        settled_rules=vetoed | {rule.name for rule in own_rules},
        pool=corpus.pool,
        progress=progress,
    )
    proposals.notes += corpus.models.notes()
    add_named_patterns(proposals, readings, corpus.named_patterns(in_rules))
    add_typings(proposals, knowledge, readings, manifest.settings.base)
    return proposals
