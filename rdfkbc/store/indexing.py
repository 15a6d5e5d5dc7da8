"""Writing a generation's `Index`."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from anyascii import anyascii

from rdfkbc.rdf.terms import folded, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC, NAME_PROPERTIES, PROV, Namespace
from rdfkbc.store.database import share
from rdfkbc.store.documents import DETAILS
from rdfkbc.store.index import BEST_EVIDENCE, INDEX
from rdfkbc.tables import Tables, one_of, quote, within

_OWN = Namespace("urn:rdfkbc:")
_SCHEMA = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE TABLE names(thing, name, document, key);
    CREATE TABLE summaries(statement PRIMARY KEY, record, count);
    CREATE VIRTUAL TABLE words USING fts5(name, content = '', detail = none, columnsize = 0,
        prefix = '1 2 3 4 5 6', tokenize = 'unicode61 remove_diacritics 2');"""


def write_index(tables: Tables, draft: Path, language: str) -> None:
    """From a transaction's parts."""
    try:
        with closing(sqlite3.connect(draft / INDEX)) as database:
            database.executescript(_SCHEMA)
            database.executemany("INSERT INTO names VALUES (?, ?, ?, ?)", _names(tables, language))
            database.executemany("INSERT INTO summaries VALUES (?, ?, ?)", _summaries(tables))
            database.create_function("spellings", 1, _spellings)
            database.executescript(
                """CREATE INDEX keys ON names(key);
                   INSERT INTO words(rowid, name) SELECT rowid, spellings(name) FROM names"""
            )
    except sqlite3.OperationalError as error:
        raise OSError(str(error)) from error


def keep_index(previous: Path | None, draft: Path) -> None:
    if previous and (previous / INDEX).exists():
        share(previous / INDEX, draft / INDEX)


def _spellings(name: str) -> str:
    """SQLite drops accents, but not the stroke of ø or ł, and it leaves ß and æ as they are."""
    return name if name.isascii() else f"{name} {anyascii(name)}"


def _names(tables: Tables, language: str) -> Iterator[tuple[str, str, str | None, str | None]]:
    """Of things, and the ids and titles of documents. The shortest come first, so that a search can stop early."""
    tag = """lower(split_part(split_part(o, '"', -1), '-', 1))"""
    is_name = f"""p IN {one_of((*NAME_PROPERTIES, KBC.displayName))} AND o[1] = '"'
                  AND {tag} IN {one_of(("", "@mul", f"@{language}"))}"""
    # owl:sameAs copies each name to all the others of its thing, which would fill the index with the square of them.
    uncopied = f"FROM results ANTI JOIN (FROM sources WHERE {is_name}) USING (p, o)"
    for thing, name, document in tables.stream(
        f"""WITH named AS (SELECT DISTINCT s, o FROM (FROM sources UNION ALL {uncopied}) WHERE {is_name}),
            things AS (
                SELECT unnest([s, p, o]) AS s FROM results WHERE g = '' AND NOT {within("p", KBC)}
                UNION SELECT s FROM named WHERE NOT {within("s", KBC)}
            ),
            everything AS (
                SELECT s, o, NULL AS id FROM things LEFT JOIN named USING (s)
                WHERE s[1] = '<' AND NOT {within("s", _OWN)}
                UNION ALL
                SELECT s, o, id FROM (FROM documents WHERE p IN {one_of((DETAILS["id"], DETAILS["title"]))})
                JOIN (SELECT s, o AS id FROM documents WHERE p = {quote(DETAILS["id"])}) USING (s)
            ) FROM everything ORDER BY length(coalesce(split_part(o, '"', 2), s)), o, s"""
    ):
        text = value_of(name) if name else short_name(thing)
        yield (thing, text, value_of(document), None) if document else (thing, text, None, folded(text))


def _summaries(tables: Tables) -> Iterator[tuple[str, str, int]]:
    evidence = f"FROM results WHERE p = {quote(KBC.evidence)}"
    if not tables.create(
        "crowded", f"SELECT s, count(*) AS count {evidence} GROUP BY s HAVING count > {BEST_EVIDENCE}"
    ):
        return
    chance = (
        f"""SELECT s AS o, split_part(o, '"', 2)::DOUBLE AS chance FROM results WHERE p = {quote(KBC.confidence)}"""
    )
    for statement, triples, count in tables.stream(
        f"""SELECT s, list([p, o] ORDER BY p, o), any_value(count) FROM crowded JOIN (
                SELECT s, p, o FROM results WHERE p NOT IN {one_of((KBC.evidence, PROV.wasDerivedFrom))}
                UNION ALL
                SELECT s, p, o FROM ({evidence}) SEMI JOIN crowded USING (s) JOIN ({chance}) USING (o)
                QUALIFY row_number() OVER (PARTITION BY s ORDER BY chance DESC, o) <= {BEST_EVIDENCE}
            ) USING (s) GROUP BY s ORDER BY s"""
    ):
        record: dict[str, list[str]] = {}
        for predicate, value in triples:
            record.setdefault(predicate, []).append(value)
        yield statement, json.dumps(record), count
