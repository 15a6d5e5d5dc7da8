"""A store's documents, and their evidence graph, which is kept in step with them and with the knowledge."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

from rdfkbc import neural
from rdfkbc.claims.extractor import LoadedClaims
from rdfkbc.collector import uncollected
from rdfkbc.documents import Document
from rdfkbc.errors import KbcError, Skip, fail
from rdfkbc.evidence.columns import Sentences
from rdfkbc.evidence.reading import PATTERN, Reading
from rdfkbc.evidence.to_rdf import evidence_triples
from rdfkbc.extract import ExtractionPipeline
from rdfkbc.extract.cache import Cache, code_version
from rdfkbc.extract.parses import batches, parse_version, sentences_of
from rdfkbc.extract.parsing.models import default_model
from rdfkbc.extract.plugins import Plugin, run_plugins
from rdfkbc.extract.predictions import Predict, Predictor
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.narrowing import narrowed
from rdfkbc.llm.client import Llm
from rdfkbc.logic.atoms import Origin
from rdfkbc.pipeline.pretrained import PretrainedModels
from rdfkbc.pipeline.readings import stored_readings
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term, digest, iri
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.score.zero_shot.descriptions import example_documents
from rdfkbc.sources.loaded import create_loaded
from rdfkbc.store.answers import Answers
from rdfkbc.store.documents import document_triples, stored_documents
from rdfkbc.store.layout import Part, document_graph
from rdfkbc.store.manifest import ModelKind
from rdfkbc.store.transaction import Transaction
from rdfkbc.tables import QUAD_COLUMNS, one_of, quote, within
from rdfkbc.workers import WorkerPool

_REASONING = 0.6  # without the large models, it takes about this share of the time that one core needs to read
_TIMED_CHARACTERS = 100_000


class StoredCorpus:
    """The `added` documents replace the stored ones of their ids. It makes the table `loaded`."""

    def __init__(
        self,
        transaction: Transaction,
        pool: WorkerPool,
        progress: Progress,
        added: Mapping[str, Document] | None = None,
    ) -> None:
        self._transaction, self.pool, self._progress = transaction, pool, progress
        self.named_in_tables = create_loaded(transaction.tables, transaction.manifest)
        self._stored = stored_documents(transaction.tables)
        self._add(added or {})
        self.cache = transaction.cache
        settings = transaction.manifest.settings
        self._model = settings.model or default_model(settings.language)

    def _add(self, added: Mapping[str, Document]) -> None:
        self._added = added
        self._unwritten = {name for name, document in added.items() if self._stored.get(name) != document}
        self.documents = [document for _, document in sorted({**self._stored, **added}.items())]

    def run_plugins(self, plugins: Sequence[Plugin], skip: Skip) -> None:
        """On the added documents. One on which a plug-in fails is not added after all."""
        problems: list[KbcError] = []
        added = list(self._added.values())
        done = run_plugins(plugins, added, self.knowledge, self._model, self.pool, self._progress, problems.append)
        self._add(finished := {document.id: document for document in done})
        if not finished:
            raise problems[0]
        for problem in problems:
            skip(problem)
        if problems:
            del self.knowledge  # it may have learned from their labels

    def add_answers(self, llm: Llm | None, skip: Skip) -> None:
        """Give the added documents the claims that LLMs have made about their texts. `llm` is asked first."""
        answers = Answers(self._transaction.root)
        if llm:
            from rdfkbc.llm.asking import ask  # scikit-learn is slow to import

            ask(llm, list(self._added.values()), self.knowledge, answers, self.cache, self._progress, skip)
        self._add(answers.added_to(self._added))
        self._transaction.manifest.llms = answers.extractors()

    @cached_property
    def knowledge(self) -> Knowledge:
        """Narrowed to the chosen properties, here and nowhere else. The reasoner reads all axioms from the tables."""
        self._progress("Indexing names and facts")
        settings = self._transaction.manifest.settings
        with uncollected():
            knowledge = Knowledge.build(
                self._transaction.tables.stream(f"SELECT s, p, o FROM loaded WHERE origin >= {Origin.SEED}"),
                [document for document in self.documents if document.is_labelled],
                settings.language,
                settings.base,
            )
        return narrowed(knowledge, settings.properties, self._transaction.manifest.namespaces)

    @cached_property
    def claims(self) -> LoadedClaims:
        transaction = self._transaction
        return LoadedClaims(transaction.tables, transaction.manifest, self.documents, lambda: self.knowledge)

    @property
    def models(self) -> PretrainedModels:
        settings, is_sample = self._transaction.manifest.settings, self._transaction.manifest.is_sample
        return PretrainedModels(
            self.knowledge, self.documents, settings, self._parse, self.cache, self.pool, self._progress, is_sample
        )

    def refresh(self, skip: Skip = fail) -> None:
        """Extract the added documents, or all if the knowledge or the extractors changed. Loaded evidence stays."""
        transaction, tables = self._transaction, self._transaction.tables
        loaded = {graph for (graph,) in tables.stream(f"SELECT g FROM documents WHERE p = {quote(KBC.loadedFrom)}")}
        own = [each for each in self.documents if each.id in self._unwritten or document_graph(each.id) not in loaded]
        if not own:
            return
        pipeline = self._pipeline(self._predictors(), self.claims)
        fingerprint = digest(pipeline.fingerprint, self.claims.version, self.models.version)
        relink = fingerprint != transaction.manifest.extractor
        if due := [document for document in own if relink or document.id in self._unwritten]:
            # A document that cannot be read is reported by the second reading.
            drafts = partial(self._pipeline().read, pool=self.pool, progress=self._progress, skip=lambda _: None)
            proposed, examples, rewritten = self.models.proposals(due, drafts), self._unparsed_examples(), set[Term]()
            readings = pipeline.read([*due, *examples.values()], self.pool, self._progress, skip, proposed)
            rows = _quads((each for each in readings if examples.get(each.document.id) is not each.document), rewritten)
            with uncollected(), tables.spooled(f"{QUAD_COLUMNS}, part VARCHAR", rows) as extracted:
                tables.create_from_rows("rewritten", "g VARCHAR", ((graph,) for graph in rewritten))
                for part in (Part.DOCUMENTS, Part.CONTEXT):
                    fresh = f"SELECT g, s, p, o {extracted} WHERE part = {quote(part)}"
                    transaction.replace(part, f"FROM {part} ANTI JOIN rewritten USING (g) UNION ALL {fresh}")
            is_whole = all(each.id in self._unwritten or document_graph(each.id) in rewritten for each in due)
            transaction.manifest.extractor = fingerprint if is_whole else ""
            transaction.manifest.out_of_date = True
            self._unwritten = set()

    def _unparsed_examples(self) -> dict[str, Document]:
        """They are read along with the documents, which spares `reason` the time and memory of loading the parser."""
        examples = example_documents(self.knowledge)
        return {
            each.id: each for each, parses in zip(examples, self._cache().parses(examples), strict=True) if not parses
        }

    def readings(self, *more: str) -> list[Reading]:
        """What the evidence graph says of each document, with the quads of `more` queries. No extractor runs."""
        documents, sources = self.documents, list(map(self._transaction.numbered, (Part.DOCUMENTS, Part.CONTEXT)))
        sources += (f"SELECT *, 0 AS place FROM ({each})" for each in more)
        parsed = dict(zip((each.id for each in documents), self._parse(documents), strict=True))
        tables, version = self._transaction.tables, self._pipeline().fingerprint
        return stored_readings(
            tables, sources, parsed, documents, self.knowledge, self._cache(), version, self._progress
        )

    def named_patterns(self, in_rules: Iterable[Term]) -> dict[Term, list[Term]]:
        """By occurrence, those of other tools' patterns that a loaded triple or a rule says something about."""
        return dict(
            self._transaction.tables.rows(
                f"""SELECT o, list(s) FROM documents WHERE p = {quote(KBC.occurs)} AND NOT {within("s", PATTERN)}
                    AND (s IN {one_of(in_rules)} OR s IN (SELECT s FROM loaded WHERE {within("p", KBC)})) GROUP BY o"""
            )
        )

    def read_by_rules(self, documents: list[Document]) -> list[Reading]:
        """What the built-in rules alone make of some texts. Nothing is stored but their parses."""
        return list(self._pipeline().read(documents, self.pool, self._progress))

    def seconds_for(self, documents: list[Document]) -> float:
        """How long reading these documents and reasoning would take in a long run, where starting up does not count."""
        timed = next(batches(documents, _TIMED_CHARACTERS))
        every, some = (sum(len(each.text) + 1 for each in part) for part in (documents, timed))
        seconds = self._pipeline(self._predictors()).pace(timed, self._progress) * every / some
        return seconds * (1 / self.pool.processes + _REASONING)

    def forget_other_documents(self) -> None:
        Answers(self._transaction.root).keep_only(self.documents)
        if self.documents:
            self._cache().keep_only(self.documents)
        else:
            shutil.rmtree(self.cache, ignore_errors=True)

    def _parse(self, documents: Sequence[Document]) -> list[Sentences]:
        return sentences_of(documents, self._cache(), self._model, self.pool, self._progress)

    def _cache(self) -> Cache:
        return Cache(self.cache, parse_version(self._model))

    def _pipeline(self, predictors: Sequence[Predictor] = (), claims: LoadedClaims | None = None) -> ExtractionPipeline:
        base = self._transaction.manifest.settings.base
        return ExtractionPipeline(
            self.knowledge, self.cache, model=self._model, base=base, predictors=predictors, claims=claims
        )

    def _predictors(self) -> list[Predictor]:
        trained = self._transaction.manifest.models
        return [
            Predictor(
                iri(trained[kind].iri),
                partial(_load, kind, self._transaction.models.file(kind)),
                code_version(Path(neural.__file__).parent.rglob("*.py")),
            )
            for kind in (ModelKind.READER, ModelKind.TAGGER)
            if kind in trained
        ]


def _load(kind: ModelKind, file: Path) -> Predict:
    predict: Predict = neural.package_of(kind).predictor(file)
    return predict


def _quads(readings: Iterable[Reading], graphs: set[Term]) -> Iterator[tuple[str, ...]]:
    """Each with the part that it belongs in. Their graphs are added to `graphs`."""
    for reading in readings:
        graph, (stated, context) = document_graph(reading.document.id), evidence_triples(reading)
        graphs.add(graph)
        stated += document_triples(reading.document)
        stated += [(graph, KBC.lacksSideOf, claim) for claim in reading.unlocated]
        for part, triples in ((Part.DOCUMENTS.value, stated), (Part.CONTEXT.value, context)):
            yield from [(graph, s, p, o, part) for s, p, o in triples]
