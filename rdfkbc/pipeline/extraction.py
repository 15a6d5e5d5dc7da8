"""Keeping the documents' graphs in step with the documents and with the knowledge."""

from collections.abc import Iterable, Iterator, Mapping

from rdfkbc.documents import Document, read_documents
from rdfkbc.errors import KbcError
from rdfkbc.extract import Extractor, Reading
from rdfkbc.knowledge import Knowledge
from rdfkbc.logic.atoms import Origin
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import literal
from rdfkbc.rdf.vocabulary import KBC, XSD
from rdfkbc.sources.given import NUMBER
from rdfkbc.sources.loading import gather_given
from rdfkbc.store.documents import document_triples, stored_documents
from rdfkbc.store.layout import Part, document_graph
from rdfkbc.store.transaction import Transaction
from rdfkbc.tables import QUAD_COLUMNS, Tables, quote


def extract_paths(transaction: Transaction, paths: list[str], workers: int, progress: Progress) -> list[str]:
    """Each document replaces the stored one of its id. Returns why each broken one was skipped."""
    progress("Reading the documents")
    skipped: list[KbcError] = []
    given: dict[str, Document] = {}
    for document in read_documents(paths, skipped.append):
        if given.setdefault(document.id, document) != document:
            raise KbcError(f"Two different documents have the id {document.id!r}. Give each an id of its own.")
    if paths and not given:
        raise KbcError(
            "\n".join(map(str, skipped)) or f"{', '.join(paths)}: there are no documents here. Check the path."
        )
    tables, manifest = transaction.tables, transaction.manifest
    stored = stored_documents(tables)
    gather_given(tables, manifest)
    if given:
        library = Library(transaction, stored | given, workers, progress)
        library.refresh({name for name, document in given.items() if stored.get(name) != document})
    manifest.counts |= text_counts(tables)
    return list(map(str, skipped))


class Library:
    """A store's documents, with the knowledge in the table `given` to read them by."""

    def __init__(
        self, transaction: Transaction, documents: Mapping[str, Document], workers: int, progress: Progress
    ) -> None:
        self._transaction, self._workers, self._progress = transaction, workers, progress
        self.documents = [document for _, document in sorted(documents.items())]
        self.cache = transaction.cache
        settings = transaction.manifest.settings
        progress("Indexing names and facts")
        self.knowledge = Knowledge.build(
            transaction.tables.stream(f"SELECT s, p, o FROM given WHERE origin >= {Origin.SEED}"),
            [document for document in self.documents if document.is_labelled],
            settings.language,
        )
        self._extractor = Extractor(self.knowledge, transaction.cache, model=settings.model, base=settings.base)

    def read(self, documents: list[Document]) -> list[Reading]:
        return list(self._extractor.read(documents, self._workers, self._progress))

    def refresh(self, changed: set[str]) -> None:
        """Write the graphs of the changed documents, or of all if they were linked with other knowledge."""
        transaction = self._transaction
        relink = self._extractor.fingerprint != transaction.manifest.extractor
        due = [document for document in self.documents if relink or document.id in changed]
        if due:
            readings = self._extractor.read(due, self._workers, self._progress)
            transaction.tables.create_from_rows("extracted", QUAD_COLUMNS, _quads(readings))
            unchanged = "FROM documents ANTI JOIN extracted USING (g)"
            transaction.replace(Part.DOCUMENTS, f"{unchanged} UNION ALL FROM extracted")
            transaction.tables.run("DROP TABLE extracted")
            transaction.manifest.extractor = self._extractor.fingerprint
            transaction.manifest.out_of_date = True


def _quads(readings: Iterable[Reading]) -> Iterator[tuple[str, ...]]:
    for reading in readings:
        graph = document_graph(reading.document.id)
        meanings = sum(len(referent.meanings) for referent in reading.referents)
        yield graph, graph, KBC.mentionCount, literal(str(len(reading.mentions)), XSD.integer)
        yield graph, graph, KBC.meaningCount, literal(str(meanings), XSD.integer)
        for triple in dict.fromkeys((*document_triples(reading.document), *reading.triples())):
            yield graph, *triple


def text_counts(tables: Tables) -> dict[str, int]:
    """What was extracted, together with the occurs and means triples that were loaded."""

    def total(predicate: str, amount: str = "1") -> int:
        return tables.count(f"SELECT sum({amount}) FROM documents WHERE p = {quote(predicate)}")

    def loaded(predicate: str, counted: str) -> int:
        return tables.count(f"SELECT count(DISTINCT {counted}) FROM given WHERE p = {quote(predicate)}")

    return {
        "documents": total(KBC.id),
        "mentions": total(KBC.mentionCount, NUMBER) + loaded(KBC.means, "s"),
        "meanings": total(KBC.meaningCount, NUMBER) + loaded(KBC.means, "(s, o)"),
        "occurrences": total(KBC.occurs) + loaded(KBC.occurs, "o"),
    }
