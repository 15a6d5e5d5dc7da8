"""Streams documents through the cache and the annotators."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pyoxigraph import NamedNode

from rdfkbc.documents.document import Document
from rdfkbc.errors import KbcError, Skip, fail
from rdfkbc.evidence.reading import Reading
from rdfkbc.extract.annotator import Annotator, Job, Task
from rdfkbc.extract.cache import Cache, code_version, unpack_reading
from rdfkbc.extract.parsing.models import default_model, identify_model, locate_model
from rdfkbc.extract.predictions import Predictor, predict_texts
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress, silent
from rdfkbc.rdf.terms import digest
from rdfkbc.workers import Failure, WorkerPool, Workers, best_effort

_BATCH_CHARACTERS = 40_000
_PREDICTED_CHARACTERS = 600_000
_WORTH_WORKERS = 100_000
"""Characters of waiting work. Less is done sooner than a worker starts."""
# A job's time limit, a hundred times what it needs.
_SECONDS, _CHARACTERS_A_SECOND = 120, 500
_ALONE = WorkerPool(1)

_Packed = list[tuple[bytes, bytes]]


@dataclass
class _Batch:
    documents: list[Document]
    readings: list[bytes | None]
    """From the cache."""
    job: Job
    future: Future[list[tuple[bytes, bytes] | Failure]] | None = None

    @property
    def characters(self) -> int:
        return sum(len(task.document.text) + 1 for task in self.job)


class ExtractionPipeline:
    """Turns documents into readings. A reading depends only on its document, the knowledge, the models and the base."""

    def __init__(
        self,
        knowledge: Knowledge,
        cache: Path,
        *,
        model: str | None = None,
        base: str,
        predictors: Sequence[Predictor] = (),
    ) -> None:
        """`model` is spaCy's pipeline, and `predictors` are the models that were trained on the store."""
        self._predictors = predictors
        _check_base(base)
        self._knowledge, self._model, self._base = knowledge, model or default_model(knowledge.language), base
        here = Path(__file__).parent
        parsers = here / "text.py", here.parent / "documents" / "document.py", *here.glob("parsing/*.py")
        parsing = digest(identify_model(self._model), code_version([*parsers, *here.glob("parsing/*.pyx")]))
        code = code_version(
            [*here.rglob("*.py"), here.parent / "rdf" / "spellings.py", here.parent / "evidence" / "reading.py"]
        )
        self.fingerprint = digest(parsing, code, knowledge.digest, base, *(each.version for each in predictors))
        """Changes whenever a reading could."""
        self._cache = Cache(cache, parsing, self.fingerprint)
        self._read_here: Callable[[Job], _Packed] | None = None

    def read(
        self, documents: Iterable[Document], pool: WorkerPool = _ALONE, progress: Progress = silent, skip: Skip = fail
    ) -> Iterator[Reading]:
        """In the documents' order. What is read is cached at once, so an interrupted run resumes."""
        documents = list(documents)
        for predictor in self._predictors:
            self._predict(predictor, documents, progress)
        done, total = 0, len(documents)
        for batch in self._started(map(self._look_up, _batches(documents)), pool, progress):
            progress("Reading documents", done, total)
            yield from self._finish(batch, progress, skip)
            done += len(batch.documents)
        progress("Reading documents", done, total)

    def pace(self, documents: list[Document], progress: Progress = silent) -> float:
        """The seconds that one core takes to read the documents anew, once it has started up."""
        self._read_here = self._read_here or _annotator(self._knowledge, self._base, self._model, progress)
        self._read_here([Task(Document("warm-up", "Ann met Bob."), None, {})])
        models = [predictor.load() for predictor in self._predictors]
        started = time.process_time()
        for predict in models:
            deque(predict_texts(predict, [document.text for document in documents]), maxlen=0)
        for done, batch in enumerate(batches := list(_batches(documents))):
            progress("Timing the sample", done, len(batches))
            unread = _Batch(batch, [None] * len(batch), [Task(document, None, {}) for document in batch])
            deque(self._finish(unread, progress, skip=lambda _: None), maxlen=0)
        return time.process_time() - started

    def keep_only(self, documents: Iterable[Document]) -> None:
        """Erases from the cache the text of all other documents."""
        self._cache.keep_only(documents)

    def _look_up(self, documents: list[Document]) -> _Batch:
        readings = self._cache.readings(documents)
        unread = [document for document, reading in zip(documents, readings, strict=True) if reading is None]
        job = list(map(Task, unread, self._cache.parses(unread), ({} for _ in unread))) if unread else []
        for predictor in self._predictors if job else ():
            for task, found in zip(job, self._cache.predictions(unread, predictor.version), strict=True):
                task.predictions.update({predictor.name: found} if found else {})
        return _Batch(documents, readings, job)

    def _predict(self, predictor: Predictor, documents: Sequence[Document], progress: Progress) -> None:
        """Before the parsing and in this process, where the model is loaded once and has all cores or the GPU."""
        cached = self._cache.predictions(documents, predictor.version)
        if not (due := [document for document, found in zip(documents, cached, strict=True) if found is None]):
            return
        self._cache.keep_predictions_of(each.version for each in self._predictors)
        progress("Applying the trained models", done := 0, len(due))
        predict = predictor.load()
        for batch in _batches(due, _PREDICTED_CHARACTERS):
            found = predict_texts(predict, [document.text for document in batch])
            self._cache.put_predictions(zip(batch, found, strict=True), predictor.version)
            progress("Applying the trained models", done := done + len(batch), len(due))

    def _started(self, batches: Iterable[_Batch], pool: WorkerPool, progress: Progress) -> Iterator[_Batch]:
        """Looks a few batches ahead, and hands them to workers once enough work is waiting."""
        waiting: deque[_Batch] = deque()
        workers = None
        try:
            for batch in batches:
                waiting.append(batch)
                work = sum(each.characters for each in waiting)
                if workers is None and work >= (1 if pool.scheduler else _WORTH_WORKERS):
                    if not pool.scheduler:
                        locate_model(self._model, progress)  # fetched once here, rather than by each worker
                    workers = Workers(partial(_annotator, self._knowledge, self._base, self._model), pool)
                for each in waiting:
                    if workers and each.job and not each.future:
                        each.future = workers.submit(each.job, _SECONDS + each.characters / _CHARACTERS_A_SECOND)
                if len(waiting) > 8 + 2 * (workers.capacity if workers else 0):
                    yield waiting.popleft()
            yield from waiting
        finally:
            if workers:
                workers.close()

    def _finish(self, batch: _Batch, progress: Progress, skip: Skip) -> Iterator[Reading]:
        results = []
        if batch.future:
            results = batch.future.result()
        elif batch.job:
            self._read_here = self._read_here or _annotator(self._knowledge, self._base, self._model, progress)
            results = best_effort(self._read_here, batch.job)
        made = {task.document.id: result for task, result in zip(batch.job, results, strict=True)}
        if made:
            self._cache.put(
                (each, *result) for each, *_ in batch.job if not isinstance(result := made[each.id], Failure)
            )
        for document, cached in zip(batch.documents, batch.readings, strict=True):
            result = (b"", cached) if cached else made[document.id]
            if isinstance(result, Failure):
                skip(KbcError(f"{document.id}: could not be read: {result.cause}. Check its text, or split it."))
            else:
                yield unpack_reading(document, result[1])


def _annotator(knowledge: Knowledge, base: str, model: str, progress: Progress = silent) -> Callable[[Job], _Packed]:
    """Runs on the machine that does the reading, which finds its own copy of the pipeline."""
    return Annotator(knowledge, base, locate_model(model, progress)).run


def _batches(documents: Iterable[Document], characters: int = _BATCH_CHARACTERS) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 20
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _check_base(base: str) -> None:
    try:
        NamedNode(base + "name")
    except ValueError as error:
        raise KbcError(f"{base}: not a base for new entities: {error}. Give an IRI that ends in / or #.") from error
