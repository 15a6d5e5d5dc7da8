"""Keeping the documents' graphs in step with the documents and with the knowledge."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from rdfkbc import neural
from rdfkbc.collector import uncollected
from rdfkbc.documents import Document, read_documents
from rdfkbc.documents.paths import list_files
from rdfkbc.documents.rows import Columns
from rdfkbc.documents.sampling import sample
from rdfkbc.errors import KbcError, Skip, fail
from rdfkbc.extract import ExtractionPipeline, Reading
from rdfkbc.extract.cache import code_version
from rdfkbc.extract.predictions import Predict, Predictor
from rdfkbc.knowledge import Knowledge
from rdfkbc.logic.atoms import Origin
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import iri, literal
from rdfkbc.rdf.vocabulary import KBC, XSD
from rdfkbc.sources.loaded import NUMBER, create_loaded
from rdfkbc.store.documents import document_triples, stored_documents
from rdfkbc.store.layout import Part, document_graph
from rdfkbc.store.manifest import ModelKind
from rdfkbc.store.transaction import Transaction
from rdfkbc.tables import QUAD_COLUMNS, Tables, quote
from rdfkbc.workers import WorkerPool

_STORING = 1.4  # writing what was read adds about this factor
_READING_MODELS = (ModelKind.READER, ModelKind.TAGGER)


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
) -> "tuple[Intake, Library | None]":
    """Each document replaces the stored one of its id. If all could be read, `reason` may use the library."""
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

    library = Library(transaction, pool, progress, given)
    estimate = library.seconds_to_read(list(given.values())) / share if given and sample_size else None
    unread: list[KbcError] = []
    if given:
        library.refresh(unread.append)
    transaction.models.count_removed(library.documents)
    transaction.manifest.counts |= text_counts(transaction.tables)
    return Intake(list(map(str, skipped + unread)), estimate), None if unread else library


class Library:
    """A store's documents, and the knowledge to read them by. It makes the table `loaded`."""

    def __init__(
        self,
        transaction: Transaction,
        pool: WorkerPool,
        progress: Progress,
        added: Mapping[str, Document] | None = None,
    ) -> None:
        self._transaction, self._pool, self._progress = transaction, pool, progress
        self.named_in_tables = create_loaded(transaction.tables, transaction.manifest)
        stored = stored_documents(transaction.tables)
        self._unwritten = {name for name, document in (added or {}).items() if stored.get(name) != document}
        self.documents = [document for _, document in sorted({**stored, **(added or {})}.items())]
        self.cache = transaction.cache
        self._kinds: Iterable[ModelKind] = _READING_MODELS

    @cached_property
    def knowledge(self) -> Knowledge:
        self._progress("Indexing names and facts")
        settings = self._transaction.manifest.settings
        with uncollected():
            return Knowledge.build(
                self._transaction.tables.stream(f"SELECT s, p, o FROM loaded WHERE origin >= {Origin.SEED}"),
                [document for document in self.documents if document.is_labelled],
                settings.language,
                settings.base,
            )

    def use_models(self, kinds: Iterable[ModelKind] = _READING_MODELS) -> None:
        """From now on, read with those of these models that the store has."""
        self._kinds = kinds
        vars(self).pop("_pipeline", None)

    @cached_property
    def _pipeline(self) -> ExtractionPipeline:
        transaction = self._transaction
        settings, trained = transaction.manifest.settings, transaction.manifest.models
        predictors = [
            Predictor(
                iri(trained[kind].iri),
                partial(_load, kind, transaction.models.file(kind)),
                code_version(Path(neural.__file__).parent.rglob("*.py")),
            )
            for kind in self._kinds
            if kind in trained
        ]
        return ExtractionPipeline(
            self.knowledge, self.cache, model=settings.model, base=settings.base, predictors=predictors
        )

    def read(self, documents: list[Document]) -> list[Reading]:
        return list(self._pipeline.read(documents, self._pool, self._progress))

    def seconds_to_read(self, documents: list[Document]) -> float:
        """How long the pool would take over these documents in a long run, where starting up does not count."""
        return self._pipeline.pace(documents, self._progress) * _STORING / self._pool.processes

    def forget_other_documents(self) -> None:
        self._pipeline.keep_only(self.documents)

    def refresh(self, skip: Skip = fail) -> None:
        """Write the graphs of the added documents, or of all if they were linked with other knowledge."""
        transaction = self._transaction
        relink = self._pipeline.fingerprint != transaction.manifest.extractor
        due = [document for document in self.documents if relink or document.id in self._unwritten]
        if due:
            readings = self._pipeline.read(due, self._pool, self._progress, skip)
            with uncollected(), transaction.tables.spooled(QUAD_COLUMNS, _quads(readings)) as extracted:
                unchanged = f"FROM documents WHERE g NOT IN (SELECT g {extracted} WHERE p = {quote(KBC.id)})"
                transaction.replace(Part.DOCUMENTS, f"{unchanged} UNION ALL {extracted}")
            transaction.manifest.extractor = self._pipeline.fingerprint
            transaction.manifest.out_of_date = True
            self._unwritten = set()


def _load(kind: ModelKind, file: Path) -> Predict:
    predict: Predict = neural.package_of(kind).predictor(file)
    return predict


def _quads(readings: Iterable[Reading]) -> Iterator[tuple[str, ...]]:
    for reading in readings:
        graph = document_graph(reading.document.id)
        meanings = sum(len(referent.meanings) for referent in reading.referents)
        yield graph, graph, KBC.mentionCount, literal(str(len(reading.mentions)), XSD.integer)
        yield graph, graph, KBC.meaningCount, literal(str(meanings), XSD.integer)
        for s, p, o in dict.fromkeys(chain(document_triples(reading.document), reading.triples())):
            yield graph, s, p, o


def text_counts(tables: Tables) -> dict[str, int]:
    """What was extracted, together with the occurs and means triples that were loaded."""

    def total(predicate: str, amount: str = "1") -> int:
        return tables.count(f"SELECT sum({amount}) FROM documents WHERE p = {quote(predicate)}")

    def loaded(predicate: str, counted: str) -> int:
        return tables.count(f"SELECT count(DISTINCT {counted}) FROM loaded WHERE p = {quote(predicate)}")

    return {
        "documents": total(KBC.id),
        "mentions": total(KBC.mentionCount, NUMBER) + loaded(KBC.means, "s"),
        "meanings": total(KBC.meaningCount, NUMBER) + loaded(KBC.means, "(s, o)"),
        "occurrences": total(KBC.occurs) + loaded(KBC.occurs, "o"),
    }
