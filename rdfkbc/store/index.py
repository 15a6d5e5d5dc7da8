"""What Oxigraph could only answer by reading more as the store grows. `indexing.py` writes it with the results."""

import json
import re
import sqlite3
import unicodedata
import weakref
from pathlib import Path
from typing import Any, NamedTuple

from anyascii import anyascii

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term, folded
from rdfkbc.store.manifest import Manifest
from rdfkbc.store.snapshot import MANIFEST

INDEX = "index.sqlite"
BEST_EVIDENCE = 10

_MAX_WORDS = 12
# SQLite's older Unicode has these letters as marks, and it refuses a word that it would split.
_WORD = re.compile(r"[^\W_\u19b0-\u19c9\u1cf2\u1cf3]+")


class Hit(NamedTuple):
    thing: Term
    name: str
    document: str | None
    """The id, if the thing is a document."""


class Summary(NamedTuple):
    """Of a statement that has more than `BEST_EVIDENCE` pieces of evidence."""

    record: dict[Term, list[Term]]
    """Its description, with only the best of them."""
    evidence_count: int


class Index:
    """Empty until there are results."""

    def __init__(self, generation: Path) -> None:
        self._file = generation / INDEX
        self._database: sqlite3.Connection | None = None

    def called(self, name: str) -> list[Hit]:
        """The things that have this whole name, apart from letter case and spaces."""
        rows = self._rows("SELECT thing, name, document FROM names WHERE key = ?", folded(name))
        return [Hit(*row) for row in rows]

    def search(self, text: str, count: int) -> list[Hit]:
        """Things with all the words in a name: whole, else unfinished, else in ASCII; and then the shortest first."""
        typed = unicodedata.normalize("NFC", text)
        matching = "SELECT thing, name, document FROM names WHERE rowid IN (SELECT rowid FROM words(?) LIMIT ?)"
        hits: dict[Term, Hit] = {}
        for spelling, ending in ((typed, ""), (typed, "*"), (anyascii(typed), "*")):
            match = " ".join(f'"{word}"{ending}' for word in _WORD.findall(spelling)[:_MAX_WORDS])
            if match and len(hits) < count:
                for row in self._rows(f"{matching} ORDER BY rowid", match, 4 * count):  # a thing has several names
                    hits.setdefault(row[0], Hit(*row))
        return list(hits.values())[:count]

    def summary(self, statement: Term) -> Summary | None:
        for record, count in self._rows("SELECT record, count FROM summaries WHERE statement = ?", statement):
            return Summary(json.loads(record), count)
        return None

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            if self._database is None:
                if not self._file.exists() and Manifest.read(self._file.with_name(MANIFEST)).reasoned_base is None:
                    return []
                address = f"{self._file.absolute().as_uri()}?mode=ro&immutable=1"
                self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
                weakref.finalize(self, self._database.close)
            return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise KbcError(
                f"{self._file}: cannot be read: {error}. Run `rdfkbc reason`, which writes it again."
            ) from error
