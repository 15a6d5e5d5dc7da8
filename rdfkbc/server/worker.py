"""A process that answers queries, one at a time. Oxigraph cannot cancel a query, but a process can be killed.

It reads pickled tasks from its standard input, and writes each pickled outcome, after its length, to standard output.
"""

import os
import pickle
import signal
import struct
import sys
import threading
import time
from pathlib import Path
from typing import Any

from rdfkbc.errors import KbcError
from rdfkbc.server import answers  # noqa: F401  Loaded before the first query needs it.
from rdfkbc.server.published import Published
from rdfkbc.server.refusal import Refusal

LENGTH = struct.Struct("!Q")
_WATCH_SECONDS = 0.5


def main(store: Path, server: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends its workers.
    published = Published(store)
    threading.Thread(target=_watch, args=(published, server), daemon=True).start()
    try:
        while True:
            _send(_outcome(published, *pickle.load(sys.stdin.buffer)))
    except (EOFError, BrokenPipeError):
        os._exit(0)


def _outcome(published: Published, task: Any, arguments: tuple[Any, ...]) -> bytes:
    try:
        return pickle.dumps(task(published.current(), *arguments))
    except (Refusal, KbcError) as error:
        return pickle.dumps(Refusal.of(error))


def _send(outcome: bytes) -> None:
    sys.stdout.buffer.write(LENGTH.pack(len(outcome)))
    sys.stdout.buffer.write(outcome)
    sys.stdout.buffer.flush()


def _watch(published: Published, server: int) -> None:
    """End with the server, even if that was killed in the middle of a query."""
    while os.getppid() == server:
        published.release_outdated()
        time.sleep(_WATCH_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
