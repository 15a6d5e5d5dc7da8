"""The public API. Stages are imported as they are used, so that quick commands start quickly."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pyoxigraph as ox

from rdfkbc.check.findings import HERMIT_SECONDS, Findings
from rdfkbc.errors import KbcError
from rdfkbc.files import Decoding, decoding, kind_of, replacing
from rdfkbc.frames import Frame, Table, inputs_of
from rdfkbc.progress import Progress, silent
from rdfkbc.report import Report
from rdfkbc.results.formats import ExportFormat
from rdfkbc.results.query import Results, answering
from rdfkbc.server.settings import MEGABYTES, PORT, SECONDS, ServerSettings
from rdfkbc.store import snapshot
from rdfkbc.store.manifest import ModelKind
from rdfkbc.store.origins import Origins
from rdfkbc.store.snapshot import Snapshot

if TYPE_CHECKING:
    import rdflib

    from rdfkbc.demo.tour import Tour
    from rdfkbc.evaluation.scores import Evaluation
    from rdfkbc.extract.plugins import Plugin
    from rdfkbc.pipeline.corpus import StoredCorpus
    from rdfkbc.pipeline.extraction import ExtractOptions, Intake
    from rdfkbc.remote.upload import Upload
    from rdfkbc.results.explanation import Explanation
    from rdfkbc.results.facts import Fact
    from rdfkbc.results.patterns import LearnedPattern
    from rdfkbc.results.selection import Selection
    from rdfkbc.review.api import Review
    from rdfkbc.sources.loading import LoadSummary
    from rdfkbc.sources.predictions import Prediction
    from rdfkbc.store.transaction import Transaction

    Loadable = str | os.PathLike[str] | rdflib.Graph | Table | Iterable[str | os.PathLike[str] | rdflib.Graph | Table]
    Plugins = Plugin | Iterable[Plugin]

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]


class KnowledgeBase:
    """A store on disk, and the steps that fill and read it.

    A step that writes publishes all of its result or none. `base`, `language` and `model` are kept with
    the store once such a step has run, and so is a step's `fast`, which promises to run no large model.
    Problems that the user can put right raise `KbcError`.
    """

    def __init__(
        self,
        store: StrPath | None = None,
        *,
        base: str | None = None,
        language: str | None = None,
        model: str | None = None,
        progress: Progress = silent,
    ) -> None:
        self.store = Path(store or os.environ.get("RDFKBC_STORE") or "kb")
        given = {"base": base, "language": language, "model": model}
        self._settings: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        self._progress = progress

    def load(
        self,
        *files: "Loadable",
        graphs: Mapping[str, "rdflib.Graph"] | None = None,
        tables: Mapping[str, Table] | None = None,
        encoding: str | None = None,
    ) -> Report:
        """Add ontologies, seed facts, rules and claims, from files, graphs, data frames or iterables of dicts.

        Loading a file again replaces it, and so does loading a name in `graphs` or `tables` again.
        """
        with decoding(encoding) as decoded, self._writing() as transaction:
            loaded = self._load(transaction, files, graphs, tables)
        return _report(transaction, decoded, loaded=loaded)

    def extract(
        self,
        *paths: Paths | Table,
        extractors: "Plugins" = (),
        workers: int | None = None,
        scheduler: str | None = None,
        id_column: str = "id",
        text_column: str | Sequence[str] = "text",
        sample: int | None = None,
        encoding: str | None = None,
        replace: bool = False,
        sync: bool = False,
        fast: bool | None = None,
    ) -> Report:
        """Read documents from files, folders, data frames or iterables of dicts.

        `extractors` run beside the built-in ones: each is an `Extractor`, its class, or the `MODULE:NAME` of either.
        Extracting an id again from the same file replaces it.
        With `replace`, a document from another file may too. `sync` retracts the documents that have left these
        files and folders. `encoding` is that of the files that are not UTF-8.
        `scheduler` is the address of a Dask cluster. With `sample`, only so many documents are read,
        and the report estimates the time for all.
        """
        options = _extract_options(id_column, text_column, extractors, sample_size=sample, replace=replace, sync=sync)
        with decoding(encoding) as decoded, self._writing(fast=fast) as transaction:
            intake, _ = self._extract(transaction, paths, options, workers, scheduler)
        return _report(transaction, decoded, intake=intake)

    def remove(self, *names: Paths) -> Report:
        """Retract documents by id, loaded files or models. The next `reason` decides again and erases their text."""
        from rdfkbc.pipeline.removal import remove

        with self._writing(create=False) as transaction:
            remarks = remove(transaction, _flattened(names), self.store)
        return dataclasses.replace(Report.of(transaction.manifest), remarks=remarks)

    def reason(
        self, *, time_limit: float | None = None, seed: int = 0, wcnf: StrPath | None = None, fast: bool | None = None
    ) -> Report:
        """Select the best consistent world and write it back. `wcnf` also gets the ground problem."""
        with self._writing(create=False, fast=fast) as transaction:
            self._reason(transaction, time_limit, seed, wcnf)
        return Report.of(transaction.manifest)

    def build(
        self,
        *paths: Paths | Table,
        load: "Loadable" = (),
        extractors: "Plugins" = (),
        workers: int | None = None,
        scheduler: str | None = None,
        id_column: str = "id",
        text_column: str | Sequence[str] = "text",
        encoding: str | None = None,
        replace: bool = False,
        sync: bool = False,
        time_limit: float | None = None,
        seed: int = 0,
        fast: bool | None = None,
    ) -> Report:
        """`load`, `extract` and `reason` as one step."""
        options = _extract_options(id_column, text_column, extractors, replace=replace, sync=sync)
        with decoding(encoding) as decoded, self._writing(fast=fast) as transaction:
            loaded = self._load(transaction, [load])
            intake, corpus = self._extract(transaction, paths, options, workers, scheduler)
            self._reason(transaction, time_limit, seed, None, corpus)
        return _report(transaction, decoded, loaded, intake)

    def train(self, kind: str, *, encoder: str | None = None, seed: int = 0) -> Report:
        """Train the `reader`, `tagger` or `completer` on the store's content, and keep it with the store.

        `encoder` is the hub name or the folder of the pretrained encoder.
        """
        from rdfkbc.neural import require_extra
        from rdfkbc.pipeline.training import train
        from rdfkbc.workers import WorkerPool

        if kind not in list(ModelKind):
            raise KbcError(f"There is no model {kind!r}. Choose one of {', '.join(ModelKind)}.")
        require_extra(ModelKind(kind))
        with self._writing(create=False) as transaction:
            train(transaction, ModelKind(kind), encoder=encoder, seed=seed, pool=WorkerPool(), progress=self._progress)
        return Report.of(transaction.manifest)

    def complete(
        self, *entities: str | Iterable[str], predicate: str, top: int = 3, heads: bool = False, add: bool = False
    ) -> Iterator["Prediction"]:
        """Each entity's likeliest missing values, or with `heads` subjects. Takes IRIs, prefixed names or labels.

        Without entities, it takes those that lack a value and could have one. `add` stores the answers as candidates.
        """
        from rdfkbc.pipeline.completion import complete
        from rdfkbc.sources.predictions import store_predictions

        with snapshot.read(self.store) as current:
            found = complete(current, _flattened(entities), predicate, top=top, heads=heads, progress=self._progress)
            model = current.manifest.models[ModelKind.COMPLETER].iri
        if add and (predictions := list(found)):
            with self._writing(create=False) as transaction:
                store_predictions(transaction, predictions, model, heads=heads)
            return iter(predictions)
        return found

    def demo(self) -> "Tour":
        """Build the bundled example, which is fiction, in a store that holds nothing else."""
        from rdfkbc.demo import DOCUMENTS, SEED, corpus
        from rdfkbc.demo.tour import tour

        with self._writing() as transaction:
            corpus.refuse_to_mix(transaction, self.store)
            self._load(transaction, [corpus.ONTOLOGY, SEED])
            self._extract(transaction, [DOCUMENTS], _extract_options(), workers=1)
            self._reason(transaction, None, 0, None)
        with self._results() as current:
            return tour(current, list(self.facts(status=("accepted", "known", "rejected"))))

    def check(self, *, time_limit: float = HERMIT_SECONDS) -> Findings:
        """Which axioms are enforced, unsatisfiable classes, entities without names. The limit is for HermiT's tests."""
        from rdfkbc.check.checking import check

        with snapshot.read(self.store) as current:
            return check(current, time_limit, self._progress)

    @cached_property
    def review(self) -> "Review":
        """The queue of facts to review, and the curator's decisions, which bind the next `reason`."""
        from rdfkbc.review.api import Review

        return Review(self.store, self._results)

    def status(self, *, check_folders: bool = True) -> Report:
        """`check_folders` looks for the file of each document that came from a folder."""
        with snapshot.read(self.store) as current:
            missing = Origins.read(current.generation).missing(self.store) if check_folders else []
            return dataclasses.replace(Report.of(current.manifest), missing=missing)

    def query(self, sparql: str) -> list[dict[str, Any]] | list[ox.Triple] | bool:
        """The rows of a SELECT, as pyoxigraph terms by variable; the triples of a CONSTRUCT; or an ASK's answer."""
        with self.query_results(sparql) as results:
            if isinstance(results, ox.QuerySolutions):
                return [{variable.value: row[variable] for variable in results.variables} for row in results]
            return list(results) if isinstance(results, ox.QueryTriples) else bool(results)

    @contextmanager
    def query_results(self, sparql: str) -> Iterator[Results]:
        """A query's results as pyoxigraph streams them, to be read within the block."""
        with snapshot.read(self.store) as current, answering(current, sparql) as results:
            yield results

    def explain(self, subject: str, predicate: str, object: str) -> "Explanation":
        """Why a fact was accepted or rejected. Takes IRIs, prefixed names or labels."""
        from rdfkbc.results.explanation import explain
        from rdfkbc.results.lookup import Detail, Lookup

        with self._results() as current:
            return explain(Lookup(current, Detail.BEST), subject, predicate, object)

    def facts(
        self, *, status: str | Sequence[str] = (), min_confidence: float = 0, property: str | Sequence[str] = ()
    ) -> Iterator["Fact"]:
        """The accepted facts and the known ones that were found again, or those of the given statuses."""
        with self._results() as current, _selecting(current, status, min_confidence, property) as selection:
            yield from selection.facts()

    def export(
        self,
        output: StrPath | IO[bytes],
        format: str | None = None,
        *,
        status: str | Sequence[str] = (),
        min_confidence: float = 0,
        property: str | Sequence[str] = (),
        evidence: bool = False,
    ) -> int:
        """Write the results and return the number of facts. The default format is the file's extension, else TriG.

        With `evidence`, write the documents' graphs instead, which `load` takes, and return the number of documents.
        """
        from rdfkbc.results.export import export

        if isinstance(output, str | os.PathLike):
            with replacing(Path(output)) as file:
                syntax = format or kind_of(Path(output))
                return self.export(
                    file, syntax, status=status, min_confidence=min_confidence, property=property, evidence=evidence
                )
        if format and format not in list(ExportFormat):
            choices = ", ".join(ExportFormat)
            raise KbcError(f"There is no export format {format!r}. Choose one of {choices}. Excel opens csv.")
        if evidence:
            from rdfkbc.pipeline.evidence_export import export_evidence

            if status or min_confidence or property:
                raise KbcError("The evidence is exported whole. Leave out the filters, which choose among facts.")
            return export_evidence(self.store, ExportFormat(format or "trig"), output, self._progress)
        with self._results() as current, _selecting(current, status, min_confidence, property) as selection:
            export(selection, ExportFormat(format or "trig"), current.manifest.prefixes, output)
            return selection.size

    def export_to(
        self,
        url: str,
        *,
        sparql: str | None = None,
        dry_run: bool = False,
        replace: bool = False,
        status: str | Sequence[str] = (),
        min_confidence: float = 0,
        property: str | Sequence[str] = (),
    ) -> "Upload":
        """Replace the result graphs at a Graph Store Protocol endpoint, and count them there, at `sparql` if given.

        Under the default base, it takes `replace` to overwrite the results of another store.
        """
        from rdfkbc.remote.upload import upload

        with self._results() as current, _selecting(current, status, min_confidence, property) as selection:
            return upload(selection, url, sparql, self.store, dry_run=dry_run, replace=replace, progress=self._progress)

    def dataset(
        self, *, status: str | Sequence[str] = (), min_confidence: float = 0, property: str | Sequence[str] = ()
    ) -> "rdflib.Dataset":
        """The result graphs. The default graph is their union."""
        from rdfkbc.results.export import as_dataset

        with self._results() as current, _selecting(current, status, min_confidence, property) as selection:
            return as_dataset(selection, current.manifest.prefixes)

    def evaluate(self, gold: StrPath) -> "Evaluation":
        """Score the results against annotated documents or gold triples.

        Gold documents that the store lacks are read and reasoned over, without their labels, in a temporary copy.
        """
        from rdfkbc.evaluation.gold import evaluate, gold_documents, unread
        from rdfkbc.evaluation.trial import trial_store

        documents = gold_documents(Path(gold))
        with snapshot.read(self.store) as current:
            if documents and (missing := unread(current, documents)):
                with trial_store(current, missing) as (store, file):
                    trial = KnowledgeBase(store, progress=self._progress)
                    trial.build(file, replace=True)
                    return trial.evaluate(gold)
        with self._results() as current:
            return evaluate(current, Path(gold), documents)

    def patterns(self, property: str | None = None) -> list["LearnedPattern"]:
        """The patterns learned for a property, given by IRI, prefixed name or label, or those of all."""
        from rdfkbc.results.patterns import learned_patterns

        with self._results() as current:
            return learned_patterns(current, property)

    def serve(
        self,
        *,
        port: int = PORT,
        time_limit: float = SECONDS,
        memory_limit: int = MEGABYTES,
        allow_origins: Sequence[str] = (),
        review: bool = False,
        gold: StrPath | None = None,
        ready: Callable[[str], object] = lambda address: None,
    ) -> None:
        """Serve the SPARQL endpoint and the browser on loopback until interrupted. `ready` is told the address."""
        from rdfkbc.server.app import serve

        origins, answers = _flattened([allow_origins]), Path(gold) if gold else None
        serve(self, ServerSettings(port, time_limit, memory_limit, origins, review, answers), ready)

    @contextmanager
    def _results(self) -> Iterator[Snapshot]:
        with snapshot.read(self.store) as current:
            if current.manifest.reasoned_base is None:
                raise KbcError(f"{self.store}: there are no results yet. Run `rdfkbc reason` first.")
            yield current

    @contextmanager
    def _writing(self, *, create: bool = True, fast: bool | None = None) -> Iterator["Transaction"]:
        from rdfkbc.store.transaction import write

        with write(self.store, self._progress, create=create) as transaction:
            manifest = transaction.manifest
            settings = dataclasses.replace(manifest.settings, **self._settings)
            settings = settings if fast is None else dataclasses.replace(settings, fast=fast)
            manifest.out_of_date |= settings != manifest.settings
            manifest.settings = settings
            yield transaction

    def _load(
        self,
        transaction: "Transaction",
        files: Iterable["Loadable"],
        graphs: Mapping[str, "rdflib.Graph"] | None = None,
        tables: Mapping[str, Table] | None = None,
    ) -> "LoadSummary":
        from rdfkbc.sources.graphs import NamedGraph, is_graph
        from rdfkbc.sources.loading import load_files

        sources: list[Path | NamedGraph | Frame] = [NamedGraph(*entry) for entry in (graphs or {}).items()]
        sources += (Frame.of(table, name) for name, table in (tables or {}).items())
        for each in inputs_of(files, is_graph):
            sources.append(NamedGraph.of(each) if is_graph(each) else each if isinstance(each, Frame) else Path(each))
        return load_files(transaction, sources, self.store, self._progress)

    def _extract(
        self,
        transaction: "Transaction",
        paths: Iterable[Paths | Table],
        options: "ExtractOptions",
        workers: int | None,
        scheduler: str | None = None,
    ) -> "tuple[Intake, StoredCorpus | None]":
        from rdfkbc.pipeline.extraction import extract_paths
        from rdfkbc.workers import CORES, WorkerPool

        pool = WorkerPool(workers or CORES, scheduler)
        inputs = list(inputs_of(paths))
        names = [os.fspath(each) for each in inputs if not isinstance(each, Frame)]
        frames = [each for each in inputs if isinstance(each, Frame)]
        return extract_paths(transaction, names, frames, options, pool, self._progress)

    def _reason(
        self,
        transaction: "Transaction",
        time_limit: float | None,
        seed: int,
        wcnf: StrPath | None,
        corpus: "StoredCorpus | None" = None,
    ) -> None:
        from rdfkbc.pipeline.reasoning import reason
        from rdfkbc.workers import WorkerPool

        problem_file = Path(wcnf) if wcnf else None
        reason(
            transaction,
            seed=seed,
            time_limit=time_limit,
            wcnf=problem_file,
            pool=WorkerPool(),
            progress=self._progress,
            corpus=corpus,
        )


