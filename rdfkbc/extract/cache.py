"""Parses, models' predictions and the readings of the evidence graph, kept beside the store in SQLite."""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from rdfkbc.documents.document import Document, Finding, FoundClaim, FoundMention
from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import digest

# Stores of format 1 kept their readings in another form.
_SET_UP = """
PRAGMA secure_delete = ON;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS parses (key TEXT PRIMARY KEY, version TEXT, content BLOB);
DROP TABLE IF EXISTS readings;
CREATE TABLE IF NOT EXISTS evidence (key TEXT PRIMARY KEY, version TEXT, content BLOB);
CREATE TABLE IF NOT EXISTS predictions (key TEXT, version TEXT, content BLOB, PRIMARY KEY (key, version));
"""


def pack_findings(findings: Iterable[Finding]) -> bytes:
    return marshal.dumps([(isinstance(each, FoundClaim), tuple(each)) for each in findings])


def unpack_findings(content: bytes) -> list[Finding]:
    return [FoundClaim(*fields) if is_claim else FoundMention(*fields) for is_claim, fields in marshal.loads(content)]


def code_version(files: Iterable[Path]) -> str:
    """Taken from the source, so that no change can forget to renew the cache."""
    return digest(*(file.read_text("utf-8") for file in sorted(files)))


def _text_key(document: Document) -> str:
    return digest(document.text.encode(errors="backslashreplace").decode())


class Cache:
    """Holds one version of each text's parses. Every write is a transaction."""

    def __init__(self, folder: Path, parse_version: str) -> None:
        self._path = folder / "readings.sqlite"
        self._parse_version = parse_version

    def parses(self, documents: Iterable[Document]) -> list[bytes | None]:
        return self._get("parses", ((_text_key(each), self._parse_version) for each in documents))

    def readings(self, versions: Mapping[str, str]) -> list[bytes | None]:
        """Given by the documents' ids."""
        return self._get("evidence", ((digest(name), version) for name, version in versions.items()))

    def put_readings(self, results: Iterable[tuple[str, str, bytes]]) -> None:
        """Each after its document's id and its version."""
        with self._transaction() as database:
            database.executemany("REPLACE INTO evidence VALUES (?, ?, ?)", ((digest(a), b, c) for a, b, c in results))

    def predictions(self, documents: Iterable[Document], model: str) -> list[bytes | None]:
        return self._get("predictions", ((_text_key(each), model + self._parse_version) for each in documents))

    def put_predictions(self, results: Iterable[tuple[Document, list[Finding]]], model: str) -> None:
        rows = [(_text_key(each), model + self._parse_version, pack_findings(found)) for each, found in results]
        with self._transaction() as database:
            database.executemany("REPLACE INTO predictions VALUES (?, ?, ?)", rows)

    def keep_predictions_of(self, models: Iterable[str]) -> None:
        versions = [model + self._parse_version for model in models]
        with self._transaction() as database:
            database.execute(
                f"DELETE FROM predictions WHERE version NOT IN ({','.join('?' * len(versions))})", versions
            )

    def put_parses(self, results: Iterable[tuple[Document, bytes]]) -> None:
        rows = [(_text_key(document), self._parse_version, parses) for document, parses in results]
        with self._transaction() as database:
            database.executemany("REPLACE INTO parses VALUES (?, ?, ?)", rows)

    def keep_only(self, documents: Sequence[Document]) -> None:
        """`secure_delete` overwrites what is deleted, so that the other documents' words leave the file."""
        texts, names = set(map(_text_key, documents)), {digest(each.id) for each in documents}
        with self._transaction() as database:
            for table, kept in (("parses", texts), ("predictions", texts), ("evidence", names)):
                stale = [row for row in database.execute(f"SELECT key FROM {table}") if row[0] not in kept]
                database.executemany(f"DELETE FROM {table} WHERE key = ?", stale)

    def _get(self, table: str, keys: Iterable[tuple[str, str]]) -> list[bytes | None]:
        query = f"SELECT content FROM {table} WHERE key = ? AND version = ?"
        with self._transaction() as database:
            return [(database.execute(query, key).fetchone() or [None])[0] for key in keys]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
                database.executescript(_SET_UP)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise KbcError(
                f"{self._path}: the cache of parses cannot be used: {error}. "
                "Free some disk space, or delete this file, which is then made again."
            ) from error
