"""What LLMs have answered, by the text that they were asked about.

Answers cost money and cannot be computed again. So they are kept outside the generations, each as soon as it comes,
and outside the cache.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rdfkbc.documents.document import Document, FoundClaim
from rdfkbc.rdf.terms import digest
from rdfkbc.store.generations import damaged

LLM = "llm:"
"""Comes before a model's name in that of its extractor."""

_SET_UP = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS answers (
    request TEXT, text TEXT, extractor TEXT, claims TEXT, fault TEXT, PRIMARY KEY (request, text)
);
CREATE INDEX IF NOT EXISTS by_text ON answers (text);
"""


class Answer(NamedTuple):
    claims: list[FoundClaim]
    fault: str
    """What was wrong with it, if anything."""


class Answers:
    def __init__(self, root: Path) -> None:
        self._path = root / "answers.sqlite"

    def get(self, request: str) -> Answer | None:
        with self._transaction() as database:
            query = "SELECT claims, fault FROM answers WHERE request = ? ORDER BY fault"
            row = database.execute(query, [request]).fetchone()
        return Answer(_claims(row[0]), row[1]) if row else None

    def put(self, request: str, documents: Iterable[Document], extractor: str, answer: Answer) -> None:
        rows = [(request, _key(each), extractor, json.dumps(answer.claims), answer.fault) for each in documents]
        with self._transaction(create=True) as database:
            database.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", rows)

    def added_to(self, documents: Mapping[str, Document]) -> dict[str, Document]:
        """Each document, with the claims of all the answers about its text among its findings."""
        claimed = dict(documents)
        with self._transaction() as database:
            for name, document in documents.items() if self._path.exists() else ():
                rows = database.execute("SELECT claims FROM answers WHERE text = ?", [_key(document)])
                if claims := [claim for (row,) in rows for claim in _claims(row)]:
                    claimed[name] = replace(document, findings=tuple(sorted({*document.findings, *claims}, key=repr)))
        return claimed

    def extractors(self) -> list[str]:
        with self._transaction() as database:
            return [name for (name,) in database.execute("SELECT DISTINCT extractor FROM answers ORDER BY extractor")]

    def remove(self, extractor: str) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM answers WHERE extractor = ?", [extractor])

    def keep_only(self, documents: Iterable[Document]) -> None:
        """`secure_delete` overwrites the other answers, which quote their texts."""
        with self._transaction() as database:
            if texts := {text for (text,) in database.execute("SELECT DISTINCT text FROM answers")}:
                stale = texts.difference(map(_key, documents))
                database.executemany("DELETE FROM answers WHERE text = ?", zip(stale))

    @contextmanager
    def _transaction(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        """A store that has asked no LLM gets no file."""
        place = self._path if create or self._path.exists() else ":memory:"
        try:
            with closing(sqlite3.connect(place, timeout=60)) as database, database:
                database.executescript(_SET_UP)
                yield database
        except sqlite3.Error as error:
            remedy = "Check the free space. If it is damaged, restore it, or delete it and the LLM is asked anew."
            raise damaged(self._path, error, remedy) from error


def _key(document: Document) -> str:
    return digest(ascii(document.text))


def _claims(column: str) -> list[FoundClaim]:
    return list(map(FoundClaim._make, json.loads(column)))
