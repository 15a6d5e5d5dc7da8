"""Running queries in worker processes, and killing those that pass a limit."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar, cast

import psutil

from rdfkbc.server import worker
from rdfkbc.server.refusal import Refusal
from rdfkbc.server.settings import ServerSettings

Answer = TypeVar("Answer")

WORKERS = 4
_WATCH_SECONDS = 0.025
_BUFFER_BYTES = 2**24


class Pool:
    def __init__(self, store: Path, settings: ServerSettings) -> None:
        self._store, self._settings = store, settings
        self._idle: list[Process] = []
        self._places = asyncio.Semaphore(WORKERS)
        self._is_closed = False

    async def start(self) -> None:
        self._idle.append(await self._new_worker())

    async def close(self) -> None:
        self._is_closed = True
        while self._idle:
            await _stop(self._idle.pop())

    async def run(
        self, is_abandoned: Callable[[], Awaitable[bool]], task: Callable[..., Answer], *arguments: object
    ) -> Answer:
        """Call `task(snapshot, *arguments)` in a worker. Waiting for a free one counts against the time limit."""
        seconds, process = self._settings.seconds, None
        try:
            async with asyncio.timeout(seconds), self._places:
                self._idle = [each for each in self._idle if each.returncode is None]
                process = self._idle.pop() if self._idle else await self._new_worker()
                outcome = await self._ask(process, pickle.dumps((task, arguments)), is_abandoned)
        except TimeoutError:
            if process is None:
                raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "Other queries keep the server busy. Retry.") from None
            remedy = "Narrow it, or raise --time-limit."
            raise Refusal(HTTPStatus.GATEWAY_TIMEOUT, f"The query was stopped after {seconds:g} s. {remedy}") from None
        if isinstance(answer := pickle.loads(outcome), Refusal):
            raise answer
        return cast(Answer, answer)

    async def _new_worker(self) -> Process:
        # -P keeps Python files in the working folder from being imported.
        command = sys.executable, "-P", "-m", worker.__name__, self._store, str(os.getpid())
        return await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, limit=_BUFFER_BYTES)

    async def _ask(self, process: Process, task: bytes, is_abandoned: Callable[[], Awaitable[bool]]) -> bytes:
        """Afterwards the worker is either idle or dead."""
        reply, megabytes, is_reusable = asyncio.ensure_future(_exchange(process, task)), 0.0, False
        try:
            while not (await asyncio.wait([reply], timeout=_WATCH_SECONDS))[0]:
                megabytes = psutil.Process(process.pid).memory_info().rss / 1e6
                if megabytes > self._settings.megabytes:
                    cause = f"The query was stopped at {self._settings.megabytes:,} MB of memory."
                    raise Refusal(HTTPStatus.INSUFFICIENT_STORAGE, f"{cause} Narrow it, or raise --memory-limit.")
                if self._is_closed or await is_abandoned():
                    raise Refusal(
                        HTTPStatus.SERVICE_UNAVAILABLE, "The query was stopped, as its server or client left."
                    )
            outcome = reply.result()
            # Memory that a worker has freed may still count against its next query.
            is_reusable = not self._is_closed and megabytes < self._settings.megabytes / 2
            return outcome
        except (asyncio.IncompleteReadError, psutil.NoSuchProcess):
            message = "The query ended its worker, as a very long chain of operators or patterns does. Shorten it."
            raise Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, message) from None
        finally:
            reply.cancel()
            if is_reusable:
                self._idle.append(process)
            else:
                await _stop(process)


async def _exchange(process: Process, task: bytes) -> bytes:
    assert process.stdin and process.stdout
    process.stdin.write(task)
    (length,) = worker.LENGTH.unpack(await process.stdout.readexactly(worker.LENGTH.size))
    return await process.stdout.readexactly(length)


async def _stop(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.wait()
