"""Streams documents through the cache and the readers."""

from collections import deque
from collections.abc import Iterable, Iterator, Sized
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pyoxigraph import NamedNode

from rdfkbc.documents.document import Document
from rdfkbc.errors import KbcError
from rdfkbc.extract.cache import Cache, unpack_reading
from rdfkbc.extract.models import DEFAULT_MODEL, identify_model, locate_model
from rdfkbc.extract.reader import Job, Reader
from rdfkbc.extract.reading import Reading
from rdfkbc.extract.workers import Workers
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress, silent
from rdfkbc.rdf.terms import digest

_BATCH_CHARACTERS = 40_000
_WORTH_WORKERS = 300_000
"""Characters of waiting work. Less is done sooner than a worker starts."""


@dataclass
class _Batch:
    documents: list[Document]
    readings: list[bytes | None]
    """From the cache."""
    job: Job
    future: Future[list[tuple[bytes, bytes]]] | None = None


class Extractor:
    """Turns documents into readings. A reading depends only on its document, the knowledge, the model and the base."""

    def __init__(self, knowledge: Knowledge, cache: Path, *, model: str | None = None, base: str) -> None:
        _check_base(base)
        self._knowledge, self._model, self._base = knowledge, model or DEFAULT_MODEL, base
        here = Path(__file__).parent
        parsing = digest(identify_model(self._model), _code_version([here / "text.py", here / "parser.py"]))
        code = _code_version([*sorted(here.glob("*.py")), here.parent / "rdf" / "spellings.py"])
        self.fingerprint = digest(parsing, code, knowledge.digest, base)
        """Changes whenever a reading could."""
        self._cache = Cache(cache, parsing, self.fingerprint)
        self._reader: Reader | None = None

    def read(self, documents: Iterable[Document], workers: int = 1, progress: Progress = silent) -> Iterator[Reading]:
        """In the documents' order. What is read is cached at once, so an interrupted run resumes."""
        total = len(documents) if isinstance(documents, Sized) else None
        done = 0
        for batch in self._started(map(self._look_up, _batches(documents)), workers, progress):
            progress("Reading documents", done, total)
            yield from self._finish(batch, progress)
            done += len(batch.documents)
        progress("Reading documents", done, total)

    def keep_only(self, documents: Iterable[Document]) -> None:
        """Erases from the cache the text of all other documents."""
        self._cache.keep_only(documents)

    def _look_up(self, documents: list[Document]) -> _Batch:
        readings = self._cache.readings(documents)
        unread = [document for document, reading in zip(documents, readings, strict=True) if reading is None]
        return _Batch(documents, readings, list(zip(unread, self._cache.parses(unread), strict=True)) if unread else [])

    def _started(self, batches: Iterable[_Batch], workers: int, progress: Progress) -> Iterator[_Batch]:
        """Looks a few batches ahead, and hands them to workers once enough work is waiting."""
        waiting: deque[_Batch] = deque()
        pool = None
        try:
            for batch in batches:
                waiting.append(batch)
                work = sum(len(document.text) for each in waiting for document, _ in each.job)
                if pool is None and workers > 1 and work >= _WORTH_WORKERS:
                    pool = Workers(workers, self._knowledge, self._base, locate_model(self._model, progress))
                for each in waiting:
                    if pool and each.job and not each.future:
                        each.future = pool.submit(each.job)
                if len(waiting) > (0 if workers == 1 else 8 + 2 * workers):
                    yield waiting.popleft()
            yield from waiting
        finally:
            if pool:
                pool.close()

    def _finish(self, batch: _Batch, progress: Progress) -> Iterator[Reading]:
        results = []
        if batch.future:
            results = batch.future.result()
        elif batch.job:
            self._reader = self._reader or Reader(self._knowledge, self._base, locate_model(self._model, progress))
            results = self._reader.run(batch.job)
        if results:
            self._cache.put((document, *result) for (document, _), result in zip(batch.job, results, strict=True))
        fresh = (reading for _, reading in results)
        for document, cached in zip(batch.documents, batch.readings, strict=True):
            yield unpack_reading(document, cached or next(fresh))


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 20
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _code_version(files: Iterable[Path]) -> str:
    """Taken from the source, so that no change can forget to renew the cache."""
    return digest(*(file.read_text("utf-8") for file in files))


def _check_base(base: str) -> None:
    try:
        NamedNode(base + "name")
    except ValueError as error:
        raise KbcError(f"{base}: not a base for new entities: {error}. Give an IRI that ends in / or #.") from error
