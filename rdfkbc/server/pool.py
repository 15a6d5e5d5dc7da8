"""Running queries in worker processes, and killing those that pass a limit."""

import asyncio
import os
import pickle
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar, cast

import psutil

from rdfkbc.server import worker
from rdfkbc.server.messages import LENGTH
from rdfkbc.server.refusal import Refusal
from rdfkbc.server.settings import ServerSettings

Answer = TypeVar("Answer")
Question = Callable[[], Awaitable[bool]]

WORKERS = 4
_WATCH_SECONDS = 0.025
_BUFFER_BYTES = 2**24


class Pool:
    def __init__(self, store: Path, settings: ServerSettings) -> None:
        self._store, self._settings = store, settings
        self._idle: list[Process] = []
        self._places = asyncio.Semaphore(WORKERS)
        self._is_closed = False
        self._unlimited: set[Process] = set()
        self._scratch = TemporaryDirectory(prefix="rdfkbc-")
        """The workers' temporary folder. They are killed, and cannot clear up."""

    async def start(self) -> None:
        self._idle.append(await self._new_worker())

    async def close(self) -> None:
        self._is_closed = True
        while self._idle:
            await _stop(self._idle.pop())
        self._scratch.cleanup()

    async def run(self, is_abandoned: Question, task: Callable[..., Answer], *arguments: object) -> Answer:
        """Call `task(snapshot, *arguments)` in a worker. Waiting for a free one counts against the time limit."""
        deadline = time.monotonic() + self._settings.seconds
        try:
            async with asyncio.timeout(self._settings.seconds if self._places.locked() else None):
                await self._places.acquire()
        except TimeoutError:
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "Other queries keep the server busy. Retry.") from None
        try:
            self._idle = [each for each in self._idle if each.returncode is None]
            process = self._idle.pop() if self._idle else await self._new_worker()
            outcome = await self._ask(process, pickle.dumps((task, arguments)), deadline, is_abandoned)
        finally:
            self._places.release()
        if isinstance(answer := pickle.loads(outcome), Refusal):
            raise answer
        return cast(Answer, answer)

    async def _new_worker(self) -> Process:
        # -P keeps Python files in the working folder from being imported.
        command = sys.executable, "-P", "-m", worker.__name__, self._store, str(os.getpid())
        variables = os.environ | {"TMPDIR": self._scratch.name}
        return await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, limit=_BUFFER_BYTES, env=variables
        )

    async def _ask(self, process: Process, task: bytes, deadline: float, is_abandoned: Question) -> bytes:
        """Afterwards the worker is either idle or dead."""
        watch: asyncio.Task[Refusal] | None = None

        def start_watching() -> None:
            nonlocal watch
            watch = asyncio.create_task(self._watch(process, lambda: deadline, is_abandoned))

        assert process.stdin and process.stdout
        process.stdin.write(task)
        timer = asyncio.get_running_loop().call_later(_WATCH_SECONDS, start_watching)  # most queries end sooner
        is_reusable = False
        try:
            while not (length := LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))[0]):
                self._unlimited ^= {process}
                deadline = time.monotonic() + self._settings.seconds
            outcome = await process.stdout.readexactly(length)
            # Memory that a worker has freed may still count against its next query.
            is_reusable = watch is None or (not watch.done() and _megabytes(process) < self._settings.megabytes / 2)
            return outcome
        except asyncio.IncompleteReadError:
            message = "The query ended its worker, as a very long chain of operators or patterns does. Shorten it."
            crash = Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, message)
            raise watch.result() if watch and watch.done() else crash from None
        finally:
            timer.cancel()
            self._unlimited.discard(process)
            if watch:
                watch.cancel()
            if is_reusable and not self._is_closed:
                self._idle.append(process)
            else:
                await _stop(process)

    async def _watch(self, process: Process, deadline: Callable[[], float], is_abandoned: Question) -> Refusal:
        """Kill the worker once there is a reason to, and return that."""
        while not (reason := await self._reason_to_stop(process, deadline(), is_abandoned)):
            await asyncio.sleep(_WATCH_SECONDS)
        _kill(process)
        return reason

    async def _reason_to_stop(self, process: Process, deadline: float, is_abandoned: Question) -> Refusal | None:
        if process in self._unlimited and not self._is_closed:
            return None
        if time.monotonic() > deadline:
            message = f"The query was stopped after {self._settings.seconds:g} s. Narrow it, or raise --time-limit."
            return Refusal(HTTPStatus.GATEWAY_TIMEOUT, message)
        if _megabytes(process) > self._settings.megabytes:
            message = f"The query was stopped at {self._settings.megabytes:,} MB. Narrow it, or raise --memory-limit."
            return Refusal(HTTPStatus.INSUFFICIENT_STORAGE, message)
        if self._is_closed or await is_abandoned():
            return Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "The query was stopped, as its server or client left.")
        return None


def _megabytes(process: Process) -> float:
    with suppress(psutil.NoSuchProcess):
        return float(psutil.Process(process.pid).memory_info().rss / 1e6)
    return 0


def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()


async def _stop(process: Process) -> None:
    _kill(process)
    await process.wait()
