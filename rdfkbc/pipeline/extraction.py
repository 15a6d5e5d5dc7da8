"""`extract`: adding documents to the store."""

import os
from dataclasses import dataclass

from rdfkbc.documents import Document, read_documents
from rdfkbc.documents.paths import list_files
from rdfkbc.documents.rows import Columns
from rdfkbc.documents.sampling import sample
from rdfkbc.errors import KbcError
from rdfkbc.pipeline.corpus import StoredCorpus
from rdfkbc.progress import Progress
from rdfkbc.store.documents import text_counts
from rdfkbc.store.transaction import Transaction
from rdfkbc.workers import WorkerPool


@dataclass(frozen=True)
class Intake:
    """What `extract` read, beyond the counts."""

    skipped: list[str]
    """Each broken document, with the cause."""
    estimated_seconds: float | None
    """After a sample: how long all the documents would take."""


def extract_paths(
    transaction: Transaction,
    paths: list[str],
    *,
    columns: Columns,
    sample_size: int | None,
    pool: WorkerPool,
    progress: Progress,
) -> tuple[Intake, StoredCorpus | None]:
    """Each document replaces the stored one of its id. If all could be read, `reason` may use the corpus."""
    skipped: list[KbcError] = []
    files, share = list_files(paths), 1.0
    if sample_size:
        files, share = sample(files, sample_size, str, os.path.getsize)
    given: dict[str, Document] = {}
    for document in read_documents(files, skipped.append, columns=columns, processes=pool.processes, progress=progress):
        if given.setdefault(document.id, document) != document:
            raise KbcError(f"Two different documents have the id {document.id!r}. Give each an id of its own.")
    if sample_size:
        chosen, part = sample(list(given.values()), sample_size, lambda each: each.id, lambda each: len(each.text))
        given, share = {document.id: document for document in chosen}, share * part
    if paths and not given:
        nothing = f"{', '.join(paths)}: there are no documents here. Check the path."
        raise KbcError("\n".join(map(str, skipped)) or nothing)

    corpus = StoredCorpus(transaction, pool, progress, given)
    estimate = corpus.seconds_to_read(list(given.values())) / share if given and sample_size else None
    unread: list[KbcError] = []
    if given:
        corpus.refresh(unread.append)
    transaction.models.count_removed(corpus.documents)
    transaction.manifest.counts |= text_counts(transaction.tables)
    return Intake(list(map(str, skipped + unread)), estimate), None if unread else corpus