def _extract_options(
    id_column: str = "id", text_column: str | Sequence[str] = "text", extractors: "Plugins" = (), **options: Any
) -> "ExtractOptions":
    from rdfkbc.documents.rows import Columns
    from rdfkbc.extract.plugins import checked_plugins
    from rdfkbc.pipeline.extraction import ExtractOptions

    return ExtractOptions(Columns(id_column, tuple(_flattened([text_column]))), checked_plugins(extractors), **options)


def _report(
    transaction: "Transaction", decoded: Decoding, loaded: "LoadSummary | None" = None, intake: "Intake | None" = None
) -> Report:
    """Of a step that has read files."""
    return dataclasses.replace(
        Report.of(transaction.manifest),
        skipped=[problem for step in (loaded, intake) if step for problem in step.skipped],
        load_remarks=loaded.remarks if loaded else [],
        remarks=[*decoded.guesses.values(), *(intake.remarks if intake else ())],
        estimated_seconds=intake.estimated_seconds if intake else None,
    )


@contextmanager
def _selecting(
    current: Snapshot, statuses: str | Sequence[str], min_confidence: float, properties: str | Sequence[str]
) -> Iterator["Selection"]:
    from rdfkbc.results.lookup import Lookup
    from rdfkbc.results.selection import Filter, Selection
    from rdfkbc.tables import scratch_tables

    terms = tuple(term for name in _flattened([properties]) for term in Lookup(current).present(name))
    with scratch_tables() as tables:
        yield Selection(current, tables, Filter(tuple(_flattened([statuses])), min_confidence, terms))


def _flattened(groups: Iterable[Paths]) -> list[str]:
    return [
        os.fspath(each) for group in groups for each in ([group] if isinstance(group, str | os.PathLike) else group)
    ]
