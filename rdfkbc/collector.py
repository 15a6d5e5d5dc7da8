"""Pausing Python's cycle collector, and giving memory back."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """For work that makes and keeps millions of small objects, which the collector would visit again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def release_memory() -> None:
    """After a stage whose objects are done with. glibc keeps freed memory, but DuckDB allocates its own."""
    gc.collect(0)  # all that was made during the pause, and not what the caller had before
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
