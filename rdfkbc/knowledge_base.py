"""The public API. Stages are imported as they are used, so that quick commands start quickly."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rdfkbc.api import steps
from rdfkbc.api.arguments import Paths, StrPath, flattened
from rdfkbc.api.view import StoreView
from rdfkbc.errors import KbcError
from rdfkbc.files import decoding
from rdfkbc.frames import Table
from rdfkbc.progress import Progress, silent
from rdfkbc.report import Report
from rdfkbc.server.settings import MEGABYTES, PORT, SECONDS, ServerSettings
from rdfkbc.store import snapshot
from rdfkbc.store.manifest import ModelKind

if TYPE_CHECKING:
    import rdflib

    from rdfkbc.api.arguments import Loadable, Plugins
    from rdfkbc.demo.tour import Tour
    from rdfkbc.evaluation.scores import Evaluation
    from rdfkbc.review.api import Review
    from rdfkbc.sources.predictions import Prediction
    from rdfkbc.store.transaction import Transaction


class KnowledgeBase(StoreView):
    """A store on disk, and the steps that fill and read it.

    A step that writes publishes all of its result or none. `base`, `language` and `model` are kept with
    the store once such a step has run, and so is a step's `fast`, which runs no large model, or the
    `judgements` that those models may spend.
    So is its `property`: the only ones to extract, by IRI, prefixed name or label, or `[]` for all again.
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
        super().__init__(store, progress)
        given = {"base": base, "language": language, "model": model}
        self._settings: dict[str, Any] = {name: value for name, value in given.items() if value is not None}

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
            loaded = steps.load(transaction, self._progress, self.store, files, graphs, tables)
        return steps.report(transaction, decoded, loaded=loaded)

    def extract(
        self,
        *paths: Paths | Table,
        extractors: "Plugins" = (),
        llm: str | None = None,
        llm_model: str | None = None,
        llm_sample: int | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        id_column: str = "id",
        text_column: str | Sequence[str] = "text",
        sample: int | None = None,
        encoding: str | None = None,
        replace: bool = False,
        sync: bool = False,
        property: str | Sequence[str] | None = None,
        fast: bool | None = None,
        judgements: int | None = None,
    ) -> Report:
        """Read documents from files, folders, data frames or iterables of dicts.

        `extractors` run beside the built-in ones: each is an `Extractor`, its class, or the `MODULE:NAME` of either.
        `llm` is the URL of an OpenAI-compatible server, whose `llm_model` then reads all, or `llm_sample` passages.
        Extracting an id again from the same file replaces it.
        With `replace`, a document from another file may too. `sync` retracts the documents that have left these
        files and folders. `encoding` is that of the files that are not UTF-8.
        `scheduler` is the address of a Dask cluster. With `sample`, only so many documents are read,
        and the report estimates the time for all.
        """
        asked = llm, llm_model, llm_sample
        options = steps.extract_options(
            id_column, text_column, extractors, asked, sample_size=sample, replace=replace, sync=sync
        )
        with (
            decoding(encoding) as decoded,
            self._writing(property=property, fast=fast, judgements=judgements) as transaction,
        ):
            intake, _ = steps.extract(transaction, self._progress, paths, options, workers, scheduler)
        return steps.report(transaction, decoded, intake=intake)

    def remove(self, *names: Paths) -> Report:
        """Retract documents by id, loaded files or models. The next `reason` decides again and erases their text."""
        from rdfkbc.pipeline.removal import remove

        with self._writing(create=False) as transaction:
            remarks = remove(transaction, flattened(names), self.store)
        return dataclasses.replace(Report.of(transaction.manifest), remarks=remarks)

    def reason(
        self,
        *,
        time_limit: float | None = None,
        seed: int = 0,
        wcnf: StrPath | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        property: str | Sequence[str] | None = None,
        fast: bool | None = None,
        judgements: int | None = None,
    ) -> Report:
        """Select the best consistent world and write it back. `wcnf` also gets the ground problem.

        `scheduler` is the address of a Dask cluster, which then runs the large models.
        """
        with self._writing(create=False, property=property, fast=fast, judgements=judgements) as transaction:
            changes = steps.reason(transaction, self._progress, time_limit, seed, wcnf, workers, scheduler)
        return dataclasses.replace(Report.of(transaction.manifest), changes=changes)

    def build(
        self,
        *paths: Paths | Table,
        load: "Loadable" = (),
        extractors: "Plugins" = (),
        llm: str | None = None,
        llm_model: str | None = None,
        llm_sample: int | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        id_column: str = "id",
        text_column: str | Sequence[str] = "text",
        sample: int | None = None,
        encoding: str | None = None,
        replace: bool = False,
        sync: bool = False,
        time_limit: float | None = None,
        seed: int = 0,
        property: str | Sequence[str] | None = None,
        fast: bool | None = None,
        judgements: int | None = None,
    ) -> Report:
        """`load`, `extract` and `reason` as one step."""
        asked = llm, llm_model, llm_sample
        options = steps.extract_options(
            id_column, text_column, extractors, asked, sample_size=sample, replace=replace, sync=sync
        )
        with (
            decoding(encoding) as decoded,
            self._writing(property=property, fast=fast, judgements=judgements) as transaction,
        ):
            loaded = steps.load(transaction, self._progress, self.store, [load])
            intake, corpus = steps.extract(transaction, self._progress, paths, options, workers, scheduler)
            changes = steps.reason(transaction, self._progress, time_limit, seed, None, workers, scheduler, corpus)
        return dataclasses.replace(steps.report(transaction, decoded, loaded, intake), changes=changes)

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
            found = complete(current, flattened(entities), predicate, top=top, heads=heads, progress=self._progress)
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

        with self._writing(fast=True) as transaction:  # a first look should not wait for 700 MB of models
            corpus.refuse_to_mix(transaction, self.store)
            steps.load(transaction, self._progress, self.store, [corpus.ONTOLOGY, SEED])
            steps.extract(transaction, self._progress, [DOCUMENTS], steps.extract_options(), workers=1)
            steps.reason(transaction, self._progress, None, 0, None)
        with self._results() as current:
            return tour(current, list(self.facts(status=("accepted", "known", "rejected"))))

    @cached_property
    def review(self) -> "Review":
        """The queue of facts to review, and the curator's decisions, which bind the next `reason`."""
        from rdfkbc.review.api import Review

        return Review(self.store, self._results)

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

        origins, answers = flattened([allow_origins]), Path(gold) if gold else None
        serve(self, ServerSettings(port, time_limit, memory_limit, origins, review, answers), ready)

    @contextmanager
    def _writing(
        self, *, create: bool = True, property: str | Sequence[str] | None = None, **options: Any
    ) -> Iterator["Transaction"]:
        from rdfkbc.store.transaction import write

        with write(self.store, self._progress, create=create) as transaction:
            manifest = transaction.manifest
            settings = dataclasses.replace(manifest.settings, **self._settings)
            settings = dataclasses.replace(
                settings, **{name: each for name, each in options.items() if each is not None}
            )
            if property is not None:
                settings = dataclasses.replace(settings, properties=tuple(flattened([property])))
            manifest.out_of_date |= settings != manifest.settings
            manifest.settings = settings
            yield transaction
