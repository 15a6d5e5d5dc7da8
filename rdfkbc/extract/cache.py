"""Parses and models' predictions, kept beside the store in SQLite, keyed by content.

They are written with `marshal`, which is quick and, unlike `pickle`, runs no code when a shared store is opened.
Readings come back from the workers in the same way.
"""

import marshal
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from sys import intern

from rdfkbc.documents.document import Document, Finding, FoundClaim, FoundMention
from rdfkbc.errors import KbcError
from rdfkbc.evidence.reading import (
    Claim,
    Meaning,
    Mention,
    Modality,
    Occurrence,
    Reading,
    Referent,
    Sentence,
    Source,
    Tag,
)
from rdfkbc.rdf.terms import digest

_MODALITIES = {modality.value: modality for modality in Modality}
_source = cache(Source)
_new = tuple.__new__  # a third of the time that a named tuple's constructor takes

# Stores of format 1 kept readings here too.
_SET_UP = """
PRAGMA secure_delete = ON;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS parses (key TEXT PRIMARY KEY, version TEXT, content BLOB);
DROP TABLE IF EXISTS readings;
CREATE TABLE IF NOT EXISTS predictions (key TEXT, version TEXT, content BLOB, PRIMARY KEY (key, version));
"""


def pack_parses(sentences: Iterable[Sentence]) -> bytes:
    return zlib.compress(marshal.dumps([tuple(each) for each in sentences]), 1)


def unpack_parses(content: bytes) -> tuple[Sentence, ...]:
    return tuple(map(Sentence._make, marshal.loads(zlib.decompress(content))))


def pack_findings(findings: Iterable[Finding]) -> bytes:
    return marshal.dumps([(isinstance(each, FoundClaim), tuple(each)) for each in findings])


def unpack_findings(content: bytes) -> list[Finding]:
    return [FoundClaim(*fields) if is_claim else FoundMention(*fields) for is_claim, fields in marshal.loads(content)]


def pack_reading(reading: Reading) -> bytes:
    """`marshal` interns again what was interned, so the readings of a corpus share their patterns."""
    return marshal.dumps(
        (
            [(mention[:-3], mention.source.value, mention[-2:]) for mention in reading.mentions],
            [(referent[:-1], [tuple(each) for each in referent.meanings]) for referent in reading.referents],
            [(a, b, intern(path), intern(str(mood)), *rest) for a, b, path, mood, *rest in reading.occurrences],
            [tuple(claim) for claim in reading.claims],
            [tuple(tag) for tag in reading.tags],
            reading.unlocated,
        )
    )


def unpack_reading(document: Document, parses: bytes, content: bytes) -> Reading:
    mentions, referents, occurrences, claims, tags, unlocated = marshal.loads(content)
    return Reading(
        document,
        unpack_parses(parses),
        tuple([_new(Mention, (*place, _source(source), *rest)) for place, source, rest in mentions]),
        tuple(Referent._make((*naming, tuple(map(Meaning._make, meanings)))) for naming, meanings in referents),
        tuple([_new(Occurrence, (a, b, path, _MODALITIES[name], *rest)) for a, b, path, name, *rest in occurrences]),
        tuple(map(Claim._make, claims)),
        tuple(map(Tag._make, tags)),
        unlocated,
    )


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
        return self._get("parses", map(_text_key, documents), self._parse_version)

    def predictions(self, documents: Iterable[Document], model: str) -> list[bytes | None]:
        return self._get("predictions", map(_text_key, documents), model + self._parse_version)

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

    def keep_only(self, documents: Iterable[Document]) -> None:
        """`secure_delete` overwrites what is deleted, so that the other documents' words leave the file."""
        kept = set(map(_text_key, documents))
        with self._transaction() as database:
            for table in ("parses", "predictions"):
                stale = [row for row in database.execute(f"SELECT key FROM {table}") if row[0] not in kept]
                database.executemany(f"DELETE FROM {table} WHERE key = ?", stale)

    def _get(self, table: str, keys: Iterable[str], version: str) -> list[bytes | None]:
        query = f"SELECT content FROM {table} WHERE key = ? AND version = ?"
        with self._transaction() as database:
            return [(database.execute(query, (key, version)).fetchone() or [None])[0] for key in keys]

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
