"""A process that answers queries, one at a time. Oxigraph cannot cancel a query, but a process can be killed.

It reads pickled tasks from its standard input, and writes each pickled outcome, after its length, to standard output.
"""

import os
import pickle
import signal
import sys
from pathlib import Path
from typing import Any

from rdfkbc.errors import KbcError
from rdfkbc.server import answers  # noqa: F401  Loaded before the first query needs it.
from rdfkbc.server.messages import send
from rdfkbc.server.published import Published
from rdfkbc.server.refusal import Refusal
from rdfkbc.workers import end_with


def main(store: Path, server: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends its workers.
    published = Published(store)
    end_with(server, published.release_outdated)
    try:
        while True:
            send(_outcome(published, *pickle.load(sys.stdin.buffer)))
    except (EOFError, BrokenPipeError):
        os._exit(0)


def _outcome(published: Published, task: Any, arguments: tuple[Any, ...]) -> bytes:
    try:
        return pickle.dumps(task(published.current(), *arguments))
    except (Refusal, KbcError) as error:
        return pickle.dumps(Refusal.of(error))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
