"""An encoder's vectors, kept on disk under a hash of the model and the text."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

_STALE = ".stale"


class VectorCache(NamedTuple):
    """It only saves time, so one that is missing, damaged or read-only is done without."""

    path: Path

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        if not (stale := self.path.with_suffix(_STALE)).exists():
            return self._read(keys)
        self.put(kept := VectorCache(stale)._read(keys := list(keys)))
        return self._read(keys) | kept

    def _read(self, keys: Iterable[str]) -> dict[str, bytes]:
        with suppress(sqlite3.Error), closing(sqlite3.connect(self.path, timeout=60)) as database:
            query = "SELECT vector FROM vectors WHERE key = ?"
            return {key: vector for key in keys for (vector,) in database.execute(query, [key])}
        return {}

    def put(self, vectors: Mapping[str, bytes]) -> None:
        with suppress(sqlite3.Error, OSError):
            self.path.parent.mkdir(exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")
                database.executemany("REPLACE INTO vectors VALUES (?, ?)", vectors.items())


@contextmanager
def keeping_only_used(folder: Path) -> Iterator[None]:
    """Erases from all the caches in a folder what the block does not ask for. A vector gives much of its text away."""
    for path in folder.glob("*.sqlite"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute("SELECT key FROM vectors LIMIT 0")
            database.close()
            path.replace(path.with_suffix(_STALE))
    yield
    for path in folder.glob(f"*{_STALE}"):
        path.unlink()
