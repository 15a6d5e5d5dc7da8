"""All of a generation's facts as columns, so that any list of them has a total and one order.

Terms are numbered in the order of their names, which makes filtering and sorting a matter of comparing integers.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import DESCRIPTION_PROPERTIES, KBC, NAME_PROPERTIES, PROV, RDF
from rdfkbc.results.formats import FactStatus
from rdfkbc.results.implied import with_implied
from rdfkbc.results.selection import KINDS, marked
from rdfkbc.sources.loaded import NUMBER
from rdfkbc.store.layout import DEFAULT_GRAPH, Part, ResultGraph
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import Tables, one_of, quote, scratch_tables, within

LOADED = "loaded"
"""Of a fact that is in the world just as a file gave it."""
STATUSES = (*FactStatus, LOADED)
COLUMNS = ("subject", "property", "value", "status", "confidence")
ORDERS = (*COLUMNS, *(f"-{column}" for column in COLUMNS))

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Criteria:
    """`None` matches anything."""

    subject: Term | None = None
    property: Term | None = None
    value: Term | None = None
    document: Term | None = None
    status: str | None = None
    min_confidence: float = 0
    max_confidence: float = 1
    order: str = "confidence"
    """One of `ORDERS`. Confidences fall and names rise, unless it begins with a minus."""


class FactTable:
    def __init__(self, snapshot: Snapshot) -> None:
        with scratch_tables() as tables:
            _create_facts(snapshot, tables)
            [self._terms] = tables.columns("SELECT term FROM terms ORDER BY id")
            *columns, self._is_wording = tables.columns(f"SELECT {', '.join(COLUMNS)}, wording FROM facts ORDER BY row")
            self._marked = {
                kind: tables.columns(f"SELECT row FROM facts WHERE name IN ({marked(kind)})")[0] for kind in KINDS
            }
            self._cited, self._documents = tables.columns(
                "SELECT row, id FROM citations JOIN facts USING (name) JOIN terms ON term = document"
            )
        self._columns: dict[str, NDArray[Any]] = dict(zip(COLUMNS, columns, strict=True))
        self._numbers = {term: number for number, term in enumerate(self._terms)}

    def rows(self, criteria: Criteria) -> Rows:
        """In order. Among equals, the surest come first."""
        columns, confidence = self._columns, self._columns["confidence"]
        chosen = (confidence >= criteria.min_confidence) & (confidence <= criteria.max_confidence)
        for role in COLUMNS[:3]:
            if term := getattr(criteria, role):
                chosen &= columns[role] == self._numbers.get(term, -1)
        if not criteria.property:
            chosen &= ~self._is_wording
        if criteria.status in KINDS:
            chosen &= np.isin(np.arange(len(chosen)), self._marked[criteria.status])
        elif criteria.status:
            chosen &= columns["status"] == STATUSES.index(criteria.status)
        rows = np.flatnonzero(chosen)
        if criteria.document:
            rows = np.intersect1d(rows, self._cited[self._documents == self._numbers.get(criteria.document, -1)])
        column = criteria.order.removeprefix("-")
        is_falling = (column == "confidence") != criteria.order.startswith("-")
        return rows[np.argsort(columns[column][rows] * (-1 if is_falling else 1), kind="stable")]

    def triples(self, rows: Rows) -> list[Triple]:
        return list(zip(*(self._terms[self._columns[role][rows]] for role in COLUMNS[:3]), strict=True))

    def is_loaded(self, rows: Rows) -> NDArray[np.bool_]:
        return np.isin(self._columns["status"][rows], STATUSES.index(LOADED))

    def statuses(self, rows: Rows) -> dict[str, int]:
        counts = np.bincount(self._columns["status"][rows], minlength=len(STATUSES))
        return dict(zip(STATUSES, counts.tolist(), strict=True))

    def kinds(self, rows: Rows) -> dict[str, int]:
        """Among the rejected."""
        return {kind: int(np.isin(marked, rows).sum()) for kind, marked in self._marked.items()}

    def properties(self, rows: Rows) -> dict[Term, int]:
        """In the order of their names, each with the number of its facts."""
        numbers, counts = np.unique(self._columns["property"][rows], return_counts=True)
        return dict(zip(self._terms[numbers], counts.tolist(), strict=True))


def _create_facts(snapshot: Snapshot, tables: Tables) -> None:
    """What the reasoner judged, and the rest of the world, which is as sure as can be. Names count as no facts."""
    results, provenance = read_part(snapshot.generation, Part.RESULTS), snapshot.names.graph(ResultGraph.PROVENANCE)
    described = with_implied(results, snapshot.names)
    tables.run(f"CREATE VIEW provenance AS SELECT s, p, o FROM ({described}) WHERE g = {quote(provenance)}")
    tables.run(f"CREATE VIEW world AS SELECT s, p, o {results} WHERE g = {quote(DEFAULT_GRAPH)}")

    def having(link: Term, column: str, value: str = "o") -> str:
        return f"(SELECT s AS name, {value} AS {column} FROM provenance WHERE p = {quote(link)})"

    status = f"list_position([{', '.join(quote(KBC[each.title()]) for each in FactStatus)}], o) - 1"
    tables.create(
        "judged",
        f"""SELECT name, s, p, o, status, confidence FROM {having(KBC.status, "status", status)}
            SEMI JOIN (SELECT s AS name FROM provenance WHERE p = {quote(RDF.type)} AND o = {quote(RDF.Statement)})
            USING (name) JOIN {having(KBC.confidence, "confidence", NUMBER)} USING (name)
            JOIN {having(RDF.subject, "s")} USING (name) JOIN {having(RDF.predicate, "p")} USING (name)
            JOIN {having(RDF.object, "o")} USING (name)""",
    )
    denied = f"""SELECT DISTINCT name, s, p, o FROM {having(KBC.denial, "denial")}
                 JOIN {having(RDF.subject, "s")} USING (name) JOIN {having(RDF.predicate, "p")} USING (name)
                 JOIN {having(RDF.object, "o")} USING (name)"""
    tables.create(
        "spelled",
        f"""FROM judged UNION ALL SELECT name, s, p, o, {STATUSES.index(LOADED)}, 1
            FROM world LEFT JOIN ({denied}) USING (s, p, o) ANTI JOIN judged USING (s, p, o)
            WHERE NOT {within("p", KBC)}""",
    )
    tables.create("citations", f"FROM {having(PROV.wasDerivedFrom, 'document')}")
    text = """coalesce(regexp_extract(label, '^"(.*)"', 1), if(term[1] = '"', split_part(term, '"', 2),
                       regexp_extract(term, '([^/#:]*)[/#]*>$', 1)))"""
    tables.create(
        "terms",
        f"""SELECT term, (row_number() OVER (ORDER BY try_cast(text AS DOUBLE), strip_accents(lower(text)), term) - 1)
                         ::INTEGER AS id
            FROM (SELECT term, {text} AS text
                  FROM (SELECT unnest([s, p, o]) AS term FROM spelled UNION SELECT document FROM citations)
                  LEFT JOIN (
                      SELECT s AS term, arg_min(o, (p <> {quote(KBC.displayName)}, o)) AS label
                      FROM (FROM provenance UNION ALL FROM world)
                      WHERE p IN {one_of((KBC.displayName, *NAME_PROPERTIES))} GROUP BY s
                  ) USING (term))""",
    )
    tables.create(
        "facts",
        f"""SELECT name, a.id AS subject, b.id AS property, c.id AS value, status::TINYINT AS status, confidence,
                   p IN {one_of((*NAME_PROPERTIES, *DESCRIPTION_PROPERTIES))} AS wording,
                   row_number() OVER (ORDER BY confidence DESC, a.id, b.id, c.id) - 1 AS row
            FROM spelled JOIN terms a ON s = a.term JOIN terms b ON p = b.term JOIN terms c ON o = c.term""",
    )
