"""Streams documents through the cache and the annotators."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pyoxigraph import NamedNode

from rdfkbc.documents.document import Document, Finding
from rdfkbc.errors import KbcError, Skip, fail
from rdfkbc.evidence.packing import unpack_parses, unpack_reading
from rdfkbc.evidence.reading import Reading
from rdfkbc.extract.annotator import Annotator, Job, Task
from rdfkbc.extract.cache import Cache, code_version, unpack_findings
from rdfkbc.extract.extractors.trained import TrainedExtractor
from rdfkbc.extract.parses import (
    BATCH_CHARACTERS,
    WORTH_WORKERS,
    batches,
    context_of,
    parse_version,
    time_limit,
    unreadable,
)
from rdfkbc.extract.parsing.models import default_model, locate_model
from rdfkbc.extract.predictions import Predictor
from rdfkbc.extract.protocol import Extractor, extract_batch
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress, silent
from rdfkbc.rdf.terms import Term, digest
from rdfkbc.workers import ALONE, Failure, WorkerPool, Workers, best_effort

_PREDICTED_CHARACTERS = 600_000

_Packed = list[tuple[bytes, bytes]]


@dataclass
class _Batch:
    job: Job
    future: Future[list[tuple[bytes, bytes] | Failure]] | None = None

    @property
    def characters(self) -> int:
        return sum(len(task.document.text) + 1 for task in self.job)


class ExtractionPipeline:
    """Turns documents into readings. A reading depends only on its document and this class's arguments."""

    def __init__(
        self,
        knowledge: Knowledge,
        cache: Path,
        *,
        model: str | None = None,
        base: str,
        predictors: Sequence[Predictor] = (),
        claims: Extractor[Finding] | None = None,
    ) -> None:
        """`model` is spaCy's pipeline, `predictors` the store's trained models, and `claims` what was loaded."""
        self._predictors, self._claims = predictors, claims
        _check_base(base)
        self._model = model or default_model(knowledge.language)
        here = Path(__file__).parent
        parsing = parse_version(self._model)
        code = code_version(
            [*here.rglob("*.py"), here.parent / "rdf" / "spellings.py", *here.parent.glob("evidence/*.py")]
        )
        self.fingerprint = digest(parsing, code, knowledge.digest, base, *(each.version for each in predictors))
        """Changes whenever a reading could."""
        self._cache = Cache(cache, parsing)
        self._context = context_of(knowledge, self._model)
        self._annotator = partial(_annotator, knowledge, base, self._model, {each.name for each in predictors})
        self._read_here: Callable[[Job], _Packed] | None = None

    def read(
        self,
        documents: Iterable[Document],
        pool: WorkerPool = ALONE,
        progress: Progress = silent,
        skip: Skip = fail,
        proposed: Mapping[str, Sequence[Finding]] | None = None,
    ) -> Iterator[Reading]:
        """In the documents' order. What is parsed is cached at once, so an interrupted run resumes.

        `proposed` holds further findings, by document.
        """
        documents = list(documents)
        for predictor in self._predictors:
            self._predict(predictor, documents, progress)
        done, total = 0, len(documents)
        ahead = (self._look_up(batch, proposed or {}) for batch in batches(documents, BATCH_CHARACTERS))
        for batch in self._started(ahead, pool, progress):
            progress("Reading documents", done, total)
            yield from self._finish(batch, progress, skip)
            done += len(batch.job)
        progress("Reading documents", done, total)

    def pace(self, documents: list[Document], progress: Progress = silent) -> float:
        """The seconds that one core takes to read the documents anew, once it has started up."""
        self._read_here = self._read_here or self._annotator(progress)
        self._read_here([Task(Document("warm-up", "Ann met Bob."), None, [])])
        models = list(map(TrainedExtractor, self._predictors))
        started = time.process_time()
        for model in models:
            extract_batch(model, documents, self._context)
        for done, batch in enumerate(jobs := list(batches(documents, BATCH_CHARACTERS))):
            progress("Timing the sample", done, len(jobs))
            unread = _Batch([Task(document, None, []) for document in batch])
            deque(self._finish(unread, progress, skip=lambda _: None), maxlen=0)
        return time.process_time() - started

    def _look_up(self, documents: list[Document], proposed: Mapping[str, Sequence[Finding]]) -> _Batch:
        found = extract_batch(self._claims, documents, self._context) if self._claims else [[] for _ in documents]
        job = list(map(Task, documents, self._cache.parses(documents), found))
        for task in job:
            task.findings.extend(proposed.get(task.document.id, ()))
        for predictor in self._predictors:
            for task, packed in zip(job, self._cache.predictions(documents, predictor.version), strict=True):
                task.findings.extend(unpack_findings(packed) if packed else ())
        return _Batch(job)

    def _predict(self, predictor: Predictor, documents: Sequence[Document], progress: Progress) -> None:
        """Before the parsing and in this process, where the model is loaded once and has all cores or the GPU."""
        cached = self._cache.predictions(documents, predictor.version)
        if not (due := [document for document, found in zip(documents, cached, strict=True) if found is None]):
            return
        self._cache.keep_predictions_of(each.version for each in self._predictors)
        progress("Applying the trained models", done := 0, len(due))
        model = TrainedExtractor(predictor)
        for batch in batches(due, _PREDICTED_CHARACTERS):
            found = extract_batch(model, batch, self._context)
            self._cache.put_predictions(zip(batch, found, strict=True), predictor.version)
            progress("Applying the trained models", done := done + len(batch), len(due))

    def _started(self, ahead: Iterable[_Batch], pool: WorkerPool, progress: Progress) -> Iterator[_Batch]:
        """Looks a few batches ahead, and hands them to workers once enough work is waiting."""
        waiting: deque[_Batch] = deque()
        workers = None
        try:
            for batch in ahead:
                waiting.append(batch)
                work = sum(each.characters for each in waiting)
                if workers is None and work >= (1 if pool.scheduler else WORTH_WORKERS):
                    if not pool.scheduler:
                        locate_model(self._model, progress)  # fetched once here, rather than by each worker
                    workers = Workers(self._annotator, pool)
                for each in waiting:
                    if workers and not each.future:
                        each.future = workers.submit(each.job, time_limit(each.characters))
                if len(waiting) > 8 + 2 * (workers.capacity if workers else 0):
                    yield waiting.popleft()
            yield from waiting
        finally:
            if workers:
                workers.close()

    def _finish(self, batch: _Batch, progress: Progress, skip: Skip) -> Iterator[Reading]:
        if batch.future:
            results = batch.future.result()
        else:
            self._read_here = self._read_here or self._annotator(progress)
            results = best_effort(self._read_here, batch.job)
        made = list(zip(batch.job, results, strict=True))
        self._cache.put_parses(
            (task.document, result[0]) for task, result in made if not (task.parses or isinstance(result, Failure))
        )
        for task, result in made:
            if isinstance(result, Failure):
                skip(unreadable(task.document, result))
            else:
                reading = unpack_reading(task.document, unpack_parses(result[0]), result[1])
                yield replace(reading, mentions=tuple(reading.mentions), occurrences=tuple(reading.occurrences))


def _annotator(
    knowledge: Knowledge, base: str, model: str, models: set[Term], progress: Progress = silent
) -> Callable[[Job], _Packed]:
    """Runs on the machine that does the reading, which finds its own copy of the pipeline."""
    return Annotator(knowledge, base, locate_model(model, progress), models).run


def _check_base(base: str) -> None:
    try:
        NamedNode(base + "name")
    except ValueError as error:
        raise KbcError(f"{base}: not a base for new entities: {error}. Give an IRI that ends in / or #.") from error
