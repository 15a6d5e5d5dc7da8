"""`train`: a model learns from the store, and is kept with it."""

from rdfkbc.knowledge.tags import with_classes
from rdfkbc.neural import package_of
from rdfkbc.neural.material import Material, Trained
from rdfkbc.pipeline.corpus import StoredCorpus
from rdfkbc.progress import Progress
from rdfkbc.sources.concepts import concept_triples
from rdfkbc.store.documents import text_counts
from rdfkbc.store.manifest import ModelKind
from rdfkbc.store.transaction import Transaction
from rdfkbc.workers import WorkerPool


def train(
    transaction: Transaction, kind: ModelKind, *, encoder: str | None, seed: int, pool: WorkerPool, progress: Progress
) -> None:
    """It replaces the store's model of that kind. A reader or a tagger then reads the stored documents."""
    tables, manifest = transaction.tables, transaction.manifest
    package = package_of(kind)
    corpus = StoredCorpus(transaction, pool, progress)
    file = tables.scratch / "model.safetensors"
    base, cache = manifest.settings.base, transaction.cache
    knowledge = corpus.knowledge if kind is ModelKind.READER else corpus.knowledge.whole
    concepts = concept_triples(tables)
    documents = [with_classes(document, knowledge.tags) for document in corpus.documents]
    trained: Trained = package.train(
        Material(knowledge, documents, corpus.read_by_rules, base, encoder, seed, file, progress, cache, concepts)
    )
    transaction.models.add(kind, file, trained.summary, trained.documents)
    if kind is not ModelKind.COMPLETER:
        corpus.refresh()
        manifest.counts |= text_counts(tables)
