"""What a worker writes to the server: each outcome after its length, and an empty one around work without limits."""

import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import IO

LENGTH = struct.Struct("!Q")


def send(outcome: bytes) -> None:
    _output().writelines((LENGTH.pack(len(outcome)), outcome))
    _output().flush()


@contextmanager
def unlimited() -> Iterator[None]:
    """For work that is the store's rather than the query's, and that would start anew each time it was stopped."""
    send(b"")
    try:
        yield
    finally:
        send(b"")


@cache
def _output() -> IO[bytes]:
    """Buffered whatever the environment says, so that a small answer wakes the server only once."""
    return os.fdopen(sys.stdout.fileno(), "wb")
