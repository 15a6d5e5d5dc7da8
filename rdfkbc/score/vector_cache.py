"""An encoder's vectors, kept on disk under a hash of the model and the text."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple


class VectorCache(NamedTuple):
    """It only saves time, so one that is missing, damaged or read-only is done without."""

    path: Path

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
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
