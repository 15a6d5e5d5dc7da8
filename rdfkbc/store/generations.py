"""The store's folder: numbered generations, of which the highest is the published one.

A writer fills `draft/` and renames it to the next number, so a crash at any moment leaves the last
generation whole. Published generations never change, which lets readers work beside a writer.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rdfkbc.errors import KbcError

_WRITER_LOCK = "writer.lock"
_READER_LOCK = "readers.lock"
_DRAFT = "draft"
_PREFIX = "generation-"
_RUINED = ("SQLITE_NOTADB", "SQLITE_CORRUPT")


def _published(root: Path) -> list[Path]:
    return sorted(root.glob(f"{_PREFIX}{'[0-9]' * 8}"))


def latest(root: Path) -> Path | None:
    return max(_published(root), default=None)


def missing(root: Path) -> KbcError:
    return KbcError(
        f"{root}: there is no store here. Create one with `rdfkbc load` or `rdfkbc build`, or pass --store."
    )


def damaged(path: Path, cause: object, remedy: str = "Restore it from a backup.") -> KbcError:
    return KbcError(f"{path}: cannot be opened: {cause}. {remedy}")


def _lock(path: Path, *, shared: bool) -> closing[sqlite3.Connection]:
    """SQLite's file locks work on every platform and end with their process. Raises `sqlite3.Error` if taken."""
    address = f"{path.absolute().as_uri()}?mode={'ro' if shared else 'rwc'}"
    connection = sqlite3.connect(address, uri=True, timeout=5 if shared else 0, check_same_thread=False)
    try:
        connection.execute("BEGIN" if shared else "BEGIN EXCLUSIVE")
        connection.execute("SELECT * FROM sqlite_master")
    except sqlite3.Error:
        connection.close()
        raise
    return closing(connection)


@contextmanager
def reading(root: Path) -> Iterator[Path]:
    """The published generation, which no writer cleans away until the block ends."""
    while generation := latest(root):
        try:
            lock = _lock(generation / _READER_LOCK, shared=True)
        except sqlite3.Error as error:
            if generation == latest(root):
                if not os.access(generation, os.R_OK | os.X_OK):
                    raise damaged(generation, "permission denied", "Ask the store's owner for access.") from error
                raise damaged(generation / _READER_LOCK, error, "Run `rdfkbc reason`, which mends it.") from error
            continue
        with lock:
            # An older one may have been given up just before the lock was taken.
            if generation == latest(root):
                yield generation
                return
    raise missing(root)


@contextmanager
def writing(root: Path) -> Iterator[Path]:
    """An empty draft, published if the block ends without an error."""
    if root.exists() and not (root / _WRITER_LOCK).exists() and not latest(root) and any(root.iterdir()):
        raise KbcError(f"{root}: this folder holds other files. Give the store an empty or a new folder.")
    created = not root.exists()
    root.mkdir(parents=True, exist_ok=True)
    try:
        lock = _lock(root / _WRITER_LOCK, shared=False)
    except sqlite3.Error as error:
        if error.sqlite_errorname in _RUINED:
            raise damaged(root / _WRITER_LOCK, error, "Delete it; it holds nothing, and is made again.") from error
        if error.sqlite_errorname != "SQLITE_BUSY":
            raise OSError(str(error)) from error
        raise KbcError(f"{root}: another command is writing to this store. Wait for it to end.") from error
    draft = root / _DRAFT
    try:
        with lock:
            try:
                _clean(root)
                draft.mkdir()
                yield draft
                _publish(draft)
            finally:
                _clean(root)
    finally:
        if created and [path.name for path in root.iterdir()] == [_WRITER_LOCK]:
            shutil.rmtree(root)


def _publish(draft: Path) -> None:
    (draft / _READER_LOCK).touch()
    for path in filter(Path.is_file, draft.iterdir()):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    previous = latest(draft.parent)
    number = int(previous.name.removeprefix(_PREFIX)) + 1 if previous else 1
    draft.rename(draft.with_name(f"{_PREFIX}{number:08}"))


def _clean(root: Path) -> None:
    shutil.rmtree(root / _DRAFT, ignore_errors=True)
    for generation in _published(root)[:-1]:
        try:
            with _lock(generation / _READER_LOCK, shared=False):
                pass
        except sqlite3.Error as error:
            if error.sqlite_errorname not in _RUINED:  # no reader can hold a ruined lock
                continue
        shutil.rmtree(generation, ignore_errors=True)
