"""`extract`: adding documents to the store."""

import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain

from rdfkbc.documents.batch import Batch, gather
from rdfkbc.documents.paths import read_entries
from rdfkbc.documents.rows import Columns, read_frame
from rdfkbc.documents.sampling import sample
from rdfkbc.errors import KbcError, some_of
from rdfkbc.extract.plugins import Plugin
from rdfkbc.frames import Frame
from rdfkbc.llm.client import Llm
from rdfkbc.pipeline.corpus import StoredCorpus
from rdfkbc.pipeline.filing import Filing
from rdfkbc.pipeline.removal import lasting_decisions, retract
from rdfkbc.progress import Progress
from rdfkbc.store.documents import stored_ids, stored_texts, text_counts
from rdfkbc.store.origins import DocumentFile
from rdfkbc.store.transaction import Transaction
from rdfkbc.workers import WorkerPool


@dataclass(frozen=True)
class ExtractOptions:
    columns: Columns
    plugins: list[Plugin]
    llm: Llm | None = None
    sample_size: int | None = None
    replace: bool = False
    """Whether a document may take the place of one that came from another file."""
    sync: bool = False
    """Whether to retract the documents that have left the given files and folders."""


@dataclass(frozen=True)
class Intake:
    """What `extract` read, beyond the counts."""

    skipped: list[str]
    """Each broken document, with the cause."""
    remarks: list[str]
    estimated_seconds: float | None
    """After a sample: how long `build` would take on all the documents."""


def extract_paths(
    transaction: Transaction,
    paths: list[str],
    frames: list[Frame],
    options: ExtractOptions,
    pool: WorkerPool,
    progress: Progress,
) -> tuple[Intake, StoredCorpus | None]:
    """If all the documents could be read, `reason` may use the corpus."""
    if options.sample_size and options.sync:
        raise KbcError("--sync would retract all that the sample leaves out. Give only one of --sync and --sample.")
    origins, stored = transaction.origins, stored_ids(transaction.tables)
    filing = Filing(origins, transaction.root, paths, stored)
    batch, share = _read(filing, frames, options, pool, progress)
    skipped = [problem for problems in batch.problems.values() for problem in problems]
    if (paths or frames) and not batch.documents and not batch.withdrawn and (skipped or not options.sync):
        nothing = f"{', '.join([*paths, *map(str, frames)])}: there are no documents here. Check the path."
        raise KbcError("\n".join(map(str, skipped)) or nothing)

    withdrawn = _withdraw(transaction, batch, may_return=options.replace)
    texts = stored_texts(transaction.tables, stored.intersection(batch.documents))
    if (foreign := filing.foreign(batch, texts)) and not options.replace:
        raise _clash(foreign)
    changed = {each for each, text in texts.items() if batch.documents[each].text != text}
    gone = (filing.record(batch, changed) & stored).difference(withdrawn)
    retracted = (stored & withdrawn.keys()) | (gone if options.sync else set())
    remarks = [
        *_of_withdrawn(withdrawn),
        *_of_gone(gone, options),
        *lasting_decisions(transaction, retracted | changed),
    ]
    if retracted:
        retract(transaction, retracted)
    transaction.manifest.erasure_due |= bool(changed)
    origins.forget(withdrawn)

    if batch.documents:
        # A sample that joins whole files must not cut the budget that the models have for those.
        is_sample = bool(options.sample_size) and (transaction.manifest.is_sample or not stored)
        transaction.manifest.out_of_date |= is_sample != transaction.manifest.is_sample
        transaction.manifest.is_sample = is_sample
    corpus = StoredCorpus(transaction, pool, progress, batch.documents)
    unread: list[KbcError] = []
    if options.plugins and batch.documents:
        corpus.run_plugins(options.plugins, unread.append)
    faults: list[KbcError] = []
    corpus.add_answers(options.llm, faults.append)
    is_timed = batch.documents and options.sample_size
    estimate = corpus.seconds_for(list(batch.documents.values())) / share if is_timed else None
    if batch.documents:
        corpus.refresh(unread.append)
    transaction.models.count_removed(corpus.documents)
    transaction.manifest.counts |= text_counts(transaction.tables)
    if estimate is not None:
        estimate += corpus.models.seconds_for(transaction.manifest.counts["occurrences"] / share)
    return Intake(list(map(str, skipped + unread + faults)), remarks, estimate), None if unread else corpus


def _read(
    filing: Filing, frames: list[Frame], options: ExtractOptions, pool: WorkerPool, progress: Progress
) -> tuple[Batch, float]:
    """The documents, and their share of all if they are a sample."""
    names, share = list(filing.files), 1.0
    if options.sample_size:
        names, share = sample(names, options.sample_size, str, os.path.getsize)
    entries = read_entries(names, options.columns, pool.processes, progress)
    batch = gather(chain(entries, *(read_frame(frame, options.columns) for frame in frames)), filing.known_as)
    if options.sample_size:
        documents = list(batch.documents.values())
        chosen, part = sample(documents, options.sample_size, lambda each: each.id, lambda each: len(each.text))
        batch.keep_only({each.id for each in chosen})
        share *= part
        for name in filing.files:
            batch.problems.setdefault(name, [])  # no file counts as read whole
    return batch, share


def _withdraw(transaction: Transaction, batch: Batch, *, may_return: bool) -> dict[str, str]:
    """Take the articles out that these files or earlier ones withdraw, so that their order makes no difference."""
    origins = transaction.origins
    earlier = {each: origins.withdrawn.pop(each) for each in batch.pmids & origins.withdrawn.keys()}
    withdrawn = batch.withdrawn | ({} if may_return else earlier)
    origins.withdrawn |= withdrawn
    # A table's row 7 is not the article 7.
    rows = {each for file in origins.files if not file.has_pmids for each in file.ids}
    batch.keep_only(batch.documents.keys() - (withdrawn.keys() & batch.pmids))
    return {each: cause for each, cause in withdrawn.items() if each not in rows and each not in batch.documents}


def _clash(foreign: dict[str, tuple[str, DocumentFile | None]]) -> KbcError:
    name, old = next(iter(foreign.values()))
    origin = f", from {old.path}" if old else ""
    return KbcError(
        f"{name}: the store already has other texts under the ids {some_of(foreign)}{origin}."
        " Nothing was changed. To keep both, give the new documents ids or paths of their own."
        " To let them take the place of the old ones, pass --replace."
    )


def _of_withdrawn(withdrawn: dict[str, str]) -> list[str]:
    by_cause = defaultdict(list)
    for pmid, cause in sorted(withdrawn.items()):
        by_cause[cause].append(pmid)
    return [f"Kept out of the store as {cause}: PMID {some_of(pmids)}." for cause, pmids in sorted(by_cause.items())]


def _of_gone(gone: Collection[str], options: ExtractOptions) -> list[str]:
    if not gone or options.sample_size:
        return []
    if options.sync:
        return [f"Retracted the documents that are gone: {some_of(sorted(gone))}."]
    return [
        f"Gone from these files and folders, but still in the store: {some_of(sorted(gone))}. --sync retracts them."
    ]
