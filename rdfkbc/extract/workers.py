"""Worker processes, each with a reader of its own."""

from concurrent.futures import Future
from pathlib import Path

from rdfkbc.extract.reader import Job, Reader
from rdfkbc.knowledge import Knowledge

_reader: Reader
"""Set once in each worker process."""


class Workers:
    """loky starts fresh interpreters without importing the user's script, and notices when one dies."""

    def __init__(self, count: int, knowledge: Knowledge, base: str, pipeline: Path) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        self._pool = ProcessPoolExecutor(
            count, initializer=_start, initargs=(knowledge, base, pipeline), env=one_thread
        )

    def submit(self, job: Job) -> Future[list[tuple[bytes, bytes]]]:
        future: Future[list[tuple[bytes, bytes]]] = self._pool.submit(_run, job)
        return future

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)


def _start(knowledge: Knowledge, base: str, pipeline: Path) -> None:
    global _reader
    _reader = Reader(knowledge, base, pipeline)


def _run(job: Job) -> list[tuple[bytes, bytes]]:
    return _reader.run(job)
