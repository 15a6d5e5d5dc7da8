"""Search by name, in a time that does not grow with the store."""

import re
import sqlite3
import threading
import unicodedata
import weakref
from typing import NamedTuple

from rdfkbc.rdf.terms import Term, short_name, value_of
from rdfkbc.rdf.vocabulary import BLANK, KBC, NAME_PROPERTIES, Namespace
from rdfkbc.store.documents import DETAILS
from rdfkbc.store.layout import Part
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import one_of, quote, scratch_tables

_MAX_WORDS = 12


class Hit(NamedTuple):
    thing: Term
    name: str
    document: str | None
    """The id, if the thing is a document."""


class NameIndex:
    """A full-text index in a temporary file. Its rows are ordered by length, so the first matches are the closest."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._lock = threading.Lock()
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute(
            """CREATE VIRTUAL TABLE names USING fts5(thing UNINDEXED, name, document UNINDEXED, detail = none,
               columnsize = 0, prefix = '1 2 3 4 5 6', tokenize = 'unicode61 remove_diacritics 2')"""
        )
        with scratch_tables() as tables, self._database:
            rows = (
                (thing, value_of(name) if name else short_name(thing), document and value_of(document))
                for thing, name, document in tables.stream(_names(snapshot))
            )
            self._database.executemany("INSERT INTO names VALUES (?, ?, ?)", rows)

    def search(self, text: str, count: int) -> list[Hit]:
        """Things with all the words in one of their names. The last word may be unfinished."""
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text))[:_MAX_WORDS]
        if not words:
            return []
        whole = " ".join(f'"{word}"' for word in words)
        hits: dict[Term, Hit] = {}
        with self._lock:
            for match in (whole, f"{whole}*"):
                if len(hits) < count:
                    # A thing may match under several of its names.
                    for row in self._database.execute("SELECT * FROM names(?) LIMIT ?", (match, 4 * count)):
                        hits.setdefault(row[0], Hit(*row))
        return list(hits.values())[:count]


def _names(snapshot: Snapshot) -> str:
    """A query for each thing's names, or NULL if it has none, and for the ids and titles of documents."""
    sources, documents, results = (
        read_part(snapshot.generation, part) for part in (Part.SOURCES, Part.DOCUMENTS, Part.RESULTS)
    )
    is_name = f"""p IN {one_of((*NAME_PROPERTIES, KBC.displayName))} AND o[1] = '"'"""
    return f"""
        WITH named AS (SELECT s, o FROM ({sources} UNION ALL {results}) WHERE {is_name}),
        things AS (SELECT DISTINCT unnest([s, p, o]) AS s FROM ({results}) WHERE g = '' AND p NOT LIKE {_own(KBC)}),
        described AS (SELECT DISTINCT s FROM named WHERE s NOT LIKE '<urn:rdfkbc:%' AND s NOT LIKE {_own(KBC)}),
        everything AS (
            SELECT DISTINCT s, o, NULL AS id FROM (FROM things UNION FROM described) LEFT JOIN named USING (s)
            WHERE s[1] = '<' AND s NOT LIKE {_own(BLANK)}
            UNION ALL
            SELECT s, o, id FROM ({documents} WHERE p IN {one_of((DETAILS["id"], DETAILS["title"]))})
            JOIN (SELECT s, o AS id {documents} WHERE p = {quote(DETAILS["id"])}) USING (s)
        ) FROM everything ORDER BY length(coalesce(split_part(o, '"', 2), s)), o, s"""


def _own(namespace: Namespace) -> str:
    return quote(f"{namespace.opening}%")
