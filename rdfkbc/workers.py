"""Work in other processes. An item that fails, crashes its worker or runs too long costs only itself."""

import os
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Generic, TypeVar

from rdfkbc.collector import uncollected
from rdfkbc.errors import KbcError

Item = TypeVar("Item")
Result = TypeVar("Result")

Work = Callable[[list[Item]], Sequence[Result]]
"""Gives one result for each item."""

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_CONNECT_SECONDS = 15
_WAIT_FOR_CLUSTER_SECONDS = 600


@dataclass(frozen=True)
class Failure:
    cause: str


@dataclass(frozen=True)
class WorkerPool:
    """Who does the work: so many processes here, or the Dask cluster at an address."""

    processes: int = CORES
    scheduler: str | None = None


ALONE = WorkerPool(1)


def best_effort(work: Work[Item, Result], items: list[Item]) -> list[Result | Failure]:
    """If the items fail together, each gets another try alone. A `KbcError` is no item's fault, and is raised."""
    try:
        return list(work(items))
    except KbcError:
        raise
    except Exception as error:
        if len(items) == 1:
            return [Failure(str(error) if isinstance(error, _Lost) else f"{type(error).__name__}: {error}")]
    return [result for item in items for result in best_effort(work, [item])]


class Workers(Generic[Item, Result]):
    """`set_up` must be picklable. Each worker calls it once, and does all its work with what it returns.

    Work that releases the GIL can run `in_threads` instead of processes, where there is no cluster.
    """

    def __init__(self, set_up: Callable[[], Work[Item, Result]], pool: WorkerPool, *, in_threads: bool = False) -> None:
        recipe = _Recipe(uuid.uuid4().hex, version("rdfkbc"), pickle.dumps(set_up))
        here = _Threads if in_threads else _Processes
        self._place = _Cluster(recipe, pool.scheduler) if pool.scheduler else here(recipe, pool.processes)
        self.capacity = self._place.capacity
        self._threads = ThreadPoolExecutor(self.capacity)

    def submit(self, items: list[Item], seconds: float) -> Future[list[Result | Failure]]:
        return self._threads.submit(best_effort, lambda some: self._place.call(some, seconds), items)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._place.close()


class _Lost(Exception):
    """The worker gave no answer."""


@dataclass(frozen=True)
class _Recipe:
    key: str
    version: str
    set_up: bytes


class _Threads:
    """The threads that call do the work themselves, so it has no time limit."""

    def __init__(self, recipe: _Recipe, count: int) -> None:
        self.capacity = count
        self._work = pickle.loads(recipe.set_up)()

    def call(self, items: list[Any], seconds: float) -> Any:
        return self._work(items)

    def close(self) -> None:
        pass


class _Processes:
    """One process for each thread that calls, so that a crash hits one job alone."""

    def __init__(self, recipe: _Recipe, count: int) -> None:
        self.capacity = count
        self._recipe = recipe
        self._by_thread: dict[int, Any] = {}
        self._closed = False
        self._lock = threading.Lock()

    def call(self, items: list[Any], seconds: float) -> Any:
        process = self._by_thread.get(threading.get_ident()) or self._start()
        try:
            return process.submit(_work, items).result(seconds)
        except (BrokenExecutor, TimeoutError) as error:
            self._by_thread.pop(threading.get_ident()).shutdown(kill_workers=True)
            slow = isinstance(error, TimeoutError)
            raise _Lost(f"it took more than {seconds:,.0f} s" if slow else "it crashed its worker") from error

    def _start(self) -> Any:
        # loky starts fresh interpreters, which do not import the user's script again.
        from joblib.externals.loky import ProcessPoolExecutor

        with self._lock:
            if self._closed:
                raise KbcError("The work was stopped.")
            process = ProcessPoolExecutor(1, initializer=_settle_in, initargs=(os.getpid(),), env=_ONE_THREAD)
            self._by_thread[threading.get_ident()] = process
            ready = process.submit(_prepare, self._recipe)
        try:
            ready.result()
        except KbcError:
            raise
        except Exception as error:
            raise KbcError(f"A worker could not start: {error}. Try fewer --workers.") from error
        return process

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in list(self._by_thread.values()):
            process.shutdown(kill_workers=True)


class _Cluster:
    """Dask gives the jobs of a worker that dies to another. Everything that a job needs travels with it."""

    def __init__(self, recipe: _Recipe, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise KbcError('A scheduler needs Dask. In the rdfkbc folder, run: pip install ".[cluster]"') from error
        connect: Callable[..., Any] = Client
        try:
            self._client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._client.wait_for_workers(1, timeout=_WAIT_FOR_CLUSTER_SECONDS)
        except (OSError, ValueError) as error:
            raise KbcError(f"{address}: no Dask scheduler with workers answers: {error}. Check the address.") from error
        self.capacity: int = 2 * sum(self._client.nthreads().values())
        # A task rather than scattered data, which would be lost with the worker that holds it.
        self._recipe = self._client.submit(_Recipe, recipe.key, recipe.version, recipe.set_up)

    def call(self, items: list[Any], seconds: float) -> Any:
        from distributed import KilledWorker

        job = self._client.submit(_prepare_and_work, self._recipe, pickle.dumps(items), pure=False)
        try:
            # A job may wait behind another, and for its worker to set up.
            return job.result(3 * seconds)
        except KilledWorker as error:
            raise _Lost("it crashed its workers") from error
        except TimeoutError as error:
            job.cancel()
            if self._client.nthreads():
                raise _Lost(f"it took more than {3 * seconds:,.0f} s") from error
        except Exception:
            if job.status == "error":
                raise
        raise KbcError("The Dask cluster is gone. Start it again and repeat the command, which resumes.")

    def close(self) -> None:
        self._client.close()


_prepared = threading.local()
"""In a worker: the key of the recipe that it follows, and what setting up gave."""


def _prepare(recipe: _Recipe) -> None:
    if recipe.version != version("rdfkbc"):
        raise KbcError(f"A worker has rdfkbc {version('rdfkbc')}. Install {recipe.version} on every worker.")
    if getattr(_prepared, "key", None) != recipe.key:
        with uncollected():
            _prepared.work, _prepared.key = pickle.loads(recipe.set_up)(), recipe.key


def _work(items: list[Any]) -> Any:
    return _prepared.work(items)


def _prepare_and_work(recipe: _Recipe, items: bytes) -> Any:
    _prepare(recipe)
    return _work(pickle.loads(items))


def _settle_in(parent: int) -> None:
    from joblib.externals.loky import process_executor

    # loky takes 300 MB of growth for a leak, and would replace the worker with one that has not set up.
    process_executor._MAX_MEMORY_LEAK_SIZE = float("inf")
    end_with(parent)


def end_with(parent: int, meanwhile: Callable[[], object] = lambda: None) -> None:
    """A parent that is killed cannot stop its workers, so they watch it."""

    def watch() -> None:
        while os.getppid() == parent:
            meanwhile()
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
